"""Running one raw partition: fetch what it lacks, and store it as it comes."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, wait
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bocajarro_assets.boc.addresses import Address, PageKind
from bocajarro_assets.boc.pages import defect_of
from bocajarro_assets.download.client import Downloader, Known
from bocajarro_assets.download.errors import (
    FetchError,
    ForbiddenError,
    GoneError,
    SiteUnavailableError,
    StoppedError,
)
from bocajarro_assets.engine.assets import Partition, RawAsset
from bocajarro_assets.engine.attempts import Options, Result, conclude, summarize
from bocajarro_assets.engine.facts import listed_years
from bocajarro_assets.engine.holdings import (
    SEEN_AGAIN,
    append_unfinished,
    fails,
    holding_fingerprint,
    with_failures,
)
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.store import failures, ledger, pages
from bocajarro_assets.store.appending import Appended, append
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import is_since, now
from bocajarro_assets.store.damage import DamagedPageError
from bocajarro_assets.store.disk import lack_of_space
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt, Outcome
from bocajarro_assets.store.pages import Download, Version, Versions
from bocajarro_assets.store.shelf import Shelf

logger = logging.getLogger(__name__)

COMMIT_SECONDS = 2
"""A killed process repeats at most this many seconds of downloads."""
COMMIT_BYTES = 16 * 2**20
POLLED = (PageKind.ARCHIVE, PageKind.YEAR_INDEX, PageKind.BULLETIN_INDEX)
"""Looked at many times a day. Of the looks that find nothing new, each day's first is kept."""
_KINDS: dict[type[Exception], FailureKind] = {
    GoneError: FailureKind.GONE,
    ForbiddenError: FailureKind.FORBIDDEN,
}


@dataclass
class _Fetched:
    download: Download | None = None
    failure: Failure | None = None
    is_kept: bool = True


