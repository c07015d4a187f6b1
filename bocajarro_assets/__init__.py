"""Bocajarro: an archive of the Boletín Oficial de Canarias. `library` lists its public names."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from bocajarro_assets.library import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """On first use, as every command imports this package and most need little of it."""
        if name.startswith("_") or find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)  # So that Python goes on to import the submodule.
        return getattr(import_module(f"{__name__}.library"), name)
