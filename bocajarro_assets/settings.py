"""Every setting and its default. Each is read from a `BOCAJARRO_*` variable."""

import os
import re
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote_to_bytes, urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bocajarro_assets.errors import UsageError

PREFIX = "BOCAJARRO_"
INVENTED_MARKER = "INVENTED.txt"
MAIN_MARKER = "MAIN.txt"
USUAL_PORT = 8000
_QUERY = re.compile(r"\?(?=[a-z_]{4,}=)")
MOST_WORKERS = 4


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        frozen=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    home: Path = Field(default_factory=lambda: user_data_path("bocajarro", appauthor=False))
    """The folder for all that it keeps. By default your data folder: `~/.local/share/bocajarro`."""
    database_url: str | None = Field(default=None, repr=False)
    """A `postgresql://` URL keeps the archive and Dagster's storage there, and not in SQLite."""
    broker_url: str | None = Field(default=None, repr=False)
    """An `amqp://` URL sends the UI's runs to workers."""
    mirror: str | None = None
    """An origin that gets every request in place of both BOC hosts, with the same path."""
    reader_url: str = f"http://127.0.0.1:{USUAL_PORT}"
    """The address of the reader, for the links in alerts and in Dagster."""
    reader_password: str | None = Field(default=None, repr=False)
    """The password of the user `boc` in a shared reader."""
    rate: float = Field(default=2, ge=0)
    """Requests a second, across all processes. 0, no limit, is accepted only with a mirror."""
    contact: str | None = Field(default=None, pattern=r"^[ -'*-~]+$")
    """An address or URL to add to the `User-Agent`, so that the site can reach you."""
    timeout: float = Field(default=30, gt=0)
    """Seconds that an answer may stall."""
    retry_pause: float = Field(default=1, ge=0)
    """Seconds before a request's first retry. All the later pauses scale with it."""
    poll_seconds: int = Field(default=300, ge=1)
    """Seconds between looks at the current year's index for new bulletins."""
    revisit_budget: int = Field(default=2000, ge=0)
    """Requests a day for looking at stored bulletins again."""
    workers: int | None = Field(default=None, ge=1)
    """Processes that parse, and threads that read scans. By default one for each core, up to 4."""
    assets: Path | None = None
    """A Python file with assets of your own, for `bocajarro ui` to load."""
    pdfs: bool = True
    """`false` downloads no PDFs, even those asked for before, unless a sync says `--pdfs`."""
    read_scans: bool = True
    """`false` leaves scanned pages unread."""
    keep_free_mb: int = Field(default=1000, ge=0)
    """Downloads stop while the home's disk has fewer megabytes free than this."""

    @field_validator("home", "assets")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _postgresql_through_psycopg2(cls, url: str | None) -> str | None:
        if url is None:
            return None
        scheme, _, rest = url.partition("://")
        if scheme.partition("+")[0] not in ("postgresql", "postgres") or not rest:
            raise ValueError("must start with postgresql://; unset it to use SQLite in the home")
        # Dagster's storage fails on psycopg 3, which SQLAlchemy would pick.
        return f"postgresql+psycopg2://{rest}"

    @field_validator("database_url", "broker_url")
    @classmethod
    def _password_escaped(cls, url: str | None) -> str | None:
        """Otherwise part of a password with `@` or `/` is taken for the host, and printed."""
        if url is None or "://" not in url:
            return url
        scheme, login, place, query = _parts(url)
        login = ":".join(quote(unquote_to_bytes(part), safe="") for part in login.split(":", 1))
        query = query.replace("@", "%40")
        return f"{scheme}://{login}{'@' * bool(login)}{place}{'?' * bool(query)}{query}"

    @field_validator("mirror", "reader_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        beyond_origin = parts.path.strip("/") or parts.query or parts.fragment
        if parts.scheme not in ("http", "https") or not parts.hostname or beyond_origin:
            raise ValueError("must be an origin with no path, such as http://127.0.0.1:8000")
        if parts.port == 0:
            raise ValueError("can't use port 0")
        return f"{parts.scheme}://{parts.netloc}"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.rate == 0 and not self.mirror:
            raise ValueError(f"{PREFIX}RATE=0, no limit, is accepted only with {PREFIX}MIRROR")
        if self.broker_url and not self.database_url:
            raise ValueError(f"{PREFIX}BROKER_URL needs PostgreSQL: set {PREFIX}DATABASE_URL")
        return self

    @property
    def worker_count(self) -> int:
        return self.workers or min(os.cpu_count() or 1, MOST_WORKERS)

    @property
    def dagster_home(self) -> Path:
        return self.home / "dagster"

    @property
    def issuers_file(self) -> Path:
        return self.home / "issuers.toml"

    @property
    def invented(self) -> bool:
        """Whether this is the demo's home."""
        return (self.home / INVENTED_MARKER).exists()

    @property
    def is_main_home(self) -> bool:
        """Among several machines, only the UI's home has the search index and `issuers.toml`."""
        return not self.broker_url or (self.home / MAIN_MARKER).exists()

    def environment(self) -> dict[str, str]:
        """These settings as variables for a child process. An empty one counts as unset."""
        return {
            PREFIX + name.upper(): "" if value is None else str(value)
            for name, value in self.model_dump().items()
        }


def without_secrets(url: str) -> str:
    """For messages: the user, the server and the database, with no password and no options."""
    scheme, login, place, _ = _parts(url)
    user = login.partition(":")[0]
    return f"{scheme.partition('+')[0]}://{user}{'@' * bool(user)}{place}"


def _parts(url: str) -> tuple[str, str, str, str]:
    """The scheme, the login, the place and the query, of a URL as people type it."""
    scheme, _, rest = url.partition("://")
    address, query = [*_QUERY.split(rest, maxsplit=1), ""][:2]
    login, _, place = address.rpartition("@")
    return scheme, login, place, query


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message would echo the values, passwords included.
        raise UsageError(
            "; ".join(
                "".join(f"{PREFIX}{str(name).upper()}: " for name in mistake["loc"])
                + mistake["msg"].removeprefix("Value error, ")
                for mistake in error.errors()
            )
        ) from None
