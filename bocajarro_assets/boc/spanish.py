"""Spanish as the gazette prints it: accents, months, weekdays and dates."""

import re
import unicodedata
from datetime import date, datetime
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


def fold(text: str) -> str:
    """Lower case, with no accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.lower()))


def only_letters(text: str) -> str:
    """Folded, with nothing but letters and figures."""
    return _NOT_A_LETTER.sub("", fold(text))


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
