"""How far a robots.txt reaches, so that few articles have to be tested against it.

`Rules` has the last word on every address. This only rules out those that no rule can match.
"""

import re
from collections import defaultdict
from functools import lru_cache
from urllib.parse import unquote

from bocajarro_assets.boc.addresses import SEDE, WWW, Address, PageKind, parse_address
from bocajarro_assets.boc.robots import PathRule, Rules

_BULLETIN = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-](\d{3})")
_YEAR = re.compile(r"/boc/(?:archivo/|boc-[as]-)?(\d{1,4})")
_DIGITS = re.compile(r"\d+")
_SHAPES = (
    Address(PageKind.BULLETIN_INDEX, f"{WWW}/boc///", 1),
    Address(PageKind.BULLETIN_ARTICLE, f"{WWW}/boc///.html", 1),
)
_PDF_SHAPES = (
    *(
        Address(PageKind.ARTICLE_PDF, f"{WWW}/boc///boc--{end}.pdf", 1)
        for end in ("", "-", "-anexo-", "-anexo--")
    ),
    Address(PageKind.ARTICLE_PDF, f"{SEDE}/boc/boc-a---.pdf", 1),
)
"""Every address that an article can have, without its digits."""


class Reach:
    def __init__(self, rules: Rules, *, pdfs: bool) -> None:
        """With `pdfs`, a rule that has no digit names no document, and so is left out."""
        self._shared: list[PathRule] = []
        self._own: dict[str, list[PathRule]] = defaultdict(list)
        self._digits: dict[str, list[list[str]]] = defaultdict(list)
        for rule in rules.paths:
            pattern = unquote(rule.pattern)
            digits = _DIGITS.findall(pattern)
            # A rule against all text-only twins changes how others are read.
            if rule.allows or ("pda" in pattern and not digits):
                self._shared.append(rule)
            start = None if rule.allows else _start(pattern, _PDF_SHAPES if pdfs else _SHAPES)
            if start is not None and (digits or not pdfs):
                self._own[start].append(rule)
                self._digits[start].append(digits)
        self._starts_of = lru_cache(maxsize=None)(self._find_starts)
        self._rules_of = lru_cache(maxsize=None)(self._parse)

    @property
    def starts(self) -> set[str]:
        """How the keys of the bulletins within reach start: "1988-152", "1988" or ""."""
        return set(self._own)

    def forbids(self, partition: str, url: str) -> bool:
        starts = self._starts_of(partition)
        # An address that a rule matches holds each of the rule's numbers.
        if not any(all(map(url.__contains__, run)) for s in starts for run in self._digits[s]):
            return False
        address = parse_address(url)
        return address is not None and not self._rules_of(starts).allow(address)

    def _find_starts(self, partition: str) -> tuple[str, ...]:
        return tuple(
            partition[:end] for end in range(len(partition) + 1) if partition[:end] in self._own
        )

    def _parse(self, starts: tuple[str, ...]) -> Rules:
        """The file without the rules about other bulletins, which take most of a test's time."""
        return Rules(self._shared + [rule for start in starts for rule in self._own[start]])


def _start(pattern: str, shapes: tuple[Address, ...]) -> str | None:
    """None if the pattern can match no address of these shapes."""
    if bulletin := _BULLETIN.search(pattern):
        return f"{bulletin[1]}-{bulletin[2]}"
    if not _fits(_DIGITS.sub("", pattern), shapes):
        return None
    year = _YEAR.match(pattern)
    return year[1] if year else ""


@lru_cache(maxsize=1024)
def _fits(pattern: str, shapes: tuple[Address, ...]) -> bool:
    return not all(map(Rules([PathRule(False, pattern)]).allow, shapes))
