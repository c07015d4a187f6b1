"""Spanish as the gazette prints it: accents, months, weekdays and dates."""

import re
import unicodedata
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise
from zoneinfo import ZoneInfo

CANARY_TIME = ZoneInfo("Atlantic/Canary")
MONTHS = (
    "enero", "febrero", "marzo", "abril", "mayo", "junio",
    "julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre",
)  # fmt: skip
WEEKDAYS = ("lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo")
MONTH_NUMBERS = {name: number for number, name in enumerate(MONTHS, 1)} | {"setiembre": 9}
_LONG_DATE = re.compile(
    rf"(\d{{1,2}})\s+de\s+({'|'.join(MONTH_NUMBERS)})\s+del?\s+(\d\.?\d{{3}})", re.IGNORECASE
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_CAPITAL, _SMALL = "[A-ZÁÉÍÓÚÜÑ]", "[a-záéíóúüñ]"
# It starts at the first space, and not the first letter, which is many times as quick to look for.
_SPACED = re.compile(
    rf" (?<={_CAPITAL} )(?<!\w..)(?:{_CAPITAL}(?: {{1,3}}{_CAPITAL}){{2,60}}"
    rf"|{_SMALL}(?: {{1,3}}{_SMALL}){{3,60}})(?![\w)])"
)
_HEADING_WORD = re.compile(
    "anexos?|resuelv[oe]|dispongo|acuerd[ao]|hechos?|probados|antecedentes|fundamentos|derecho"
    "|juridicos|disposicion(?:es)?|adicional(?:es)?|transitorias?|derogatoria|final(?:es)?|titulo"
    "|capitulo|seccion|articulo|preliminar|unic[oa]|primer[oa]|segund[oa]|bases|hago|hace|saber"
    "|parte|dispositiva|del?|la|el|y|x{0,3}(?:ix|iv|v?i{0,3})"
)


def fold(text: str) -> str:
    """Lower case, with no accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.lower()))


def only_letters(text: str) -> str:
    """Folded, with nothing but letters and figures."""
    unspaced = unicodedata.normalize("NFD", text.lower()).replace(" ", "")
    return _NOT_A_LETTER.sub("", unspaced)  # An accent, once set apart, is not a letter.


def close_up(text: str) -> str:
    """With each letter-spaced word as a word: "A N E X O I I" gives "ANEXO II"."""
    return _SPACED.sub(_closed_up, text)


def _closed_up(found: re.Match[str]) -> str:
    """All but the first letter, which the match leaves out."""
    letters = found.string[found.start() - 1] + found[0].replace(" ", "")
    folded = fold(letters)
    if folded in "abcdefghijklmnopqrstuvwxyz" or not re.search("[aeiou]", folded):
        return found[0]  # A list of letters.
    ends = _word_ends(folded) or (len(letters),)
    return " ".join(letters[start:end] for start, end in pairwise((0, *ends)))[1:]


@lru_cache(maxsize=1024)
def _word_ends(letters: str) -> tuple[int, ...]:
    """The wider space between two words is seldom kept, so only those of headings can be parted."""
    for end in range(len(letters), 0, -1):
        word, rest = letters[:end], letters[end:]
        if _HEADING_WORD.fullmatch(word):
            if not rest:
                return (end,)
            if word == "anexo" and len(rest) == 1:
                return end, end + 1
            if later := _word_ends(rest):
                return end, *(end + each for each in later)
    return ()


def find_date(text: str) -> date | None:
    """The first "14 de Septiembre de 2001" in the text, if that day exists."""
    found = _LONG_DATE.search(text)
    if not found:
        return None
    try:
        return date(int(found[3].replace(".", "")), MONTH_NUMBERS[found[2].lower()], int(found[1]))
    except (KeyError, ValueError):
        return None


def canary_date(moment: datetime) -> date:
    return moment.astimezone(CANARY_TIME).date()
