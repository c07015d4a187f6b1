"""What a robots.txt allows us."""

from functools import lru_cache

from protego import Protego

from bocajarro_assets.boc.addresses import Address, spellings
from bocajarro_assets.boc.records import ParseError

PRODUCT = "Bocajarro"
_ANY_TEXT_ONLY_TWIN = ("/boc/0000/000/pda/000.html", "/boc/archivo/0000/000/pda/000.html")


class Rules:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self._protego = Protego.parse(text)
        self.crawl_delay = self._protego.crawl_delay(PRODUCT) or 0.0
        # A rule against every text-only twin is about duplicates, not about any one article.
        self._twins_count = all(map(self.allow_path, _ANY_TEXT_ONLY_TWIN))

    def allow_path(self, path: str) -> bool:
        return self._protego.can_fetch(path, PRODUCT)

    def allow(self, address: Address) -> bool:
        """A rule that forbids one spelling of an address forbids them all."""
        return all(
            self.allow_path(path)
            for path in spellings(address)
            if self._twins_count or address.text_only or "/pda/" not in path
        )


@lru_cache(maxsize=8)
def parse_robots(address: Address, content: bytes) -> Rules:
    text = content.decode("utf-8-sig", "replace")
    # Read as rules, an error page would allow everything.
    if text.lstrip().startswith("<"):
        raise ParseError(address.url, "an HTML page was served in place of robots.txt")
    return Rules(text)
