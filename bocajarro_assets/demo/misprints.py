"""Flaws that a page of the real gazette may have. Each is for `Gazette.misprint`."""

import re
from collections.abc import Callable

Misprint = Callable[[str], str | bytes]
_SIGNATURE = re.compile(r"(?=<p[^<>]*>[^<>]*La persona titular del órgano)")


def in_windows_1252(*, declared: bool) -> Misprint:
    charset = ";charset=windows-1252" if declared else ""
    return lambda page: page.replace(";charset=UTF-8", charset).encode("cp1252")


def heading_date(printed: str) -> Misprint:
    """Such as "Lunes 31 de noviembre de 2026"."""
    return lambda page: re.sub(r"(<h2>BOC[^<.]*\. ).*?\d{4}", rf"\g<1>{printed}", page)


def heading_number(printed: int) -> Misprint:
    return lambda page: re.sub(r"(<h2>BOC[^<.]*Nº )\d+", rf"\g<1>{printed}", page)


def act_dated(printed: str) -> Misprint:
    """For an article's page or its index, where an order takes the place of the first title."""
    first_title = r"(<h3>\s*(?:<b>\d+</b>\s|\d+ - )|</b></a> <a [^<>]*>)[^<]*"
    return lambda page: re.sub(first_title, rf"\1ORDEN de {printed}, de boyas.", page, count=1)


def before_the_signature(markup: str) -> Misprint:
    """Such as a `div` named like the site's own menu, or tags that are never closed."""
    return lambda page: _SIGNATURE.sub(lambda _: markup, page, count=1)
