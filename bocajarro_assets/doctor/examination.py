"""The whole examination: the machine, then the site, then whether the one can hold the other."""

import platform
from collections.abc import Iterator
from pathlib import Path

from bocajarro_assets import __version__
from bocajarro_assets.doctor.findings import Diagnosis, Health
from bocajarro_assets.doctor.machine import (
    check_database,
    check_disk,
    check_home,
    check_proxy,
    unwritable,
)
from bocajarro_assets.doctor.visit import SiteVisit
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import Settings


class Examination:
    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        """Pages that are not understood are saved in `folder`, laid out as `import` takes them."""
        if folder and (obstacle := unwritable(folder)):
            raise UsageError(f"--save needs a folder. {obstacle}")
        self._settings, self._folder = settings, folder
        self.visit = SiteVisit(settings)
        self.saved: list[Path] = []

    def diagnoses(self) -> Iterator[Diagnosis]:
        settings = self._settings
        if settings.invented and not settings.mirror:
            raise UsageError(f"{settings.home} is the demo's home. Use `bocajarro demo`.")
        yield check_database(settings)
        yield check_home(settings.home)
        yield (proxy := check_proxy(settings))
        if proxy.health is Health.OK:
            yield from self.visit.diagnoses()
        whole = self.visit.estimate
        yield check_disk(settings, whole.disk_gigabytes * 1e9 if whole else None)
        if self._folder:
            self._save(self._folder)

    def _save(self, folder: Path) -> None:
        versions = f"Bocajarro {__version__}, Python {platform.python_version()}"
        for address, cause, content, _ in self.visit.mishaps:
            if content is not None:
                name = address.url.partition("://")[2]
                file = folder / (name + "index.html" if name.endswith("/") else name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
                report = f"{address.url}\n{cause}\n{versions}\n"
                file.with_name(f"{file.name}.error.txt").write_text(report, "utf-8")
                self.saved.append(file)
