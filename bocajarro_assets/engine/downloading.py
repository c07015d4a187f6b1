"""Running one raw partition: fetch what it lacks, and store it as it comes."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, wait
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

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
from bocajarro_assets.engine.partitions import YEARS
from bocajarro_assets.engine.planner import Planner
from bocajarro_assets.store import failures, ledger, pages
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.columns import now
from bocajarro_assets.store.disk import lack_of_space
from bocajarro_assets.store.failures import Failure, FailureKind
from bocajarro_assets.store.ledger import Attempt, Outcome, fingerprint
from bocajarro_assets.store.pages import Appended, Download, Version, Versions
from bocajarro_assets.store.shelf import Shelf

COMMIT_SECONDS = 2
"""A killed process repeats at most this many seconds of downloads."""
COMMIT_BYTES = 16 * 2**20
_KINDS: dict[type[Exception], FailureKind] = {
    GoneError: FailureKind.GONE,
    ForbiddenError: FailureKind.FORBIDDEN,
}


@dataclass
class _Fetched:
    download: Download | None = None
    failure: Failure | None = None


class RawPartition:
    def __init__(
        self, archive: Archive, planner: Planner, asset: RawAsset, key: str, options: Options
    ) -> None:
        self._archive, self._planner, self._asset, self._key = archive, planner, asset, key
        self._options = options
        self._unsaved: list[_Fetched] = []
        self._saved: list[Appended] = []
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
        good = history[-1] if history and self._is_good(history[-1]) else None
        if self._site_down or self._stopped or not self._is_wanted(address, history, good):
            return _Fetched()
        if shortage := lack_of_space(self._archive.settings):
            self._site_down = shortage  # As then, downloads end, and what is stored is derived.
            return _Fetched()
        try:
            download = downloader.fetch(address, self._known(good) if good else None)
        except StoppedError:
            self._stopped = True
            return _Fetched()
        except (FetchError, SiteUnavailableError) as error:
            if isinstance(error, SiteUnavailableError):
                self._site_down = str(error)
            kind = _KINDS.get(type(error), FailureKind.FAILED)
            return _Fetched(failure=Failure(address, kind, str(error), now()))
        _ = download.frame, download.sha256  # Here, rather than inside the write transaction.
        if defect := defect_of(address, download.content, self._listed):
            failure = Failure(address, FailureKind.FAILED, defect, download.created_at)
            return _Fetched(download, failure)
        return _Fetched(download)

    def _is_good(self, version: Version) -> bool:
        return defect_of(version.address, self._content(version), self._listed) is None

    def _is_wanted(self, address: Address, history: list[Version], good: Version | None) -> bool:
        cutoff = self._cutoff()
        failure = self._failures.get(address.url)
        if failure and failure.outlasts(history):
            answered = self._asset.max_age and failure.kind is FailureKind.GONE
            return not (answered and cutoff and failure.created_at >= cutoff)
        return good is None or (cutoff is not None and not good.served_since(cutoff))

    def _cutoff(self) -> datetime | None:
        expiry = now() - self._asset.max_age if self._asset.max_age else None
        return max(filter(None, [expiry, self._options.refresh_before]), default=None)

    def _content(self, version: Version) -> bytes:
        with self._archive.read() as connection:
            return pages.content(connection, version)

    def _known(self, version: Version) -> Known:
        whole = (each for each in reversed(version.captures) if each.status != pages.NOT_MODIFIED)
        with self._archive.read() as connection:
            headers = pages.headers(connection, next(whole, version.first).id)
        return Known(
            {name.lower(): value for name, value in headers}, partial(self._content, version)
        )

    def _take_unsaved(self) -> tuple[list[Download], list[Failure]]:
        downloads = [each.download for each in self._unsaved if each.download]
        failed = [each.failure for each in self._unsaved if each.failure]
        self._unsaved = []
        self._bytes += sum(len(each.content) for each in downloads)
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
        with self._archive.write() as connection:
            self._saved += pages.append(connection, key, downloads)
            failures.append(connection, failed)
            versions = pages.versions(connection, key, asset.kinds)
            attempt = self._attempt(versions, failures.latest(connection, key))
            details = {
                "pages new": sum(each.is_new for each in self._saved),
                "pages unchanged": sum(not each.is_new for each in self._saved),
                "pages failed": attempt.failed,
                "pages gone": attempt.gone,
                "pages forbidden": attempt.forbidden,
                "bytes": self._bytes,
                "page ids": sorted(history[-1].id for history in versions.values()),
            }
            ledger.record(connection, attempt, self._options.run_id, details)
        last = self._planner.facts.heads[asset.name].get(key)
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
        kinds = Counter(failure.kind for failure in standing)
        problems = [
            f"{each.address.url}: {each.cause}" for each in standing if self._fails(each, versions)
        ]
        gone = sorted(each.address.url for each in standing if each.kind is FailureKind.GONE)
        reason = self._site_down or summarize(problems)
        notes = [
            f"{kinds[kind]} {kind}"
            for kind in (FailureKind.GONE, FailureKind.FORBIDDEN)
            if kinds[kind]
        ]
        attempt = Attempt(
            asset.name,
            self._key,
            Outcome.FAILED if reason else Outcome.DONE,
            output_fingerprint=holding_fingerprint(versions) if versions or not reason else None,
            facet_fingerprint=ledger.fingerprint(gone) if gone else None,
            reason=reason or ", ".join(notes) or None,
            known=len(self._addresses),
            stored=len(versions),
            forbidden=kinds[FailureKind.FORBIDDEN],
            gone=kinds[FailureKind.GONE],
            failed=kinds[FailureKind.FAILED],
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

    def _fails(self, failure: Failure, versions: Versions) -> bool:
        if failure.kind is FailureKind.GONE:
            return not self._asset.gaps_allowed and failure.address.url not in versions
        return failure.kind is FailureKind.FAILED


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


def holding_fingerprint(versions: Versions) -> str:
    """Unchanged by a repeated download, so that one makes nothing stale."""
    return fingerprint(
        [(url, [(each.id, each.first.sha256) for each in found]) for url, found in versions.items()]
    )


def append_unfinished(
    connection: Connection,
    asset: RawAsset,
    key: str,
    downloads: Sequence[Download],
    run_id: str | None = None,
) -> list[Appended]:
    """Store pages of a partition that is left unfinished. The caller holds its lock."""
    appended = pages.append(connection, key, downloads)
    versions = pages.versions(connection, key, asset.kinds)
    last = ledger.head(connection, asset.name, key) or Attempt(asset.name, key, Outcome.PARTIAL)
    attempt = last._replace(
        outcome=Outcome.PARTIAL,
        output_fingerprint=holding_fingerprint(versions),
        stored=len(versions),
        reason=None,
    )
    ledger.record(connection, attempt, run_id, {"page ids": [each.page_id for each in appended]})
    return appended
