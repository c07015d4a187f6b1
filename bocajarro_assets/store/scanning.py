"""Going through every stored download, in bounded memory and without trusting its bytes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from bocajarro_assets.boc.addresses import known_address
from bocajarro_assets.store.damage import DamagedPageError, unpack
from bocajarro_assets.store.pages import Download, Provenance, in_batches
from bocajarro_assets.store.tables import page

PageRow = Any
"""A SQLAlchemy row, whose generic type differs between its versions."""

_ROWS_PER_READ = 200
_holder = page.alias("holder")
_ROWS = (
    select(
        *(column for column in page.c if column is not page.c.content),
        page.c.content.is_not(None).label("has_content"),
        _holder.c.url.label("holder_url"),
        _holder.c.sha256.label("holder_sha256"),
        _holder.c.created_at.label("holder_created_at"),
        _holder.c.content.is_not(None).label("holder_has_content"),
    )
    .outerjoin_from(page, _holder, _holder.c.id == page.c.shared_content_with_page_id)
    .order_by(page.c.id)
    .limit(_ROWS_PER_READ)
)


class Scanned(NamedTuple):
    row: PageRow
    """The `page` row without its content, and `holder_*` columns of the row it shares with."""
    content: bytes
    damage: str | None

    def download(self) -> Download:
        row = self.row
        address, source = known_address(row.url), Provenance(row.source)
        served = source, row.headers, row.status, row.ordered_at
        return Download(address, self.content, row.created_at, *served)


def scan(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Scanned]:
    """In the order they were stored, so a row comes after the one whose content it shares."""
    query = _ROWS.where(*conditions)
    rows = connection.execute(query).all()
    while rows:
        for batch in in_batches(rows, lambda row: row.size):
            holders = select(page.c.id, page.c.content).where(page.c.id.in_(map(_holder_id, batch)))
            frames = {found.id: found.content for found in connection.execute(holders)}
            for row in batch:
                yield _examine(connection, row, frames.get(_holder_id(row)))
        rows = connection.execute(query.where(page.c.id > rows[-1].id)).all()


def _holder_id(row: PageRow) -> int:
    return int(row.shared_content_with_page_id or row.id)


def _examine(connection: Connection, row: PageRow, frame: bytes | None) -> Scanned:
    if fault := _broken_link(row):
        return Scanned(row, b"", fault)
    shared = row.shared_content_with_page_id
    subject = f"the content it shares with page {shared}" if shared else "its content"
    try:
        return Scanned(row, unpack(connection, row, frame), None)
    except DamagedPageError as damage:
        return Scanned(row, b"", f"{subject} {damage.fault}")


def _broken_link(row: PageRow) -> str | None:
    shared = row.shared_content_with_page_id
    if shared is None:
        return None if row.has_content else "it has no content, and names no page that has"
    faults = {
        "which does not exist": row.holder_url is None,
        "which is another page": row.holder_url != row.url,
        "which holds none": not row.holder_has_content,
        "which has another digest": row.holder_sha256 != row.sha256,
        "and yet holds its own": row.has_content,
    }
    fault = next((fault for fault, found in faults.items() if found), None)
    return fault and f"it shares the content of page {shared}, {fault}"
