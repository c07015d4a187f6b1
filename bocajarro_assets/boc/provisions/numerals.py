"""How provisions are numbered: "5", "3.ª", "vigesimocuarta", "doce", "IV", "única", "16-bis"."""

import re
from functools import lru_cache

from bocajarro_assets.boc.spanish import fold

ONLY = "unico"

_UNITS = ("primer", "segund", "tercer", "cuart", "quint", "sext", "septim", "octav", "noven")
_TENS = (
    "decim", "vigesim", "trigesim", "cuadragesim", "quincuagesim", "sexagesim", "septuagesim",
    "octogesim", "nonagesim",
)  # fmt: skip
_CARDINALS = (
    "uno", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve", "diez", "once",
    "doce", "trece", "catorce", "quince", "dieciseis", "diecisiete", "dieciocho", "diecinueve",
    "veinte", "veintiuno", "veintidos", "veintitres", "veinticuatro", "veinticinco", "veintiseis",
    "veintisiete", "veintiocho", "veintinueve",
)  # fmt: skip
_CARDINAL_TENS = ("treinta", "cuarenta", "cincuenta", "sesenta", "setenta", "ochenta", "noventa")
_VALUES = {
    **{word: value for value, word in enumerate(_UNITS, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 1)},
    **{word: value for value, word in enumerate(_CARDINALS, 1)},
    **{word: 10 * value for value, word in enumerate(_CARDINAL_TENS, 3)},
    "undecim": 11,
    "duodecim": 12,
}
_WORD = re.compile("|".join(sorted(_VALUES, key=len, reverse=True)))
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50}


def _any_of(words: tuple[str, ...]) -> str:
    choice = "|".join(sorted(words, key=len, reverse=True))
    return f"(?:{choice.replace('e', '[eé]').replace('o', '[oó]')})"


_UNIT = rf"{_any_of(_UNITS)}[oa]"
ORDINAL = (
    rf"(?i:{_any_of(_TENS)}[oa]? ?{_UNIT}|(?:un|duo)d[eé]cim[oa]|{_any_of(_TENS)}[oa]|{_UNIT}"
    r"|[úu]nic[oa])"
)
CARDINAL = rf"(?i:{_any_of(_CARDINAL_TENS)}(?: y {_any_of(_CARDINALS[:9])})?|{_any_of(_CARDINALS)})"
_ROMAN = r"(?i:(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))(?<=[ivxlIVXL])"
_INSERTED = r"(?i:bis|ter|qu[aá]ter|(?:quinqu|sext?|sept|oct|no[nv]|dec|undec|duodec)ies)"
NUMERAL = (
    rf"(?:\d{{1,4}}(?:\.? ?[ºª°]|\.[oa]\b)?|{ORDINAL}|{CARDINAL}|{_ROMAN}|(?i:preliminar))"
    rf"(?:[ .-]{{0,2}}{_INSERTED})?(?![^\W_ºª])"
)
"""Read a match with `numeral`."""
_PARTS = re.compile(rf"(.+?)(?:[ .-]{{0,2}}({_INSERTED}))?")


@lru_cache(maxsize=1024)
def numeral(printed: str) -> str:
    """One spelling for each number, as an anchor has it: "24", "16-bis", "unico"."""
    parts = _PARTS.fullmatch(fold(printed))
    word, inserted = parts.groups() if parts else ("", None)
    if digits := re.match(r"\d+", word):
        value = str(int(digits[0]))
    elif word.startswith("unic"):
        value = ONLY
    elif set(word) <= _ROMAN_VALUES.keys():
        figures = [_ROMAN_VALUES[letter] for letter in word]
        pairs = zip(figures, [*figures[1:], 0], strict=False)
        value = str(sum(-each if each < following else each for each, following in pairs))
    else:
        value = str(sum(_VALUES[each] for each in _WORD.findall(word)) or word)
    return f"{value}-{inserted}" if inserted else value


def rank(number: str) -> int:
    """Where a `numeral` comes in its series. "5-bis" shares the place of "5"."""
    figure = number.partition("-")[0]
    return int(figure) if figure.isdigit() else int(figure != "preliminar")
