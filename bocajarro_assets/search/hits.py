"""Reading a page of results from the archive, with their marks and excerpts."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.provisions import find_provisions, provision_at, split_provisions
from bocajarro_assets.search.analysis import searchable
from bocajarro_assets.search.excerpts import Marker
from bocajarro_assets.search.results import Hit
from bocajarro_assets.store.tables import article

_LISTED = article.c[
    "id", "published_on", "section", "subsection", "issuer", "kind", "title", "url", "pdf_url"
]
HITS = select(*_LISTED).where(article.c.id.in_(bindparam("ids", expanding=True)))
_HITS_WITH_TEXT = HITS.add_columns(article.c.body)


def hits(
    connection: Connection, ids: Sequence[str], marker: Marker | None, anchor: str | None = None
) -> list[Hit]:
    """With no marker, no text is read. With an anchor, the excerpt is that provision's start."""
    if not ids:
        return []
    found: dict[str, Hit] = {}
    for row in connection.execute(_HITS_WITH_TEXT if marker else HITS, {"ids": ids}):
        hit = Hit(*row[: len(_LISTED)])
        found[row.id] = _marked(hit, searchable(row.body), marker, anchor) if marker else hit
    return [found[each] for each in ids if each in found]


def _marked(hit: Hit, text: str, marker: Marker, anchor: str | None) -> Hit:
    if anchor:
        provision = next(iter(find_provisions(split_provisions(text), anchor)), None)
        excerpt, _ = marker.excerpt(text[provision.start : provision.end] if provision else text)
    else:
        excerpt, place = marker.excerpt(text)
        provision = None if place is None else provision_at(split_provisions(text), place)
    hit = replace(hit, title_marks=marker.marks(hit.title), excerpt=excerpt)
    return replace(hit, provision=provision.label, anchor=provision.anchor) if provision else hit
