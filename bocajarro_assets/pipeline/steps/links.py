"""Links, from every version of an index. Each belongs to the first download that had it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from bocajarro_assets.boc.addresses import (
    ARCHIVE,
    Address,
    PageKind,
    bulletin_address,
    split_bulletin_key,
    year_address,
)
from bocajarro_assets.boc.records import BulletinIndex, Listing
from bocajarro_assets.pipeline.contracts import Counts, Derivation, Source
from bocajarro_assets.store.shelf import Parsed
from bocajarro_assets.store.targets import Row

# A link's id is made from its page's, so that deriving it again gives the same row.
_IDS_PER_PAGE = 1_000_000


def year_links(source: Source) -> Derivation:
    rows = _link_rows(source, source.shelf.history(ARCHIVE), lambda years: years)
    return _derivation(source, [rows], PageKind.YEAR_INDEX)


def bulletin_links(source: Source) -> Derivation:
    bulletins: dict[Address, Row] = {}

    def note_listings(found: Parsed) -> Parsed:
        listings: Sequence[Listing] = found.record
        for listing in listings:
            row = bulletins.setdefault(listing.address, {"listing_page_id": found.version.id})
            row["year"], row["number"] = listing.address.year, listing.address.bulletin
            row["listed_on"] = listing.published_on or row.get("listed_on")
            row["listed_pdf_url"] = listing.pdf.url if listing.pdf else row.get("listed_pdf_url")
        return found

    history = map(note_listings, source.shelf.history(year_address(int(source.window))))
    rows = _link_rows(source, history, lambda listings: (each.address for each in listings))
    return _derivation(source, [rows, list(bulletins.values())], PageKind.BULLETIN_INDEX)


def article_links(source: Source) -> Derivation:
    def linked(index: BulletinIndex) -> list[Address | None]:
        return [index.pdf, *(to for entry in index.entries for to in (entry.address, entry.pdf))]

    history = source.shelf.history(bulletin_address(*split_bulletin_key(source.window)))
    derived = _derivation(source, [_link_rows(source, history, linked)], PageKind.BULLETIN_ARTICLE)
    derived.facet = [(address.url, entry.number) for address, entry in source.shelf.listed.items()]
    return derived


def _link_rows(
    source: Source, history: Iterable[Parsed], linked: Callable[[Any], Iterable[Address | None]]
) -> list[Row]:
    rows: dict[str, Row] = {}
    for version, record in history:
        for place, address in enumerate(linked(record)):
            if address and address.url not in rows:
                rows[address.url] = {
                    "id": version.id * _IDS_PER_PAGE + place,
                    "type": address.kind.value,
                    "page_id": version.id,
                    "url": address.url,
                    "created_at": version.first.created_at,
                    "window_key": source.window,
                }
    return list(rows.values())


def _derivation(source: Source, rows: list[list[Row]], counted: PageKind) -> Derivation:
    known = sum(row["type"] == counted for row in rows[0])
    details = {"links": len(rows[0]), "page ids": sorted({row["page_id"] for row in rows[0]})}
    return Derivation(rows, source.shelf.problems, counts=Counts(known), details=details)
