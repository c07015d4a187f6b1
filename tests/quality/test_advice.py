"""What a failed check says, in words."""

import pytest

from bocajarro_assets.quality.advice import ADVICE, what_to_do
from bocajarro_assets.quality.registry import CHECKS
from bocajarro_assets.store.tables import ledger
from tests.support.archiving import archive_everything, rows


def test_every_check_has_advice():
    assert ADVICE.keys() == CHECKS.keys()


@pytest.mark.parametrize(
    ("subjects", "option"),
    [
        (["2020/001/002", "2020-001", "2019/007/001"], "--bulletin 2020/001,2019/007"),
        (["2019", "2020"], "--year 2019,2020"),
    ],
)
def test_a_remedy_reaches_every_failure(subjects, option):
    remedy = what_to_do(ADVICE["links_served"], "links_served", subjects)
    assert f"`bocajarro sync {option}`" in remedy


@pytest.mark.parametrize("database_url", [None])
def test_a_partitions_summary_names_its_articles_and_the_remedy(archive, gazette, site, cli):
    shown, hidden = gazette.article("2020/001/001"), gazette.article("2020/001/002")
    for each in (shown, hidden):
        gazette.edit(each.id, "Un aÃ±o")
    cli("withhold", hidden.id)
    archive_everything(archive)
    last = rows(archive, ledger, "details", step="bulletin_checks", window_key="2020-001")[-1]
    summary = last.details["check"]["summary"]
    assert summary.startswith("Accented letters are garbled")
    assert f"{shown.id} (“{shown.title[:20]}" in summary and f"; {hidden.id}. " in summary
    assert "bocajarro defects accept no_mojibake" in summary
