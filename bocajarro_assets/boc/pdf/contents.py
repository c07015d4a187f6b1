"""A bulletin's contents pages, and whether they agree with the headings in its body."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from bocajarro_assets.boc.pdf.hyphens import Vocabulary
from bocajarro_assets.boc.pdf.rubrics import NO_RUBRICS, PrintedArticle, is_section, under_rubrics
from bocajarro_assets.boc.pdf.sheets import Line, Sheet
from bocajarro_assets.boc.records import Entry
from bocajarro_assets.boc.spanish import fold

_REFERENCE = re.compile(r"P[áa]g(?:ina|\.) ?(\d[\w.,]{0,7}\w|\w{0,7}\d)$")
_WORD = re.compile(r"\w+")
_SAME_WORDING = 0.85
"""The contents were typed apart from the body, so a word here and there may differ."""


@dataclass(frozen=True, slots=True)
class Listed:
    entry: Entry
    printed_page: str


def page_references(sheet: Sheet) -> list[Line]:
    """The lines that end in "Página 123" at the right margin, above any article's heading."""
    floor = max((line.baseline for line in sheet.lines if line.numbered), default=0)
    return [
        line
        for line in sheet.lines
        if line.right > 0.85 * sheet.width
        and line.baseline > floor
        and _REFERENCE.search(line.text)
    ]


def take_contents(sheets: Sequence[Sheet]) -> list[Line]:
    """Take the contents out of the first sheets, top to bottom, and leave them the body."""
    taken: list[Line] = []
    for sheet, following in zip(sheets, [*sheets[1:], None], strict=True):
        references = page_references(sheet)
        if not references:
            break
        has_body = any(line.numbered for line in sheet.lines)
        is_last = has_body or not following or not page_references(following)
        floor = min(line.baseline for line in references) - 4 if is_last else 0
        marked = set(map(id, references))
        lines = [line for line in sheet.lines if line.baseline > floor and id(line) not in marked]
        lines += [part for line in references for part in _parted(line) if part.text]
        taken += sorted(lines, key=lambda line: -line.baseline)
        sheet.lines = [line for line in sheet.lines if has_body and line.baseline <= floor]
        sheet.pictures = [each for each in sheet.pictures if has_body and each.top <= floor]
        if is_last:
            break
    return taken


def _parted(line: Line) -> tuple[Line, Line]:
    """A title's last words, if the line holds any, and then its page reference."""
    title, word, number = line.text.rpartition("Pág" if "Pág" in line.text else "Pag")
    reference = replace(line, text=word + number, baseline=line.baseline - 3)
    return replace(line, text=title.strip()), reference


def listed_articles(contents: Sequence[Line], vocabulary: Vocabulary) -> Iterator[Listed]:
    entry = NO_RUBRICS
    rubrics: list[Line] = []
    title: list[str] = []
    masthead = next((place for place, line in enumerate(contents) if is_section(line)), 0)
    for line in contents[masthead:]:
        if reference := _REFERENCE.match(line.text):
            entry = replace(under_rubrics(entry, rubrics, vocabulary), title=vocabulary.join(title))
            yield Listed(entry, reference[1].replace(".", ""))
            rubrics, title = [], []
        elif (line.bold or line.italic) and not title:
            rubrics.append(line)
        else:
            title.append(line.text)


def disagreement(listed: Sequence[Listed], printed: Sequence[PrintedArticle]) -> str | None:
    """Why the contents and the body can't be of the same articles, if they can't.

    A title here and there may be misprinted. More mean that a heading was missed or made up.
    """
    pairs = enumerate(zip(listed, printed, strict=False), 1)
    retitled = [
        f"entry {position} and article {article.entry.number} differ in {difference}"
        for position, (item, article) in pairs
        if (difference := _difference(item, article, "title"))
    ]
    if len(listed) == len(printed):
        return retitled[0] if len(retitled) > max(1, len(listed) // 10) else None
    counts = f"the contents list {len(listed)} articles and the body has {len(printed)}; "
    if retitled:
        return counts + retitled[0]
    if len(listed) > len(printed):
        item = listed[len(printed)]
        return f'{counts}no heading is found for "{item.entry.title}" on page {item.printed_page}'
    return f"{counts}article {printed[len(listed)].entry.number} is not listed"


def misprint(
    item: Listed, article: PrintedArticle, printed_numbers: Sequence[int | None]
) -> str | None:
    """The first thing on which an entry of the contents and its article differ, in words."""
    for name in ("title", "section", "subsection", "issuer"):
        if difference := _difference(item, article, name):
            return difference
    page = printed_numbers[article.page]
    if page and item.printed_page not in (str(page), str(printed_numbers[article.rubric_page])):
        return f"the page: {item.printed_page} in the contents, {page} in the body"
    return None


def _difference(item: Listed, article: PrintedArticle, name: str) -> str | None:
    in_contents, in_body = getattr(item.entry, name), getattr(article.entry, name)
    if _same_wording(in_contents or "", in_body or ""):
        return None
    return f'the {name}: "{in_contents}" in the contents, "{in_body}" in the body'


def _same_wording(one: str, other: str) -> bool:
    words, other_words = _WORD.findall(fold(one)), _WORD.findall(fold(other))
    if "".join(words) == "".join(other_words):
        return True
    return SequenceMatcher(None, words[:200], other_words[:200], False).ratio() >= _SAME_WORDING
