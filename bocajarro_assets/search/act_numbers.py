"""An act's number in a query. The gazette and its readers write one in several ways."""

import re

from bocajarro_assets.boc.acts import ACT_NUMBER, NUMBER_SIGN, TYPED_ABBREVIATION, act_number

_NUMBER = re.compile(rf"\W*{NUMBER_SIGN}?{ACT_NUMBER}\W*")
_SHORTHAND = re.compile(rf"{NUMBER_SIGN}|(?i:{TYPED_ABBREVIATION})")


def spellings(word: str, word_before: str) -> list[str]:
    """Empty unless the word is an act's number."""
    if not (found := _NUMBER.fullmatch(word)):
        return []
    serial, year = map(int, act_number(found).split("/"))
    serials = str(serial), f"{serial:,}"
    whole = [f"{each}/{in_year}" for each in serials for in_year in (year, f"{year:,}")]
    # Alone, "30/92" would also find an amount of 30,92.
    short = [f"{word_before} {each}/{year % 100:02d}" for each in serials if word_before]
    return [f"{found['serial']}/{found['year']}", *whole, *short]


def is_shorthand(word: str, word_after: str) -> bool:
    """Whether it is an "nº" or an "R.D." that the text may write out, or leave out."""
    return bool(_SHORTHAND.fullmatch(word) and _NUMBER.fullmatch(word_after))
