"""What an article cites. Nothing is looked up here: `references` finds the targets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import date

from bocajarro_assets.boc.acts import CORRECTION, Act, read_act, split_unit
from bocajarro_assets.boc.addresses import PDF_KINDS, Address, PageKind, parse_address
from bocajarro_assets.boc.citations.bodies import find_changes
from bocajarro_assets.boc.citations.bulletins import citation_of, find_bulletins, join_bulletins
from bocajarro_assets.boc.citations.dated_acts import find_dated_acts, share_descriptions
from bocajarro_assets.boc.citations.jurisdiction import (
    CANARIAN_SERIES,
    jurisdiction_of,
    share_evidence,
)
from bocajarro_assets.boc.citations.numbered_acts import find_named_acts, find_numbered_acts
from bocajarro_assets.boc.citations.record import POSITION, Citation, Form, Jurisdiction, Relation
from bocajarro_assets.boc.citations.titles import only_reports, relate
from bocajarro_assets.boc.names import name_of

__all__ = ["Citation", "Form", "Jurisdiction", "Relation", "find_citations"]

_MARK = re.compile(r"\*|</?sup>|\[(?P<label>[^\[\]\n]{0,400}+)\]\(<?(?P<url>[^\s()<>]{1,400}+)>?\)")
_BARE_URL = re.compile(r"/boc/[\w/.-]{4,60}")
_HOST = re.compile(r"(?:https?://)?[\w.-]+$")
_DOWNLOAD = re.compile(r"anexo|descargar|páginas?\b", re.IGNORECASE)
_AMENDING = (Relation.MODIFIES, Relation.CORRECTS)
_NOTICES = (
    "notificación", "edicto", "cédula", "requisitoria", "sentencia", "auto", "providencia",
    "convenio",
)  # fmt: skip
_STEP = re.compile(
    r"(?i)\b(?:admitid[oa]s|tribunal(?:es)? calificador|seleccionad[oa]s|aprobados|aspirantes"
    r"|resuelve (?:\w+ ){0,2}(?:convocatoria|concurso)|concede|desiert[oa]|adjudica )"
)


def find_citations(
    title: str,
    body_markdown: str | None,
    published_on: date | None,
    title_links: Iterable[Address] = (),
    issuer: str | None = None,
) -> list[Citation]:
    """Every mention of a bulletin, a CVE or an act: the title's, then the body's."""
    title = title.replace("\xa0", " ")
    own = read_act(title)
    in_title = _in_title(title, published_on, title_links)
    body = (body_markdown or "").replace("\xa0", " ")
    enacts = own.kind not in _NOTICES and not only_reports(title)
    in_body = _in_body(body, published_on, in_title, enacts=enacts)
    citations = _without_self(in_title + in_body, own)
    whose = jurisdiction_of(own, issuer)
    share_evidence([each for each in citations if each.act_number], whose)
    share_descriptions(citations)
    _reconcile(citations, own, whose)
    _keep_first_call(title, citations)
    return citations


def _in_title(title: str, published_on: date | None, links: Iterable[Address]) -> list[Citation]:
    start = split_unit(title)[1]
    numbered = find_numbered_acts(title)
    acts = numbered + find_dated_acts(title, numbered, is_title=True)
    acts = sorted((act for act in acts if act.position > start + 3), key=POSITION)
    bulletins = find_bulletins(title, acts, published_on)
    for address in dict.fromkeys(links):
        link = _link(address, len(title), address.url)
        if link and not any(_absorbs(printed, link) for printed in bulletins):
            bulletins.append(link)
    if acts or bulletins:
        relate(title, start, acts, bulletins)
    for citation in acts + bulletins:
        citation.field = "title"
    return sorted(acts + bulletins, key=POSITION)


def _in_body(
    markdown: str, published_on: date | None, in_title: list[Citation], *, enacts: bool
) -> list[Citation]:
    text, links, cuts, shifts = _unmarked(markdown)
    numbered = find_numbered_acts(text)
    acts = sorted(numbered + find_dated_acts(text, numbered, is_title=False), key=POSITION)
    bulletins = find_bulletins(text, acts, published_on)
    understood = []
    if enacts:
        amended = [each for each in in_title if each.relation in _AMENDING]
        named = find_named_acts(text, numbered)
        everyone = sorted(acts + named, key=POSITION)
        understood = find_changes(text, everyone, amended[0] if len(amended) == 1 else None)
        understood += [each for each in named if each.relation is not Relation.CITES]
    citations = join_bulletins(text, acts, bulletins) + understood
    for link in links:
        index = bisect_left(bulletins, link.end, key=POSITION)
        printed = bulletins[index - 1] if index else None
        if not (printed and printed.end > link.position and _absorbs(printed, link)):
            citations.append(link)
    citations += _bare_urls(text, {link.position for link in links})
    citations.sort(key=POSITION)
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


def _without_self(citations: list[Citation], own: Act) -> list[Citation]:
    foreign = (Jurisdiction.STATE, Jurisdiction.OTHER) if own.kind in CANARIAN_SERIES else ()

    def is_self(each: Citation) -> bool:
        if each.form is not Form.ACT or each.act_kind != own.kind or each.jurisdiction in foreign:
            return False
        if not each.act_number:
            is_bare = each.field == "body" and each.relation is Relation.CITES
            return is_bare and each.act_date == own.date
        is_redated = each.act_date and own.date and each.act_date != own.date
        return each.act_number == own.number and not is_redated

    return [each for each in citations if not is_self(each)]


def _reconcile(citations: list[Citation], own: Act, whose: Jurisdiction) -> None:
    """Make the article's statements about each act agree, taking the weaker where they differ."""
    stated = [each for each in citations if each.relation is not Relation.CITES]
    partly = {each.identity for each in stated if each.relation is Relation.REPEALS_PART}
    for each in stated:
        if each.relation is Relation.REPEALS and each.identity in partly:
            each.relation = Relation.REPEALS_PART
        if own.kind == CORRECTION and each.relation is not Relation.CORRECTS:
            each.relation, each.provisions = Relation.CITES, ()  # It reprints the other's clause.
            each.passage = each.wording = None
        # An authority changes only its own acts, which tells whose "Ley 6/1999" is meant.
        elif each.form is Form.ACT and each.act_kind in CANARIAN_SERIES:
            is_open = each.jurisdiction is Jurisdiction.UNKNOWN
            if is_open or whose is not Jurisdiction.CANARIAN:
                each.jurisdiction = whose


def _keep_first_call(title: str, citations: list[Citation]) -> None:
    """A text may recall many calls. Its own is in its title, or else is the first it names."""
    calls = [each for each in citations if each.follows]
    in_title = any(each.field == "title" for each in calls)
    for index, each in enumerate(calls):
        if each.field == "body":
            each.follows = not (in_title or index) and _STEP.search(title) is not None
