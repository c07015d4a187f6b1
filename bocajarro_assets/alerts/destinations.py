"""Where each alert is sent, and what has been sent there.

It is a file of the home that only its owner can read, so no backup holds a URL. The log is in the
same file, so no restore or wipe can bring back a destination without what it was already told.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.files import replacing


class Delivery(BaseModel):
    created_at: datetime
    articles: int
    failure: str | None


class Destination(BaseModel):
    alert: str
    url: str = Field(repr=False)
    service: str
    """All that may be shown of the URL: "E-Mail", "Slack"."""
    since: date
    after_bulletin: str
    """Only what was published from `since`, and after this bulletin, is news."""
    sent: set[str] = set()
    """The id and the CVE of each article, since either may change."""
    log: list[Delivery] = []
    failure: str | None = None
    """Why some news has yet to be sent."""


_FILE = TypeAdapter(list[Destination])


def destinations_file(settings: Settings) -> Path:
    return settings.home / "notify.json"


def destinations(settings: Settings) -> list[Destination]:
    try:
        return _FILE.validate_json(destinations_file(settings).read_bytes())
    except FileNotFoundError:
        return []
    except ValidationError:  # Its message would quote the URLs.
        raise BocajarroError(
            f"{destinations_file(settings)} is damaged. "
            "Delete it, and run `bocajarro alert notify` again."
        ) from None


@contextmanager
def editing(archive: Archive) -> Iterator[list[Destination]]:
    """One at a time. What is changed in the list is saved if the block ends well."""
    with archive.lock("destinations"):
        found = destinations(archive.settings)
        before = _FILE.dump_python(found)
        yield found
        if _FILE.dump_python(found) != before:
            with replacing(destinations_file(archive.settings), private=True) as draft:
                draft.write_bytes(_FILE.dump_json(found, indent=1))
