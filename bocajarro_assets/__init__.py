"""Bocajarro: an archive of the Boletín Oficial de Canarias."""

__version__ = "0.1.0"
