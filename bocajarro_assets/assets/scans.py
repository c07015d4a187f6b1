"""Reading the scanned pages of a bulletin's PDFs."""

from collections import Counter
from contextlib import closing

from bocajarro_assets.assets.articles import articles
from bocajarro_assets.engine.assets import Partition, Rows, Slow, Source, derived_asset, required
from bocajarro_assets.engine.partitions import BULLETINS
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.scans import progress
from bocajarro_assets.scans.keeping import end_pass, last_passes
from bocajarro_assets.scans.reading import read_bulletin_scans

# It names the partitions. What each must read follows from `articles`.
PICTURES = Source("pictures", progress.bulletins_behind, lambda *_: "")


@derived_asset(
    partitions=BULLETINS,
    group="scans",
    deps=[required(articles)],
    sources=[PICTURES],
    keys=lambda facts: facts.source(PICTURES),
    slow=Slow("pictures", progress.pictures_left, progress.seconds_to_read),
    obstacle=progress.why_not_reading,
)
def scans(bulletin: Partition) -> Rows:
    """The text of a bulletin's scanned pages, read by machine. `articles` then takes it in.

    A picture that this engine has read, in any bulletin, is never read again.
    """
    archive, key = bulletin.archive, bulletin.key
    if obstacle := progress.why_not_reading(archive.settings):
        if not progress.pictures_left(bulletin.connection, [key]):
            return Rows()
        raise BocajarroError(f"no scan can be read here, as {obstacle}")
    found: Counter[str] = Counter()
    problems = []
    with closing(read_bulletin_scans(archive, key)) as readings:
        for each in readings:
            if isinstance(each, str):
                problems.append(each)
            else:
                found[f"pictures {each.legibility.replace('_', ' ')}"] += 1
            bulletin.advance()
    with archive.write() as connection:
        end_pass(connection, key)
        ended = last_passes(connection, key, key)
    with archive.read() as connection:
        left = progress.pictures_left(connection)
    minutes = round(progress.seconds_to_read(left, archive.settings) / 60)
    return Rows(
        problems=problems,
        files=ended,
        metadata={**found, "pictures left in all": left, "minutes left": minutes},
    )
