"""How many scanned pages are read, and which pictures are left."""

from collections.abc import Collection
from importlib.util import find_spec
from typing import NamedTuple

from sqlalchemy import Connection, case, exists, func, select

from bocajarro_assets.boc.pdf.readings import ENGINE_VERSION, Legibility
from bocajarro_assets.scans.tables import picture, reading
from bocajarro_assets.settings import PREFIX, Settings
from bocajarro_assets.store.tables import page

TYPICAL_SECONDS = 1.5
"""For one picture, on one core."""
_LIBRARIES = ("rapidocr", "onnx", "onnxruntime", "cv2")
_BEHIND = picture.c.engine_version < ENGINE_VERSION
TO_READ = _BEHIND & ~exists().where(
    reading.c.digest == picture.c.digest, reading.c.engine_version >= ENGINE_VERSION
)


class ScannedPages(NamedTuple):
    """A page with several pictures counts once, under the first of these that fits one."""

    unread: int = 0
    illegible: int = 0
    partly_read: int = 0
    read: int = 0


def why_not_reading(settings: Settings) -> str | None:
    if not settings.read_scans:
        return f"{PREFIX}READ_SCANS is off"
    if not all(map(find_spec, _LIBRARIES)):
        return "the `ocr` extra is not installed: run `pip install '.[ocr]'` in a checkout"
    return None


def bulletins_behind(connection: Connection) -> list[str]:
    """Those with a picture that today's engine has not given its text to."""
    return sorted(connection.scalars(select(picture.c.window_key).where(_BEHIND).distinct()))


def awaiting_articles(connection: Connection) -> list[str]:
    """The addresses of the PDFs with unread pages that no article holds."""
    own = select(picture.c.page_id).where(
        picture.c.engine_version == 0, picture.c.article_id.is_(None)
    )
    return sorted(connection.scalars(select(page.c.url).where(page.c.id.in_(own))))


def pictures_left(connection: Connection, keys: Collection[str] | None = None) -> int:
    """In these bulletins, or in all."""
    key = picture.c.window_key
    query = select(key, func.count(picture.c.digest.distinct())).where(TO_READ).group_by(key)
    wanted = None if keys is None else set(keys)
    return sum(count for own, count in connection.execute(query) if wanted is None or own in wanted)


def seconds_to_read(pictures: int, settings: Settings) -> float:
    return pictures * TYPICAL_SECONDS / settings.worker_count


def scanned_pages(connection: Connection) -> ScannedPages:
    """Pages count as they are read, before their bulletin's articles gain the text."""
    newest = select(reading.c.legibility).where(reading.c.digest == picture.c.digest)
    newest = newest.order_by(reading.c.engine_version.desc()).limit(1)
    ranks = {Legibility.ILLEGIBLE: 1, Legibility.PARTLY_READ: 2}  # Places in `ScannedPages`.
    rank = case(
        {each.value: ranks.get(each, 3) for each in Legibility},
        value=func.coalesce(picture.c.legibility, newest.scalar_subquery()),
        else_=0,
    )
    pages = select(func.min(rank).label("rank")).group_by(picture.c.page_id, picture.c.pdf_page)
    worst = pages.subquery().c.rank
    counts = dict(connection.execute(select(worst, func.count()).group_by(worst)).all())
    return ScannedPages(*(counts.get(each, 0) for each in range(len(ScannedPages._fields))))


def articles_behind(connection: Connection, key: str | None = None) -> set[str]:
    """Those with a picture that has not been read yet, in one bulletin or in all."""
    query = select(picture.c.article_id).where(_BEHIND).distinct()
    return set(connection.scalars(query.where(picture.c.window_key == key) if key else query))
