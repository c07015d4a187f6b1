from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.history.differences import (
    Edit,
    as_text,
    changed_lines,
    changed_passages,
    changed_words,
)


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
        Edit("+", "first"),
        Edit("-", old[50_000]),
        Edit("+", "changed"),
        Edit("+", "last"),
    ]


@settings(derandomize=True, deadline=None, database=None)
@given(*[st.lists(st.sampled_from(["de", "la", "Orden", "2"]), max_size=12)] * 2)
def test_a_passage_gives_back_both_texts(old, new):
    passage = changed_words(" ".join(old), " ".join(new))
    for words, other in ((old, "+"), (new, "-")):
        if old != new:
            assert " ".join(e.text for e in passage if e.sign != other).split() == words


def test_only_the_changed_word_is_marked_in_a_long_paragraph():
    filler = " ".join(f"w{n}" for n in range(70))
    old, new = (["Título", f"{filler} en {n} meses {filler}"] for n in ("dos", "tres"))
    (passage,) = changed_passages(old, new)
    assert "w69 en [-dos-] {+tres+} meses w0" in as_text(passage)
    assert as_text(passage).startswith("… w59") and as_text(passage).endswith("w10 …")
