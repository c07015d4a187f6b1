"""Recomputes the figures in docs/references.md from the model-labelled sample."""

import csv
from pathlib import Path

import pytest

from bocajarro_assets.boc.addresses import bulletin_key
from bocajarro_assets.boc.citations import Form, find_citations
from tests.support.real_pages import needs_real_pages
from tests.support.reference_sample import sample_texts, tokens

LABELS = Path(__file__).with_name("reference_labels.tsv")
DOCS = Path(__file__).parents[2] / "docs" / "references.md"

pytestmark = needs_real_pages


def target(citation):
    if citation.form is Form.ACT:
        return f"{citation.act_kind} {citation.act_number}"
    if citation.year and citation.bulletin:
        return f"bulletin {bulletin_key(citation.year, citation.bulletin)}"
    return f"bulletin {citation.bulletin_date}"


@pytest.fixture(scope="module")
def labelled():
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return {(*row[:4], row[5]): row[4] for row in rows}


@pytest.fixture(scope="module")
def found():
    """Each citation's jurisdiction, by its place, target and relation."""
    result = {}
    for text in sample_texts():
        places = {field: list(tokens(getattr(text, field))) for field in ("title", "body")}
        for each in find_citations(text.title, text.body, text.published_on, text.title_links):
            inside = (name for name, at in places[each.field] if at.end() > each.position)
            key = (text.id, each.field, next(inside, each.position), target(each), each.relation)
            assert key not in result
            result[key] = each.jurisdiction
    return result


def test_precision_and_recall_are_as_documented(labelled, found):
    right = {
        key
        for key, whose in found.items()
        if key in labelled and whose in (labelled[key], "unknown")
    }
    undecided = sum(found[key] == "unknown" for key in right)
    precision, recall = len(right) / len(found), len(right) / len(labelled)
    row = f"| {len(found)} | {len(right)} | {precision:.1%} | {recall:.1%} | {undecided} |"
    assert row in DOCS.read_text(encoding="utf-8"), (found.keys() - right, labelled.keys() - right)
    assert precision >= 0.98
    assert recall >= 0.95


def test_no_state_or_european_act_is_taken_for_a_canarian_one(labelled, found):
    foreign = [key for key, whose in labelled.items() if whose in ("state", "european")]
    assert len(foreign) > 250
    assert [key for key in foreign if found.get(key) == "canarian"] == []
