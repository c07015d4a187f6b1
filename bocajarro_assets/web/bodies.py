"""An article's Markdown as HTML that loads and runs nothing."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from bocajarro_assets.boc.addresses import PDF_KINDS, bulletin_id, bulletin_key, parse_address
from bocajarro_assets.boc.names import BulletinName, name_of
from bocajarro_assets.store import lookup
from bocajarro_assets.web.visit import Reading

_OWN_TAG = re.compile("</?su[bp]>|<br>")


def _own_tag(state: StateInline, silent: bool) -> bool:
    found = _OWN_TAG.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("html_inline", "", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_MARKDOWN.inline.ruler.before("autolink", "own_tag", _own_tag)


def render_body(
    visit: Reading, markdown: str, marked: Callable[[list[Token]], Iterable[Token]] = iter
) -> Markup:
    links = _Links(visit)
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        if token.tag == "h1":  # The title is the page's only one.
            token.tag = "h2"
        # The content security policy allows no inline style.
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).removeprefix("text-align:")
        if token.type == "table_open":  # It scrolls, which a keyboard must be able to do.
            token.attrs["tabindex"] = "0"
        for child in token.children or ():
            if child.type == "link_open":
                links.redirect(child)
    return Markup(_MARKDOWN.renderer.render(list(marked(tokens)), _MARKDOWN.options, {}))


class _Links:
    def __init__(self, visit: Reading) -> None:
        self._visit = visit
        self._articles = cache(lambda key: lookup.bulletin_articles(visit.connection, key))

    def redirect(self, link: Token) -> None:
        target = self._target(str(link.attrs.pop("href")))
        # An invented gazette's addresses would lead to real, unrelated pages.
        if target and (target.startswith("/") or not self._visit.library.archive.settings.invented):
            link.attrs["href"] = target

    def _target(self, url: str) -> str | None:
        """Our own page for whatever we hold, and nowhere for what is withheld."""
        address = parse_address(url)
        if address is None or (name := name_of(address)) is None:
            return url if url.lower().startswith(("http://", "https://", "mailto:")) else None
        is_page = address.kind not in PDF_KINDS
        if isinstance(name, BulletinName):
            held = is_page and lookup.bulletin_row(self._visit.connection, name.year, name.number)
            return f"/bulletins/{bulletin_id(name.year, name.number)}" if held else address.url
        found = lookup.match_articles(name, self._articles(bulletin_key(name.year, name.bulletin)))
        if any(each in self._visit.withheld for each in found):
            return None
        return f"/articles/{found[0]}" if is_page and len(found) == 1 else address.url
