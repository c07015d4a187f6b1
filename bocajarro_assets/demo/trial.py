"""The demo's gazette, served on loopback, and a home that only ever holds it."""

from collections.abc import Iterator
from contextlib import contextmanager

from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from bocajarro_assets.engine.partitions import Scope
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import INVENTED_MARKER, Settings
from bocajarro_assets.store.columns import now

FIRST_YEAR = 2021
ARCHIVED_YEARS = 3


@contextmanager
def trial(own: Settings) -> Iterator[tuple[Settings, Scope]]:
    """Settings that share nothing with the user's archive, and the years to start with."""
    home = own.home if own.invented else own.home / "demo"
    marker = home / INVENTED_MARKER
    if not marker.exists() and home.is_dir() and any(home.iterdir()):
        raise UsageError(f"{home} holds something that is not the demo. Move it away first.")
    home.mkdir(parents=True, exist_ok=True)
    marker.write_text("This is Bocajarro's demo. Everything in it is invented.\n")
    today = canary_date(now())
    gazette = Gazette(range(FIRST_YEAR, today.year + 1), 24, 9, until=today, annexes=True)
    with serve(gazette, record=False) as site:
        changes = {
            "home": home,
            "mirror": site.url,
            "rate": 0,
            "database_url": None,
            "broker_url": None,
        }
        years = frozenset(map(str, gazette.years[-ARCHIVED_YEARS:]))
        yield own.model_copy(update=changes), Scope(years)
