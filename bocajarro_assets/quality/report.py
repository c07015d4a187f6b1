"""A report's content: each check's figures and examples, added up over many partitions."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from bocajarro_assets.coverage.sentences import why_no_pdf_helps
from bocajarro_assets.coverage.standing import Standing
from bocajarro_assets.history.differences import ADDED, KEPT, REMOVED, Edit, Passage, as_text
from bocajarro_assets.quality.advice import (
    OF_ANNEXES,
    Advice,
    Remedy,
    advice_for,
    bulletin_of,
    what_to_do,
)
from bocajarro_assets.quality.contracts import (
    Check,
    CheckOutcome,
    CheckRun,
    Level,
    Severity,
    Skip,
)
from bocajarro_assets.quality.registry import CHECKS, finding_rows, result_row
from bocajarro_assets.quality.tables import Defect, LevelTotals
from bocajarro_assets.store.targets import Row

EXAMPLES = 5
# What these saw is in the article's own row, or is an address, so it can't quote a neighbour.
_QUOTE_NO_NEIGHBOUR = (OF_ANNEXES, "articles_consecutive")


@dataclass(slots=True)
class Example:
    check: str
    subject: str
    """An article's id, a bulletin's key, a year or a URL."""
    seen: Sequence[Any]
    """Empty where it could quote a withheld article."""
    crashed: bool = False
    accepted: str | None = None
    """The user's reason."""
    withheld: bool = False
    passed: bool = False
    mendable: bool = False
    title: str | None = None
    opens: str | None = None
    """The nearest article, bulletin or year that the archive has."""
    url: str | None = None
    """On the gazette's site."""
    cause: Standing | None = None
    """Why the page that it lacks is not in hand."""

    @property
    def advice(self) -> Advice:
        return advice_for(self.check, self.crashed, self.seen)

    @property
    def is_error(self) -> bool:
        return self.crashed or CHECKS[self.check].severity is Severity.ERROR

    @property
    def is_of_a_change(self) -> bool:
        """Whether the history of what it opens is where to look."""
        return self.advice.remedy is Remedy.REVIEW and not self.passed and len(self.opens or "") > 4

    @property
    def urgency(self) -> tuple[bool, ...]:
        """Sorts first what someone can act on."""
        return self.withheld, not self.mendable, not self.crashed, not self.is_error

    def describe(self, language: str = "en", mark: Callable[[Passage], str] = as_text) -> str:
        """What was seen. `mark` writes a text with the words that differ, and escapes the rest."""

        def plain(text: str) -> str:
            return mark([Edit(KEPT, text)])

        if not self.seen or self.crashed:
            return plain("".join(self.seen) * (language == "en"))
        if self.advice.remedy is Remedy.READ_SCANS and not self.passed:
            return plain(why_no_pdf_helps(self.mendable, language))
        values = list(self.seen)
        if isinstance(values[-1], list):
            pieces = [Edit(*each) for each in values.pop()]
            values[:2] = (mark([e for e in pieces if e.sign != side]) for side in (ADDED, REMOVED))
        try:
            return plain(CHECKS[self.check].says.say(language)).format(*values).strip()
        except (IndexError, ValueError):  # Stored by another version of the check.
            return plain(" ".join(map(str, values)))


@dataclass
class CheckReport:
    check: Check
    passed: int = 0
    failed: int = 0
    accepted: int = 0
    crashed: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
    failures: list[Example] = field(default_factory=list)
    """All of them. In a finished report, the most urgent come first."""
    shown: int = EXAMPLES
    known: list[Example] = field(default_factory=list)
    """Some accepted failures."""
    passing: list[Example] = field(default_factory=list)

    @property
    def failing(self) -> list[Example]:
        """The examples: in a finished report, only these have their titles and causes."""
        return self.failures[: self.shown]

    @property
    def advice(self) -> Advice:
        return advice_for(self.check.name, bool(self.crashed))

    def what_to_do(self, language: str = "en") -> str:
        named = [each for each in self.failures if not each.withheld] or self.failures
        chosen = [each for each in named if each.mendable] or named
        return what_to_do(self.check.name, ((e.subject, e.advice) for e in chosen), language)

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
    def standing(self) -> list[CheckReport]:
        """The checks that fail, with the most urgent first."""
        failing = (each for each in self.checks if each.failures)
        return sorted(failing, key=lambda each: each.failures[0].urgency)

    @property
    def levels(self) -> dict[Level, LevelTotals]:
        names = LevelTotals._fields
        return {
            level: LevelTotals(*(sum(getattr(each, name) for each in own) for name in names))
            for level in Level
            if (own := [each for each in self.checks if each.check.level is level])
        }


class ReportBuilder:
    """Adds partitions up. Given in key order, they always give the same examples."""

    def __init__(self, checks: Iterable[Check], withheld: Iterable[str], examples: int) -> None:
        self.checks = {check.name: CheckReport(check, shown=examples) for check in checks}
        self.worst: dict[str, str] = {}
        """The worst severity among each bulletin's failures, leaving out accepted ones."""
        self._withheld: set[str] = set()
        self._guarded: set[str | None] = set()
        self._examples = examples
        self.withhold(withheld)

    def withhold(self, identifiers: Iterable[str]) -> None:
        """Guards their bulletins too: a page's defect can quote an article under another name."""
        self._withheld.update(added := set(identifiers))
        self._guarded.update(map(bulletin_of, added))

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
                    report.passing[1:] = [Example(name, example[0], example[1:], passed=True)]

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
        if accepted is None:
            report.failures.append(self._example(report.check, row, None))
        elif len(report.known) < self._examples:
            report.known.append(self._example(report.check, row, accepted))

    def _example(self, check: Check, row: Row, accepted: str | None) -> Example:
        subject, seen = row["subject"], row["seen"]
        guarded = bulletin_of(subject) in self._guarded
        hidden = subject in self._withheld or (guarded and subject.startswith("https://"))
        is_own = check.level is Level.FIELD or check.name in _QUOTE_NO_NEIGHBOUR
        names_one = any(each in self._withheld for each in seen if isinstance(each, str))
        if hidden or names_one or (guarded and (row["crashed"] or not is_own)):
            seen = ()
        return Example(check.name, subject, seen, row["crashed"], accepted, hidden)
