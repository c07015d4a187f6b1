"""What an article cites. Nothing is looked up here: `store.references` finds the targets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import date
from operator import attrgetter

from bocajarro_assets.boc.acts import read_act, split_unit
from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind, parse_address
from bocajarro_assets.boc.citations.bulletins import citation_of, find_bulletins
from bocajarro_assets.boc.citations.jurisdiction import CANARIAN_SERIES, share_evidence
from bocajarro_assets.boc.citations.numbered_acts import find_numbered_acts
from bocajarro_assets.boc.citations.record import Citation, Form, Jurisdiction, Relation
from bocajarro_assets.boc.citations.relations import relate
from bocajarro_assets.boc.names import name_of

__all__ = ["Citation", "Form", "Jurisdiction", "Relation", "find_citations"]

_MARK = re.compile(r"\*|</?sup>|\[(?P<label>[^\[\]\n]{0,400}+)\]\(<?(?P<url>[^\s()<>]{1,400}+)>?\)")
_BARE_URL = re.compile(r"/boc/[\w/.-]{4,60}")
_HOST = re.compile(r"(?:https?://)?[\w.-]+$")
_DOWNLOAD = re.compile(r"anexo|descargar|páginas?\b", re.IGNORECASE)
_POSITION = attrgetter("position")


def find_citations(
    title: str,
    body_markdown: str | None,
    published_on: date | None,
    title_links: Iterable[Address] = (),
) -> list[Citation]:
    """Every mention of a bulletin, a CVE or a numbered act: the title's, then the body's."""
    in_title = _in_title(title.replace("\xa0", " "), published_on, title_links)
    in_body = _in_body((body_markdown or "").replace("\xa0", " "), published_on)
    return _without_self(in_title + in_body, title)


def _in_title(title: str, published_on: date | None, links: Iterable[Address]) -> list[Citation]:
    start = split_unit(title)[1]
    acts = [act for act in find_numbered_acts(title) if act.position > start + 3]
    bulletins = find_bulletins(title, acts, published_on)
    for address in dict.fromkeys(links):
        link = _link(address, len(title), address.url)
        if link and not any(_absorbs(printed, link) for printed in bulletins):
            bulletins.append(link)
    if acts or bulletins:
        relate(title, start, acts, bulletins)
    for citation in acts + bulletins:
        citation.field = "title"
    return sorted(acts + bulletins, key=_POSITION)


def _in_body(markdown: str, published_on: date | None) -> list[Citation]:
    text, links, cuts, shifts = _unmarked(markdown)
    acts = find_numbered_acts(text)
    bulletins = find_bulletins(text, acts, published_on)
    citations = acts + bulletins
    for link in links:
        index = bisect_left(bulletins, link.end, key=_POSITION)
        printed = bulletins[index - 1] if index else None
        if not (printed and printed.end > link.position and _absorbs(printed, link)):
            citations.append(link)
    citations += _bare_urls(text, {link.position for link in links})
    citations.sort(key=_POSITION)
    if cuts:
        for citation in citations:
            citation.position += shifts[bisect_right(cuts, citation.position)]
    return citations


def _unmarked(markdown: str) -> tuple[str, list[Citation], list[int], list[int]]:
    """The text with no marks, its links, where it was cut, and how much was gone by each cut."""
    links: list[Citation] = []
    cuts: list[int] = []
    shifts = [0]

    def cut(position: int, length: int) -> None:
        cuts.append(position - shifts[-1])
        shifts.append(shifts[-1] + length)

    def unmark(mark: re.Match[str]) -> str:
        label = mark["label"]
        if label is None:
            cut(mark.start(), len(mark[0]))
            return ""
        cut(mark.start(), 1)
        address = parse_address(mark["url"])
        is_download = address and address.kind in PDF_KINDS and _DOWNLOAD.search(label)
        if address and not is_download and (link := _link(address, cuts[-1], label)):
            links.append(link)
        cut(mark.end("label"), mark.end() - mark.end("label"))
        return label

    if "*" in markdown or "]" in markdown or "<" in markdown:
        markdown = _MARK.sub(unmark, markdown)
    return markdown, links, cuts, shifts


def _bare_urls(text: str, linked: set[int]) -> Iterable[Citation]:
    for path in _BARE_URL.finditer(text):
        host = _HOST.search(text, max(0, path.start() - 50), path.start())
        if host and host.start() not in linked:
            url = host[0] + path[0].rstrip(".")
            address = parse_address(url if "://" in url else "https://" + url)
            if address and (link := _link(address, host.start(), url)):
                yield link


def _link(address: Address, position: int, text: str) -> Citation | None:
    name = None if address.kind is PageKind.ANNEX_PDF else name_of(address)
    return citation_of(name, position, text) if name else None


def _absorbs(printed: Citation, link: Citation) -> bool:
    """Fold a link into the printed citation that it repeats or completes, if it does."""
    if printed.bulletin not in (None, link.bulletin) or printed.year not in (None, link.year):
        return False
    if printed.form is not Form.BULLETIN:
        same_article = (printed.item, printed.number) == (link.item, link.number)
        return same_article or link.form is Form.BULLETIN
    printed.form, printed.item, printed.number = link.form, link.item, link.number
    printed.year, printed.bulletin = link.year, link.bulletin
    return True


def _without_self(citations: list[Citation], title: str) -> list[Citation]:
    acts = [citation for citation in citations if citation.form is Form.ACT]
    if not acts:
        return citations
    own = read_act(title)
    if own.number:
        foreign = (Jurisdiction.STATE, Jurisdiction.OTHER) if own.kind in CANARIAN_SERIES else ()
        citations = [
            each
            for each in citations
            if (each.act_kind, each.act_number) != (own.kind, own.number)
            or each.jurisdiction in foreign
            or (each.act_date and own.date and each.act_date != own.date)
        ]
    share_evidence([citation for citation in citations if citation.form is Form.ACT])
    return citations