class RawPartition:
    def __init__(
        self, archive: Archive, planner: Planner, asset: RawAsset, key: str, options: Options
    ) -> None:
        self._archive, self._planner, self._asset, self._key = archive, planner, asset, key
        self._options = options
        self._unsaved: list[_Fetched] = []
        self._saved: list[Appended] = []
        self._not_kept: list[Address] = []
        self._bytes = 0
        self._site_down: str | None = None
        self._stopped = False
        with archive.read() as connection:
            self._addresses = list(
                asset.function(Partition(key, archive, connection, planner.facts))
            )
            shelf = Shelf(connection, key)
            self._listed = shelf.listed if PageKind.BULLETIN_ARTICLE in asset.kinds else None
            self._versions = shelf.versions  # Looked up only by this asset's addresses.
            self._failures = failures.latest(connection, key)
            # A year that nothing lists may simply not have begun, which is no failure.
            self._is_probe = (
                asset.partitions is YEARS
                and key not in planner.facts.heads[asset.name]
                and int(key) not in listed_years(connection)
            )

    def run(self, downloader: Downloader, pool: Executor) -> Result:
        fetches = [partial(self._fetch, downloader, address) for address in self._addresses]
        saved_at = time.monotonic()
        # robots.txt is fetched from the pool's own threads, so it must not wait for one.
        alone = len(fetches) < 2 or PageKind.ROBOTS in self._asset.kinds
        in_turn = alone or downloader.answers_at_once
        for batch in ([fetch()] for fetch in fetches) if in_turn else _as_they_come(pool, fetches):
            self._unsaved += batch
            held = sum(len(each.download.content) for each in self._unsaved if each.download)
            if not alone and (time.monotonic() - saved_at > COMMIT_SECONDS or held > COMMIT_BYTES):
                self._save_so_far()
                saved_at = time.monotonic()
        if self._stopped:
            self._save_so_far()
            raise StoppedError
        return self._finish()

    def _fetch(self, downloader: Downloader, address: Address) -> _Fetched:
        history = self._versions.get(address.url, [])
        held = self._content(history[-1]) if history else None
        is_good = held is not None and defect_of(address, held, self._listed) is None
        good = history[-1] if is_good else None
        if self._site_down or self._stopped or not self._is_wanted(address, good):
            return _Fetched()
        if shortage := lack_of_space(self._archive.settings):
            self._site_down = shortage  # As then, downloads end, and what is stored is derived.
            return _Fetched()
        known = self._known(good, held) if good and held else None
        try:
            download = downloader.fetch(address, known)
        except StoppedError:
            self._stopped = True
            return _Fetched()
        except (FetchError, SiteUnavailableError) as error:
            if isinstance(error, SiteUnavailableError):
                self._site_down = str(error)
            kind = _KINDS.get(type(error), FailureKind.FAILED)
            moment = now()
            failure = Failure(address, kind, str(error), moment, self._place(address, moment))
            return _Fetched(None, failure, not self._failed_so_today(failure))
        download = replace(download, ordered_at=self._place(address, download.created_at))
        if known and download.content == held:
            return _Fetched(download, None, self._keeps_repeat(download, known))
        _ = download.frame, download.sha256  # Here, rather than inside the write transaction.
        if not (defect := defect_of(address, download.content, self._listed)):
            return _Fetched(download)
        when = download.created_at, download.ordered_at
        failure = Failure(address, FailureKind.FAILED, defect, *when)
        is_old_news = download.content == held and self._failed_so_today(failure)
        return _Fetched(download, failure, not is_old_news)

    def _keeps_repeat(self, download: Download, known: Known) -> bool:
        address = download.address
        if self._standing(address) or download.ordered_at or self._asset.max_age:
            return True
        if address.kind in POLLED:
            return not self._repeated_today(address)
        etag = {name.lower(): value for name, value in download.headers}.get("etag")
        has_new_etag = download.status != pages.NOT_MODIFIED and etag != known.headers.get("etag")
        return has_new_etag or not self._options.is_revisit

    def _place(self, address: Address, moment: datetime) -> datetime | None:
        url = address.url
        return failures.place_of(moment, self._versions.get(url, []), self._failures.get(url))

    def _standing(self, address: Address) -> Failure | None:
        failure = self._failures.get(address.url)
        return (
            failure if failure and failure.outlasts(self._versions.get(address.url, [])) else None
        )

    def _repeated_today(self, address: Address) -> bool:
        history, today = self._versions[address.url], _start_of_today()
        looks = (each for version in reversed(history) for each in version.captures)
        return history[-1].served_since(today) and any(
            each.shared_content_with_page_id and is_since(each.created_at, today) for each in looks
        )

    def _failed_so_today(self, failure: Failure) -> bool:
        last = self._standing(failure.address) if failure.address.kind in POLLED else None
        is_same = last and (last.kind, last.cause) == (failure.kind, failure.cause)
        return bool(last and is_same and is_since(last.created_at, _start_of_today()))

    def _is_wanted(self, address: Address, good: Version | None) -> bool:
        cutoff = self._cutoff()
        if failure := self._standing(address):
            answered = self._asset.max_age and failure.kind is FailureKind.GONE
            return not (answered and cutoff and is_since(failure.created_at, cutoff))
        return good is None or (cutoff is not None and not good.served_since(cutoff))

    def _cutoff(self) -> datetime | None:
        expiry = now() - self._asset.max_age if self._asset.max_age else None
        return max(filter(None, [expiry, self._options.refresh_before]), default=None)

    def _content(self, version: Version) -> bytes | None:
        """None if it is damaged. It is then asked for without conditions, which mends it."""
        try:
            with self._archive.read() as connection:
                return pages.content(connection, version)
        except DamagedPageError as damage:
            logger.warning("%s. Downloading it again.", damage.finding)
            return None

    def _known(self, version: Version, content: bytes) -> Known:
        whole = (each for each in reversed(version.captures) if each.status != pages.NOT_MODIFIED)
        with self._archive.read() as connection:
            headers = pages.headers(connection, next(whole, version.first).id)
        return Known({name.lower(): value for name, value in headers}, lambda: content)

    def _take_unsaved(self) -> tuple[list[Download], list[Failure]]:
        fetched, self._unsaved = self._unsaved, []
        downloads = [each.download for each in fetched if each.download and each.is_kept]
        failed = [each.failure for each in fetched if each.failure and each.is_kept]
        self._not_kept += [e.download.address for e in fetched if e.download and not e.is_kept]
        self._bytes += sum(len(each.download.content) for each in fetched if each.download)
        return sorted(downloads, key=lambda each: each.address.url), failed

    def _save_so_far(self) -> None:
        downloads, failed = self._take_unsaved()
        if downloads or failed:
            with self._archive.write() as connection:
                failures.append(connection, failed)
                if downloads:
                    run_id = self._options.run_id
                    self._saved += append_unfinished(
                        connection, self._asset, self._key, downloads, run_id
                    )

    def _finish(self) -> Result:
        asset, key = self._asset, self._key
        downloads, failed = self._take_unsaved()
        if failed and self._is_probe:
            cause = f"the archive page doesn't list it, and its address gave: {failed[0].cause}"
            return Result(asset.name, key, None, blocked=cause, site_down=self._site_down)
        last = self._planner.facts.heads[asset.name].get(key)
        with self._archive.write() as connection:
            self._saved += append(connection, key, downloads)
            failures.append(connection, failed)
            is_news = bool(self._saved or failed)
            versions = (
                pages.versions(connection, key, asset.kinds)
                if is_news
                else pages.of_kinds(self._versions, asset.kinds)
            )
            attempt = self._attempt(versions, failures.latest(connection, key))
            details: dict[str, object] = {
                "pages new": sum(each.is_new for each in self._saved),
                "pages unchanged": sum(not each.is_new for each in self._saved)
                + len(self._not_kept),
                "pages failed": attempt.failed,
                "pages gone": attempt.gone,
                "pages forbidden": attempt.forbidden,
                "bytes": self._bytes,
                "page ids": sorted(history[-1].id for history in versions.values()),
            }
            if noted := [each.url for each in self._not_kept if each.kind not in POLLED]:
                details[SEEN_AGAIN] = sorted(versions[url][-1].id for url in noted)
            if is_news or noted or attempt != last:
                ledger.record(connection, attempt, self._options.run_id, details)
        changed = last is None or last.output_fingerprint != attempt.output_fingerprint
        return Result(asset.name, key, attempt, True, changed, None, details, self._site_down)

    def _attempt(self, versions: Versions, last_failures: dict[str, Failure]) -> Attempt:
        asset = self._asset
        standing = [
            failure
            for address in self._addresses
            if (failure := last_failures.get(address.url))
            and failure.outlasts(versions.get(address.url, []))
        ]
        problems = [
            f"{each.address.url}: {each.cause}" for each in standing if fails(asset, each, versions)
        ]
        reason = self._site_down or summarize(problems)
        attempt = with_failures(Attempt(asset.name, self._key, Outcome.DONE), standing)
        counts = {FailureKind.GONE: attempt.gone, FailureKind.FORBIDDEN: attempt.forbidden}
        notes = [f"{count} {kind}" for kind, count in counts.items() if count]
        attempt = attempt._replace(
            outcome=Outcome.FAILED if reason else Outcome.DONE,
            output_fingerprint=holding_fingerprint(versions) if versions or not reason else None,
            reason=reason or ", ".join(notes) or None,
            known=len(self._addresses),
            stored=len(versions),
        )
        has_gaps = bool(attempt.gone) and not asset.max_age
        attempt = conclude(self._planner, self._archive.settings, asset, attempt, has_gaps=has_gaps)
        if asset.max_age and not reason:
            answers = [each.created_at for each in standing] + [
                history[-1].last_seen
                for url, history in versions.items()
                if url not in {each.address.url for each in standing}
            ]
            return attempt._replace(due_at=min(answers, default=now()) + asset.max_age)
        return attempt


def _start_of_today() -> datetime:
    return now().replace(hour=0, minute=0, second=0, microsecond=0)


def _as_they_come(
    pool: Executor, fetches: Sequence[Callable[[], _Fetched]]
) -> Iterator[list[_Fetched]]:
    """Whatever has arrived, at least twice in each `COMMIT_SECONDS`."""
    pending = {pool.submit(fetch) for fetch in fetches}
    try:
        while pending:
            done, pending = wait(pending, timeout=COMMIT_SECONDS / 2)
            yield [future.result() for future in done]
    finally:
        for future in pending:
            future.cancel()
