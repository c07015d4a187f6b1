import hashlib
from datetime import UTC, datetime, timedelta

import pytest
import zstandard
from sqlalchemy import select, text
from sqlalchemy.exc import DBAPIError

from bocajarro_assets.boc.addresses import bulletin_address
from bocajarro_assets.store import pages
from bocajarro_assets.store.appending import append
from bocajarro_assets.store.tables import page

ADDRESS = bulletin_address(2024, 77)
START = datetime(2024, 4, 18, tzinfo=UTC)


def store(archive, *dated_contents):
    downloads = [
        pages.Download(ADDRESS, content, START + timedelta(days=day), pages.Provenance.SITE)
        for day, content in dated_contents
    ]
    with archive.write() as connection:
        return [row.page_id for row in append(connection, ADDRESS.partition, downloads)]


def holders(archive):
    query = select(page.c.content.is_not(None), page.c.shared_content_with_page_id)
    with archive.read() as connection:
        return [tuple(row) for row in connection.execute(query.order_by(page.c.id))]


def history(archive, as_of=None):
    with archive.read() as connection:
        versions = pages.versions_of(connection, ADDRESS, as_of)
        return [content for _, content in pages.contents(connection, versions)]


def test_a_repeat_names_the_row_that_holds_its_bytes(archive):
    first, _ = store(archive, (0, b"A"), (1, b"A"))
    store(archive, (2, b"A"))
    assert holders(archive) == [(True, None), (False, first), (False, first)]


def test_a_return_to_earlier_bytes_stores_them_again(archive):
    store(archive, (0, b"A"), (1, b"B"), (2, b"A"))
    assert holders(archive) == [(True, None)] * 3


def test_an_older_capture_takes_its_place_in_time(archive):
    store(archive, (0, b"A"), (5, b"A"))
    store(archive, (3, b"B"))
    assert history(archive) == [b"A", b"B", b"A"]
    assert history(archive, as_of=START + timedelta(days=4)) == [b"A", b"B"]


@pytest.mark.parametrize("content", [b"", b"\x00\x8d\xff" * 1000])
def test_content_is_one_plain_zstd_frame(archive, content):
    store(archive, (0, content))
    with archive.read() as connection:
        row = connection.execute(select(page)).one()
    assert zstandard.decompress(row.content) == content
    assert row.sha256 == hashlib.sha256(content).hexdigest()
    assert row.created_at == START


def test_the_database_refuses_to_change_a_page(archive):
    store(archive, (0, b"A"))
    rewrite = (
        "TRUNCATE page CASCADE"
        if archive.settings.database_url
        else "INSERT OR REPLACE INTO page SELECT * FROM page"
    )
    for statement in ["UPDATE page SET url = 'x'", "DELETE FROM page", rewrite]:
        with pytest.raises(DBAPIError, match="never changed"), archive.write() as connection:
            connection.execute(text(statement))
    assert history(archive) == [b"A"]
