"""From an article's lines to its Markdown, whole and page by page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from bocajarro_assets.boc.markdown import escape
from bocajarro_assets.boc.pdf.hyphens import Vocabulary, ends_mid_word
from bocajarro_assets.boc.pdf.passages import passages
from bocajarro_assets.boc.pdf.readings import Scan
from bocajarro_assets.boc.pdf.sheets import Line
from bocajarro_assets.boc.pdf.tables.strips import Strip
from bocajarro_assets.boc.pdf.tables.writing import goes_on, with_stray_rows, write_table
from bocajarro_assets.boc.records import Entry, PdfArticle, PdfPage
from bocajarro_assets.boc.scan_marks import with_unread_joined

_LIST_ITEM = re.compile(r"(?:[a-zñ]|\d{1,2}[ºª]?)\) |[a-zñ]\.-? |[-•–] ")
_SENTENCE_END = re.compile(r"[.:;][”\"»)]?$")


def compose(
    entry: Entry | None,
    lines: Sequence[Line],
    first_page: int,
    printed_numbers: Sequence[int | None],
    vocabulary: Vocabulary,
) -> PdfArticle:
    """The article that starts on the page with this index, and whose body is these lines."""
    lines = with_stray_rows(lines)
    blocks: list[str] = []
    shares: dict[int, list[str]] = defaultdict(list)
    scans: dict[int, list[Scan]] = defaultdict(list)

    def write(read: Sequence[Line]) -> list[str]:
        return compose(None, read, read[0].page, printed_numbers, vocabulary).body.split("\n\n")

    for are_pictures, group in groupby(_paragraphs(lines), key=lambda each: each[0].is_picture):
        if are_pictures:
            for page, block in passages([each for [each] in group], printed_numbers, write):
                blocks.append(block)
                shares[page].append(block)
            continue
        for paragraph in group:
            whole, parts = (write_table if paragraph[0].table else _write)(paragraph, vocabulary)
            blocks.append(whole)
            for page, part in parts.items():
                shares[page].append(part)
    scanned = {line.page for line in lines if line.lacks_text}
    for line in lines:
        if line.scan:
            scans[line.page].append(line.scan)
    last_page = lines[-1].page if lines else first_page
    return PdfArticle(
        entry,
        "\n\n".join(with_unread_joined(blocks)),
        tuple(
            PdfPage(
                printed_numbers[page],
                "\n\n".join(shares[page]),
                page in scanned,
                tuple(scans[page]),
            )
            for page in range(first_page, last_page + 1)
        ),
        first_page + 1,
    )


def _write(paragraph: list[Line], vocabulary: Vocabulary) -> tuple[str, dict[int, str]]:
    parts = _parts_by_page(paragraph, vocabulary)
    whole = escape(" ".join(parts.values()))
    return whole, {page: whole if len(parts) == 1 else escape(part) for page, part in parts.items()}


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each picture comes alone, after the paragraph that it interrupts, if any."""
    paragraph: list[Line] = []
    pictures: list[Line] = []
    for line in lines:
        if line.is_picture:
            pictures.append(line)
            continue
        if paragraph and _continues(paragraph, line, interrupted=bool(pictures)):
            paragraph.append(line)
            continue
        if paragraph:
            yield paragraph
        yield from ([picture] for picture in pictures)
        paragraph, pictures = [line], []
    if paragraph:
        yield paragraph
    yield from ([picture] for picture in pictures)


def _continues(paragraph: list[Line], line: Line, interrupted: bool) -> bool:
    before = paragraph[-1]
    if before.table or line.table:
        return not interrupted and goes_on(paragraph[0], before, line)
    if before.turns != line.turns or _is_spread(before) or _is_spread(line):
        return False
    closed = bool(_SENTENCE_END.search(before.text))
    item = bool(_LIST_ITEM.match(line.text))
    mid_sentence = line.text[0].islower() and not item
    broken = ends_mid_word(before.text)
    if line.sits_under(before):
        if broken or (mid_sentence and not closed):
            return True
        indented = line.left > before.left + 3 and not line.flush
        return before.full and not (closed and (indented or (item and not line.flush)))
    if interrupted or not line.turns_over(before):
        # Double spacing, or a picture in the way: only the words can tell.
        return before.full and not closed and (broken or (mid_sentence and line.flush))
    return broken or (before.full and (line.flush or (mid_sentence and not closed)))


def _is_spread(line: Line) -> bool:
    """Its parts stand far apart, as a form's do."""
    if not line.words or not (strip := Strip([line])).gaps:
        return False
    widest = max(right - left for left, right in strip.gaps) / strip.size
    return widest > (12 if strip.is_stretched else 1.6)


def _parts_by_page(paragraph: list[Line], vocabulary: Vocabulary) -> dict[int, str]:
    """A word broken across two pages goes whole to the first."""
    texts: dict[int, list[str]] = {}
    last: list[str] = []
    for line in paragraph:
        text = line.text
        if line.page not in texts and last and ends_mid_word(last[-1]):
            tail, _, text = text.partition(" ")
            last.append(tail)
        if text:
            last = texts.setdefault(line.page, [])
            last.append(text)
    return {page: vocabulary.join(lines) for page, lines in texts.items()}
