"""Checking a bulletin, and what any step that checks gives back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, select

from bocajarro_assets.pipeline.contracts import CheckResult, Counts, Derivation, Source
from bocajarro_assets.quality.contracts import CheckRun, Severity
from bocajarro_assets.quality.evidence import History, Measure
from bocajarro_assets.quality.gathering import bulletin_evidence, bulletin_history
from bocajarro_assets.quality.registry import run_checks
from bocajarro_assets.quality.results import finding_rows, result_row
from bocajarro_assets.store.checks import accepted_in
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.pages import digests
from bocajarro_assets.store.tables import article, ledger
from bocajarro_assets.store.targets import Row

_BASELINE = "most that any parser has read"
_ARTICLES = select(article).where(article.c.window_key == bindparam("window"))
_EARLIER = (
    select(ledger.c.details)
    .where(ledger.c.window_key == bindparam("window"), ledger.c.step == "bulletin_checks")
    .order_by(ledger.c.id.desc())
)


def bulletin_checks(source: Source) -> Derivation:
    connection, key, versions = source.connection, source.window, source.shelf.versions
    found = connection.execute(_ARTICLES, {"window": key})
    rows = sorted((row._asdict() for row in found), key=lambda row: row["id"])
    history = bulletin_history(connection, key, versions, rows)
    baseline = _measure_against_baseline(source, rows, history)
    runs = run_checks(bulletin_evidence(connection, key, versions, rows), history)
    return checked(source, runs, {_BASELINE: baseline})


def checked(source: Source, runs: Sequence[CheckRun], details: Mapping[str, Any]) -> Derivation:
    """A failed check is a result like any other: the window itself is done."""
    result, findings = result_row(source.window, runs), finding_rows(source.window, runs)
    accepted = accepted_in(source.connection, source.window) if findings else {}
    standing = [
        row
        for row in findings
        if (row["check_name"], row["subject"], row["digest"]) not in accepted
    ]
    errors = sum(row["severity"] == Severity.ERROR for row in standing)
    by_check = Counter(row["check_name"] + " crashed" * row["crashed"] for row in standing)
    summary = ", ".join(f"{name}: {count}" for name, count in by_check.items())
    totals = {
        "errors": errors,
        "warnings": len(standing) - errors,
        "accepted": len(findings) - len(standing),
    }
    return Derivation(
        [[result], findings],
        counts=Counts(sum(run.passed + len(run.failures) for run in runs)),
        details={**totals, **details},
        check=CheckResult(not standing, bool(errors), summary or "no failure"),
    )


def _measure_against_baseline(source: Source, rows: list[Row], history: History) -> dict[str, Any]:
    """Fills in the history's measures, and returns the new baseline.

    It lives in the ledger, which outlasts re-deriving and `wipe`, and only grows while the bytes
    are the same: a loss stays a finding until a parser gets it back.
    """
    held = fingerprint(digests(source.shelf.versions))
    derived = source.facts.heads["articles"].get(source.window)
    parser = derived.code_version if derived else ""
    details = source.connection.scalars(_EARLIER, {"window": source.window})
    baselines = [each[_BASELINE] for each in details if _BASELINE in each]
    earlier = next((each for each in baselines if each["bytes"] == held), None)
    now = {row["id"]: Measure.of(row) for row in rows}
    best = dict(now)
    for name, measure in earlier["articles"].items() if earlier else ():
        before, own = Measure(*measure), now.get(name, Measure(0, 0))
        best[name] = Measure(before.fields | own.fields, max(before.characters, own.characters))
    first_parser = earlier["parser"] if earlier else parser
    history.measures = [(name, best[name], now.get(name)) for name in sorted(best)]
    history.parser_changed = first_parser != parser
    return {"bytes": held, "parser": first_parser, "articles": best}
