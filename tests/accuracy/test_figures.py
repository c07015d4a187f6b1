"""The documented figures are today's, and meet their targets."""

import csv
from datetime import date
from pathlib import Path

import pytest

from bocajarro_assets.boc.acts import read_act
from bocajarro_assets.boc.citations import find_citations
from tests.accuracy import mentions, relations
from tests.support.real_pages import SITE, needs_real_pages

ROOT = Path(__file__).parents[2]
TARGETS = {
    "The BOE's changes found": 0.97,
    "Stated relations right": 0.98,
    "Whole repeals right": 1,
    "Mentions right": 0.98,
    "Labelled mentions found": 0.95,
    "State and European acts not taken for Canarian": 1,
}

pytestmark = needs_real_pages


@pytest.mark.slow
def test_the_figures_are_as_documented():
    figures = relations.measure() | mentions.measure()
    page = (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8")
    for name, share in figures.items():
        assert f"| {name} | {share} |" in page, share.wrong
        assert len(share.right) >= TARGETS.get(name, 0) * (len(share.right) + len(share.wrong))
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for name in ("Stated relations right", "Labelled relations found"):
        assert str(figures[name]) in readme


def test_each_kind_of_title_and_clause_that_was_misread():
    with (SITE.parents[1] / "cases" / "acts.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert cases
    for case in cases:
        own = read_act(case["title"])
        cited = find_citations(case["title"], case["body"].replace("\\n", "\n"), date(2021, 6, 20))
        assert case["right"] in [
            " ".join(str(each) for each in ("is", own.kind, own.number, own.date) if each),
            *(f"{c.relation} {c.act_kind} {c.act_number or c.act_date}" for c in cited),
        ]
