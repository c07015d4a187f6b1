"""The words of the reader and the quality report, in English and Spanish.

A bar parts a singular from its plural, and backticks mark a command.
"""

from datetime import date

from bocajarro_assets.wording import history, reader, reports

WORDS = reader.WORDS | history.WORDS | reports.WORDS


def say(language: str, key: str, *parts: object) -> str:
    return WORDS[key][language == "es"].format(*parts)


def in_figures(language: str, count: int) -> str:
    return f"{count:,}".replace(",", "." if language == "es" else ",")


def counted(language: str, count: int, key: str) -> str:
    return say(language, key, in_figures(language, count)).split("|")[count != 1]


def month_of(language: str, day: date) -> str:
    return say(language, "months").split()[day.month - 1]


def in_words(language: str, day: date | None) -> str:
    if day is None:
        return say(language, "undated")
    return say(language, "date", day.day, month_of(language, day), day.year)
