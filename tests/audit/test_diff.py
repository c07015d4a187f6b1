"""`diff`: a page's versions."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.audit.changes import ChangedLine, changed_lines
from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from tests.support.archiving import archive_everything, settle

ARTICLE = "/boc/2020/001/001.html"


@pytest.fixture
def gazette():
    return Gazette([2020], 1, 2)


def test_text_markup_error_pages_and_removals_are_told_apart(archive, site, gazette, cli):
    archive_everything(archive)
    dropped = gazette.article("2020/001/002")
    for change in (
        lambda: gazette.restyle(ARTICLE),
        lambda: site.fail(ARTICLE, faults.ErrorPage()),
        lambda: gazette.unlist(dropped.id),
        lambda: gazette.edit("2020/001/001", "Párrafo añadido."),
        lambda: gazette.remove(ARTICLE),
        gazette.publish,
    ):
        change()
        settle(archive, refresh=True)
    found = cli("diff", "2020/1/1", "--json").json
    assert [each["change"] for each in found["versions"]] == [
        "first version",
        "new markup, same text",
        "error page",
        "same as before",
        "new text",
    ]
    assert found["versions"][-1]["lines"] == [{"sign": "+", "text": "Párrafo añadido."}]
    assert [(each["cause"], each["back_at"]) for each in found["removals"]] == [("HTTP 404", None)]
    gazette.restore(ARTICLE)
    settle(archive, refresh=True)
    assert "removed from the site (HTTP 404), back at" in cli("diff", "2020/1/1").out

    (line,) = cli("diff", "2020/1", "--json").json["versions"][1]["lines"]
    assert line["sign"] == "-" and dropped.title in line["text"]
    assert "+ https://www.gobiernodecanarias.org/boc/2020/002/" in cli("diff", "2020").out
    assert cli("diff", "2020/9/9").code == 1


@settings(derandomize=True, deadline=None, database=None)
@given(*[st.lists(st.sampled_from("abcde"))] * 2)
def test_the_changes_account_for_every_line(old, new):
    changed = changed_lines(old, new)
    added, removed = (Counter(each.text for each in changed if each.sign == sign) for sign in "+-")
    assert Counter(old) + added == Counter(new) + removed
    assert bool(changed) == (old != new)


def test_a_huge_repetitive_page_gives_only_what_changed():
    old = [f"row {n % 7}" for n in range(100_000)]
    new = ["first", *old[:50_000], "changed", *old[50_001:], "last"]
    assert changed_lines(old, new) == [
        ChangedLine("+", "first"),
        ChangedLine("-", old[50_000]),
        ChangedLine("+", "changed"),
        ChangedLine("+", "last"),
    ]
