"""The gazette's sections, known by name: their numerals move and their case varies."""

import re
from functools import lru_cache

from bocajarro_assets.boc.spanish import fold

SECTIONS = (
    "Disposiciones generales",
    "Autoridades y personal",
    "Otras resoluciones",
    "Administración de Justicia",
    "Anuncios",
)
_BY_FOLDED_NAME = {fold(name): name for name in SECTIONS}
_NUMERAL = re.compile(r"^\s*(?:[IVX]+|\d+)\s*[.\-)]+\s*|^\s*[IVX]+\s+")


@lru_cache(maxsize=256)
def section_name(label: str) -> str:
    """One spelling for a printed label. An unknown section keeps its words."""
    name = " ".join(_NUMERAL.sub("", label).split()).rstrip(".")
    return _BY_FOLDED_NAME.get(fold(name), name.capitalize())
