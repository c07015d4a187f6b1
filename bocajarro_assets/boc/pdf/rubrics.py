"""An article's numbered heading, and the section, subsection and issuer printed above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bocajarro_assets.boc.pdf.hyphens import Vocabulary
from bocajarro_assets.boc.pdf.sheets import Line
from bocajarro_assets.boc.records import Entry
from bocajarro_assets.boc.sections import section_name

_SECTION = re.compile(r"[IVX]{1,4}(?:\.-? ?| )[A-ZÁÉÍÓÚ]")
_NUMBERED = re.compile(r"(\d+) ?(.*)")
_MAX_RUBRIC_LINES = 16
HANGING_INDENT = 18
"""The least by which a title's later lines stand in from its number."""
NO_RUBRICS = Entry(None, "", None, None, None, None)


@dataclass(frozen=True, slots=True)
class PrintedArticle:
    entry: Entry
    rubric_page: int
    """The index of the page where its rubrics start, which may be before its heading's."""
    page: int
    body: Sequence[Line]


def is_section(line: Line) -> bool:
    return line.bold and bool(_SECTION.match(line.text))


def split_articles(
    lines: Sequence[Line], headings: Sequence[int], vocabulary: Vocabulary
) -> Iterator[PrintedArticle]:
    """The article under each of these positions in `lines`. Rubrics hold until the next ones."""
    ends = [_title_end(lines, heading) for heading in headings]
    starts = [
        _rubrics_start(lines, heading, floor)
        for heading, floor in zip(headings, [0, *ends], strict=False)
    ]
    entry = NO_RUBRICS
    for start, heading, end, stop in zip(
        starts, headings, ends, [*starts[1:], len(lines)], strict=False
    ):
        found = _NUMBERED.match(vocabulary.join(line.text for line in lines[heading:end]))
        assert found, "a numbered line starts with a number"
        entry = under_rubrics(entry, lines[start:heading], vocabulary)
        entry = replace(entry, number=int(found[1]), title=found[2])
        yield PrintedArticle(entry, lines[start].page, lines[heading].page, lines[end:stop])


def under_rubrics(entry: Entry, rubrics: Sequence[Line], vocabulary: Vocabulary) -> Entry:
    """The entry with what these lines change. The issuer comes last, and is not in italics."""
    grouped = _grouped(rubrics)
    for rubric in grouped:
        text = vocabulary.join(line.text for line in rubric)
        if is_section(rubric[0]):
            entry = replace(NO_RUBRICS, section=section_name(text), section_label=text)
        elif rubric[0].italic or rubric is not grouped[-1]:
            entry = replace(entry, subsection=text)
        else:
            entry = replace(entry, issuer=text)
    return entry


def _grouped(lines: Sequence[Line]) -> list[list[Line]]:
    rubrics: list[list[Line]] = []
    for line in lines:
        if rubrics and _same_rubric(rubrics[-1], line):
            rubrics[-1].append(line)
        else:
            rubrics.append([line])
    return rubrics


def _same_rubric(rubric: list[Line], line: Line) -> bool:
    last = rubric[-1]
    if is_section(line) or (last.bold, last.italic) != (line.bold, line.italic):
        return False
    return line.sits_under(last) or (line.turns_over(last) and not is_section(rubric[0]))


def _title_end(lines: Sequence[Line], heading: int) -> int:
    end = heading + 1
    while end < len(lines):
        before, line = lines[end - 1], lines[end]
        if line.numbered or line.is_block:
            break
        hanging = line.left > lines[heading].left + HANGING_INDENT
        runs_on = line.sits_under(before) and (line.italic or hanging)
        if not runs_on and not (line.turns_over(before) and line.italic and not line.flush):
            break
        end += 1
    return end


def _rubrics_start(lines: Sequence[Line], heading: int, floor: int) -> int:
    """Walk up from a heading over its issuer, subsections and section, in that order."""
    start = heading
    floor = max(floor, heading - _MAX_RUBRIC_LINES)
    while start > floor and (lines[start - 1].bold or lines[start - 1].italic):
        start -= 1
    for place in reversed(range(start, heading)):
        if is_section(lines[place]):
            return place
    kept = 0
    for rubric in reversed(_grouped(lines[start:heading])):
        # Anything else in bold or italics is the last of the article before.
        if rubric[-1].text.endswith((".", ":", "”")) if rubric[0].italic else kept:
            break
        kept += len(rubric)
    return heading - kept
