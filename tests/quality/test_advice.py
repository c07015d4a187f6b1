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
    remedy = what_to_do("links_served", [(each, ADVICE["links_served"]) for each in subjects])
    assert f"`bocajarro sync {option}`" in remedy


@pytest.mark.parametrize("database_url", [None])
def test_a_partitions_summary_names_its_articles_and_quotes_none(archive, gazette, site):
    garbled = [gazette.article(each) for each in ("2020/001/001", "2020/001/002")]
    for each in garbled:
        gazette.edit(each.id, "Zumaque, un aÃ±o")
    archive_everything(archive)
    last = rows(archive, ledger, "details", step="bulletin_checks", window_key="2020-001")[-1]
    summary = last.details["check"]["summary"]
    assert summary.startswith("Accented letters are garbled")
    assert "Where: 2020/001/001, 2020/001/002. " in summary
    assert "bocajarro defects accept no_mojibake 2020/001/001 " in summary
    kept = str(rows(archive, ledger))
    assert not any(words in kept for words in ("Zumaque", *(each.title[:20] for each in garbled)))
