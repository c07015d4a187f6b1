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
KNOWN_SECTIONS = (*SECTIONS, "Asuntos de personal", "Resoluciones")
"""With the two that the gazette had at first."""
SUBSECTIONS = (
    "Nombramientos, situaciones e incidencias",
    "Oposiciones y concursos",
    "Anuncios de contratación",
    "Otros anuncios",
    "Administración Local",
    "Administración del Estado",
    "Otras Administraciones",
    "Otras Administraciones Públicas",
)
_FOLDED_SUBSECTIONS = {fold(name): name for name in SUBSECTIONS}
_BY_FOLDED_NAME = {fold(name): name for name in SECTIONS}
_NUMERAL = re.compile(r"^\s*(?:[IVX]+|\d+)\s*[.\-)]+\s*|^\s*[IVX]+\s+")
_TYPED_NUMERAL = re.compile(r"(?:seccion |secc?\.? ?)?([iv]{1,3}|[1-6])ª?(?:[-. ]*([ab])\)?)?\.?")
# Today's. Only the announcements have ever been the sixth.
_NUMERALS = dict(zip(("i", "ii", "iii", "iv", "v", "vi"), (*SECTIONS, "Anuncios"), strict=True))
_NUMERALS |= {str(figure): name for figure, name in enumerate(_NUMERALS.values(), 1)}
_LETTERED = {"Autoridades y personal": SUBSECTIONS[:2], "Anuncios": SUBSECTIONS[2:4]}


def numbered(typed: str) -> tuple[str | None, str | None]:
    """The section and the subsection that people mean by "III" or "II.B"."""
    found = _TYPED_NUMERAL.fullmatch(fold(typed))
    if not (found and (section := _NUMERALS.get(found[1]))):
        return None, None
    if not found[2]:
        return section, None
    return (section, _LETTERED[section][found[2] == "b"]) if section in _LETTERED else (None, None)


@lru_cache(maxsize=256)
def section_name(label: str) -> str:
    """One spelling for a printed label. An unknown section keeps its words."""
    name = " ".join(_NUMERAL.sub("", label).split()).rstrip(".")
    return _BY_FOLDED_NAME.get(fold(name), name.capitalize())


@lru_cache(maxsize=1024)
def is_section(label: str) -> bool:
    """Whether a heading is a section's: a known name, or any name after a numeral."""
    return section_name(label) in SECTIONS or _NUMERAL.match(label) is not None


@lru_cache(maxsize=1024)
def is_subsection(label: str) -> bool:
    return fold(label).rstrip(".") in _FOLDED_SUBSECTIONS


@lru_cache(maxsize=1024)
def subsection_name(label: str) -> str:
    """One spelling for a printed label. An unknown subsection keeps its own."""
    return _FOLDED_SUBSECTIONS.get(fold(label).rstrip("."), label)
