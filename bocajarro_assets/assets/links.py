"""What the assets that find links share. A link belongs to the first download that had it."""

from collections.abc import Iterable

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.engine.assets import PageCounts, Rows
from bocajarro_assets.store.pages import Version
from bocajarro_assets.store.shelf import Shelf
from bocajarro_assets.store.tables import link
from bocajarro_assets.store.targets import Row

# A link's id is made from its page's, so that deriving it again gives the same row.
_IDS_PER_PAGE = 1_000_000


def link_rows(
    shelf: Shelf, history: Iterable[tuple[Version, Iterable[Address | None]]], counted: PageKind
) -> Rows:
    """From what each version of an index links to, oldest first."""
    found: dict[str, Row] = {}
    for version, linked in history:
        for place, address in enumerate(linked):
            if address and address.url not in found:
                found[address.url] = {
                    "id": version.id * _IDS_PER_PAGE + place,
                    "type": address.kind.value,
                    "page_id": version.id,
                    "url": address.url,
                    "created_at": version.first.created_at,
                    "window_key": shelf.key,
                }
    rows = list(found.values())
    return Rows(
        {link: rows},
        shelf.problems,
        counts=PageCounts(sum(row["type"] == counted for row in rows)),
        metadata={"links": len(rows), "page ids": sorted({row["page_id"] for row in rows})},
    )
