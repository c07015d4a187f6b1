"""How often a question in plain words finds its law: `python -m tests.support.questions`.

The questions and their answers are model-written. The ranking was tuned on the "tuning" set alone.
The "held out" set was fixed with it, but before the list of everyday words was written, which may
flatter it. The "later" set was written once the ranking and that list were settled.
"""

import csv
import tempfile
from pathlib import Path

from tests.support.indexing import IndexedTexts, article_row
from tests.support.real_pages import SITE

LAWS = SITE.parents[1] / "laws" / "texts"
QUESTIONS = Path(__file__).parents[1] / "search" / "questions.tsv"
FIRST = 5


def law_ids():
    return {path.stem: f"2020/{n:03d}/001" for n, path in enumerate(sorted(LAWS.glob("*.md")), 1)}


def law_rows():
    for name, identifier in law_ids().items():
        text = (LAWS / f"{name}.md").read_text(encoding="utf-8").replace("*", "")
        title, _, body = text.removeprefix("# ").partition("\n")
        yield article_row(identifier, body, title)


def places(laws, half):
    """For each question, where its law comes among the results and then the closest, or None."""
    ids, found = law_ids(), {}
    with QUESTIONS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["set"] == half:
                answer = laws.search(row["question"], excerpts=False)
                right = {ids[name] for name in row["laws"].split()}
                shown = enumerate(answer.results + answer.closest, 1)
                found[row["question"]] = next((n for n, hit in shown if hit.id in right), None)
    return found


def share_within(found, first=FIRST):
    return sum(bool(place and place <= first) for place in found.values()) / len(found)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, IndexedTexts(Path(home), law_rows()) as laws:
        for half in ("tuning", "held out", "later"):
            found = places(laws, half)
            print(
                f"{half}: {len(found)} questions; first for {share_within(found, 1):.0%}, "
                f"in the first five for {share_within(found):.0%}"
            )
