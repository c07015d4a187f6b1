"""Relations read from real laws and decrees, against the BOE's record and against labels."""

import csv
import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from bocajarro_assets.boc.citations import find_citations
from tests.support.real_pages import SITE

LAWS = SITE.parents[1] / "laws"
LABELS = Path(__file__).with_name("relation_labels.tsv")
_GAZETTE_TITLE = re.compile(
    r"^\d+(?: - | |\n+)(.*?)\n\n",
    re.MULTILINE | re.DOTALL,
)


class Share(NamedTuple):
    right: set
    wrong: set

    def __str__(self):
        total = len(self.right) + len(self.wrong)
        return f"{len(self.right)} of {total} ({len(self.right) / total:.1%})"


def is_labelled(path):
    """About two texts in five, drawn by name."""
    return hashlib.sha256(path.name.encode()).digest()[0] % 5 < 2


def title_and_body(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        title, _, body = text.partition("\n")
        return title.removeprefix("# "), body
    title = _GAZETTE_TITLE.search(text)
    return " ".join(title[1].split()), text[title.end() :]


def _stated(path):
    return {
        (path.stem, str(each.relation), f"{each.act_kind} {each.act_number or each.act_date}")
        for each in find_citations(*title_and_body(path), None)
        if each.relation != "cites"
    }


def _rows(path):
    with path.open(encoding="utf-8") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]


def _share(these, among):
    return Share(these & among, these - among)


def measure():
    """Each figure by its name."""
    paths = [*(LAWS / "texts").iterdir(), *(SITE.parent / "wording").iterdir()]
    sample = {path.stem for path in paths if is_labelled(path)}
    stated = set().union(*map(_stated, paths))
    changed = {(text, act) for text, _, act in stated}
    recorded = {
        (Path(name).stem, act.lower().replace("-", " "))
        for name, _, act in _rows(LAWS / "changes.tsv")
    }
    labelled, judged = set(_rows(LABELS)), {each for each in stated if each[0] in sample}
    return {
        "The BOE's changes found": _share(recorded, changed),
        "Labelled relations found": _share(labelled, judged),
        "Stated relations right": _share(judged, labelled),
        "Whole repeals right": _share({each for each in judged if each[1] == "repeals"}, labelled),
    }
