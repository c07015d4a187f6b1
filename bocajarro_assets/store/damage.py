"""Checking stored bytes against their digest, which every read does.

A stored page is never rewritten. It is mended by a later row that holds the same bytes whole.
"""

import hashlib
from contextlib import suppress
from typing import Protocol

import zstandard
from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.boc.addresses import known_address
from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.tables import IS_LANDMARK, page

_COPIES = select(page.c.content).where(
    page.c.window_key == bindparam("partition"),
    IS_LANDMARK,
    page.c.url == bindparam("url"),
    page.c.sha256 == bindparam("sha256"),
    page.c.content.is_not(None),
)


class Described(Protocol):
    """A `page` row."""

    @property
    def id(self) -> int: ...
    @property
    def url(self) -> str: ...
    @property
    def sha256(self) -> str: ...
    @property
    def size(self) -> int: ...


class DamagedPageError(BocajarroError):
    def __init__(self, stored: Described, fault: str) -> None:
        self.fault = fault
        self.finding = f"Page {stored.id} ({stored.url}) is damaged: its content {fault}"
        super().__init__(f"{self.finding}. {remedy(stored.url)}")


def remedy(url: str) -> str:
    partition = known_address(url).partition
    choice = {4: f"--year {partition} ", 8: f"--bulletin {partition.replace('-', '/')} "}
    command = f"bocajarro sync {choice.get(len(partition), '--latest 1 ')}--refresh"
    return f"`{command}` mends it, and so does importing a backup"


def unpack(connection: Connection, stored: Described, frame: bytes | None) -> bytes:
    """The bytes that a row describes, from its frame or else from a copy that mended it."""
    try:
        return _checked(stored, frame)
    except DamagedPageError:
        partition = known_address(stored.url).partition
        same = {"partition": partition, "url": stored.url, "sha256": stored.sha256}
        for copy in connection.scalars(_COPIES, same).all():
            with suppress(DamagedPageError):
                return _checked(stored, copy)
        raise


def _checked(stored: Described, frame: bytes | None) -> bytes:
    try:
        # A damaged frame may claim any size, and that much would be allocated.
        if not zstandard.frame_content_size(frame or b"") == stored.size <= MAX_PDF_BYTES:
            raise DamagedPageError(stored, f"is not of the recorded size, {stored.size} bytes")
        content = zstandard.decompress(frame or b"")
    except zstandard.ZstdError as error:
        raise DamagedPageError(stored, f"is not a sound zstd frame: {error}") from None
    if (digest := hashlib.sha256(content).hexdigest()) != stored.sha256:
        raise DamagedPageError(stored, f"hashes to {digest}, not to {stored.sha256}")
    return content
