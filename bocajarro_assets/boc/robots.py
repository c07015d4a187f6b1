"""What a robots.txt allows us, by RFC 9309."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from protego import Protego

from bocajarro_assets.boc.addresses import SEDE, WWW, Address, known_address, spellings
from bocajarro_assets.boc.records import ParseError

PRODUCT = "Bocajarro"
CLOSED = "it forbids the whole site, which stops downloads and neither withholds nor frees anything"
_ANY_TEXT_ONLY_TWIN = ("/boc/0000/000/pda/000.html", "/boc/archivo/0000/000/pda/000.html")
# Pages that don't exist, so that only a rule against all of a kind can forbid both of a pair.
_ANY_PAGE = {
    WWW: [
        ("/boc/1979/999/", "/boc/2099/999/"),
        ("/boc/1979/999/999.html", "/boc/2099/999/999.html"),
    ],
    SEDE: [("/boc/boc-a-2009-999-1.pdf", "/boc/boc-a-2099-999-9.pdf")],
}
# As generous as search engines are with a missing colon or a misspelt "Disallow".
_RECORD = re.compile(
    r"\s*+(?:(?P<agent>user[- ]?agent)|(?P<delay>crawl[- ]delay)|(?P<allow>allow)"
    r"|di(?:ss?all?[oa]w|asllow))(?:\s*+:\s*+|\s++)(?P<value>[^#]*+)",
    re.IGNORECASE,
)
_OUR_NAME = re.compile(rf"{PRODUCT}(?![a-z_-])", re.IGNORECASE)
_SECONDS = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,6})?|\.[0-9]{1,6}")


class PathRule(NamedTuple):
    allows: bool
    pattern: str


class Rules:
    """The rules of the groups that name us or, with none, of those for every crawler."""

    def __init__(
        self, paths: Iterable[PathRule] = (), crawl_delay: float = 0, *, stated: bool = False
    ) -> None:
        self.paths = tuple(paths)
        self.crawl_delay = crawl_delay
        self.stated = stated
        """Whether the file had a rule, or a group for every crawler. Junk has neither."""
        lines = (f"{'Allow' if allows else 'Disallow'}: {path}" for allows, path in self.paths)
        self._protego = Protego.parse("\n".join(["User-agent: *", *lines]))
        # A rule against every text-only twin is about duplicates, not about any one article.
        self._twins_count = all(map(self.allow_path, _ANY_TEXT_ONLY_TWIN))

    @classmethod
    def read(cls, content: bytes) -> Self:
        # Protego matches the paths. It groups lines and matches names otherwise than the RFC.
        paths: dict[str, list[PathRule]] = {}
        delays: dict[str, float] = {}
        agents: set[str] = set()
        in_rules = stated = False
        for found in filter(None, map(_RECORD.match, _text(content).splitlines())):
            value = found["value"].strip()
            if found["agent"]:
                everyone = value.split()[:1] == ["*"]
                agent = PRODUCT if _OUR_NAME.match(value) else "*" if everyone else "another"
                agents, in_rules = {agent} if in_rules else agents | {agent}, False
                paths.setdefault(agent, [])
            elif found["delay"]:
                if _SECONDS.fullmatch(value):
                    delays |= {agent: max(float(value), delays.get(agent, 0)) for agent in agents}
            elif agents:
                in_rules = True
                # An error that echoes the headers may say "User-Agent: …" and "Allow: GET".
                stated = stated or not value or "/" in value or "*" in value
                for agent in agents if value else ():
                    paths[agent].append(PathRule(bool(found["allow"]), value))
        ours = PRODUCT if PRODUCT in paths else "*"
        return cls(paths.get(ours, ()), delays.get(ours, 0), stated=stated or "*" in paths)

    @property
    def disallowed(self) -> set[str]:
        return {pattern for allows, pattern in self.paths if not allows}

    def close(self, origin: str) -> bool:
        """Whether they forbid the whole host, which says nothing of anyone's privacy."""
        pairs = (map(known_address, pair) for pair in _ANY_PAGE[origin])
        return any(not any(map(self.allow, pair)) for pair in pairs)

    def allow_path(self, path: str) -> bool:
        return self._protego.can_fetch(path, PRODUCT)

    def allow(self, address: Address) -> bool:
        """A rule that forbids one spelling of an address forbids them all."""
        return all(
            self.allow_path(path)
            for path in spellings(address)
            if self._twins_count or address.text_only or "/pda/" not in path
        )


NO_RULES = Rules()


@lru_cache(maxsize=64)
def particular_rules(rules: Rules, origin: str) -> tuple[PathRule, ...]:
    """Of a file that closes the host, those that forbid some numbered pages and not all."""
    pages = [known_address(path) for pair in _ANY_PAGE[origin] for path in pair]
    numbered = (each for each in rules.paths if not each.allows and re.search(r"\d", each.pattern))
    return tuple(each for each in numbered if all(map(Rules([each]).allow, pages)))


def _text(content: bytes) -> str:
    is_wide = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def is_markup(content: bytes) -> bool:
    return _text(content).lstrip().startswith("<")


@lru_cache(maxsize=64)
def parse_robots(address: Address, content: bytes) -> Rules:
    if not is_markup(content):
        return Rules.read(content)
    # The www host is known to have rules, so an error page in their place is an outage.
    if address.origin == WWW:
        raise ParseError(address.url, "an HTML page was served in place of robots.txt")
    return NO_RULES
