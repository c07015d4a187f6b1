"""A report's content: each check's figures and examples, added up over many partitions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from bocajarro_assets.boc.addresses import bulletin_address, split_bulletin_key, year_address
from bocajarro_assets.quality.advice import bulletin_of
from bocajarro_assets.quality.contracts import Check, CheckOutcome, CheckRun, Level, Severity, Skip
from bocajarro_assets.quality.registry import finding_rows, result_row
from bocajarro_assets.quality.tables import Defect, LevelTotals
from bocajarro_assets.store.targets import Row

EXAMPLES = 5


@dataclass
class Example:
    subject: str
    """An article's id, a bulletin's key, a year or a URL."""
    seen: Sequence[Any]
    crashed: bool = False
    accepted: str | None = None
    """The user's reason."""
    withheld: bool = False
    """What was seen is left out, because the bulletin has a withheld article."""
    url: str | None = None
    """On the gazette's site."""


@dataclass
class CheckReport:
    check: Check
    passed: int = 0
    failed: int = 0
    accepted: int = 0
    crashed: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
    failing: list[Example] = field(default_factory=list)
    known: list[Example] = field(default_factory=list)
    """Accepted failures."""
    passing: list[Example] = field(default_factory=list)

    @property
    def examined(self) -> int:
        return self.passed + self.failed + self.accepted

    @property
    def outcome(self) -> CheckOutcome:
        if self.crashed:
            return CheckOutcome.CRASHED
        if self.failed:
            return CheckOutcome.FAILED
        return CheckOutcome.PASSED if self.examined else CheckOutcome.NOT_APPLICABLE

    @property
    def verdict(self) -> str:
        """The outcome in a word, with a failure named by its severity."""
        words = {CheckOutcome.FAILED: self.check.severity.value, CheckOutcome.NOT_APPLICABLE: "n/a"}
        return words.get(self.outcome, self.outcome.value)

    @property
    def errors(self) -> int:
        return self.crashed + self.failed * (self.check.severity is Severity.ERROR)

    @property
    def warnings(self) -> int:
        return self.failed * (self.check.severity is Severity.WARNING)

    @property
    def reasons(self) -> list[tuple[Skip, int]]:
        """Why it did not apply, the commonest first."""
        found = sorted(self.skipped.items(), key=lambda pair: (-pair[1], pair[0].name))
        return found or [(Skip.NOTHING, 0)] * (self.outcome is CheckOutcome.NOT_APPLICABLE)

    def describe(self, example: Example, language: str = "en") -> str:
        if not example.seen or example.crashed:
            return "".join(example.seen)
        try:
            return self.check.says.say(language).format(*example.seen).strip()
        except (IndexError, ValueError):  # Stored by another version of the check.
            return " ".join(map(str, example.seen))


class MapCell(NamedTuple):
    """One bulletin on the coverage map."""

    key: str
    state: str
    """One of "complete", "warning", "partial", "refused", "error" or "pending"."""
    known: int
    stored: int


class Point(NamedTuple):
    """One day's snapshot."""

    day: date
    known: int
    stored: int
    errors: int
    warnings: int


@dataclass
class Report:
    checks: list[CheckReport]
    years: Sequence[str] = ()
    datasets: Sequence[str] = ()
    """One that was checked, or two that were compared."""
    invented: bool = False
    coverage: Sequence[MapCell] = ()
    progress: Sequence[Point] = ()
    last_download: date | None = None
    unchecked: int = 0
    """Bulletins and years whose checks are out of date, or have not run."""
    withheld: int = 0

    @property
    def errors(self) -> int:
        return sum(each.errors for each in self.checks)

    @property
    def warnings(self) -> int:
        return sum(each.warnings for each in self.checks)

    @property
    def levels(self) -> dict[Level, LevelTotals]:
        names = LevelTotals._fields
        return {
            level: LevelTotals(*(sum(getattr(each, name) for each in own) for name in names))
            for level in Level
            if (own := [each for each in self.checks if each.check.level is level])
        }


class ReportBuilder:
    """Adds partitions up in flat memory. Given in key order, they always give the same examples."""

    def __init__(self, checks: Iterable[Check], withheld: Iterable[str], examples: int) -> None:
        self.checks = {check.name: CheckReport(check) for check in checks}
        self.worst: dict[str, str] = {}
        """The worst severity among each bulletin's failures, leaving out accepted ones."""
        self._guarded: set[str | None] = set()
        self._examples = examples
        self.withhold(withheld)

    def withhold(self, identifiers: Iterable[str]) -> None:
        """Guards whole bulletins: a page's defect can quote an article under another subject."""
        self._guarded.update(map(bulletin_of, identifiers))

    def add_runs(
        self, partition: str, runs: Sequence[CheckRun], accepted: Mapping[Defect, str]
    ) -> None:
        self.add_counts(result_row(partition, runs)["counts"])
        for row in finding_rows(partition, runs):
            self.add_finding(row, accepted.get((row["check_name"], row["subject"], row["digest"])))

    def add_counts(self, counts: Mapping[str, Any]) -> None:
        for name, (_, passed, skipped, example) in counts.items():
            if report := self.checks.get(name):
                report.passed += passed
                for reason, count in skipped.items():
                    report.skipped[Skip[reason]] += count
                if example and self._examples and bulletin_of(example[0]) not in self._guarded:
                    # The first partition's and the last's.
                    report.passing[1:] = [Example(example[0], example[1:])]

    def add_finding(self, row: Row, accepted: str | None) -> None:
        if (report := self.checks.get(row["check_name"])) is None:
            return
        key = bulletin_of(row["subject"])
        if accepted is not None:
            report.accepted += 1
        else:
            report.crashed += row["crashed"]
            report.failed += not row["crashed"]
            if key and self.worst.get(key) != Severity.ERROR:
                self.worst[key] = row["severity"]
        shown = report.failing if accepted is None else report.known
        if len(shown) < self._examples or (row["crashed"] and report.crashed == 1):
            hidden = key in self._guarded
            seen = () if hidden else row["seen"]
            shown.append(Example(row["subject"], seen, row["crashed"], accepted, hidden))


def page_of(subject: str) -> str:
    """The nearest page that a subject alone can name: an article's address is never built."""
    if subject.startswith("https://"):
        return subject
    key = bulletin_of(subject)
    return (bulletin_address(*split_bulletin_key(key)) if key else year_address(int(subject))).url
