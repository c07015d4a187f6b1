"""What stands in an article where its pictures stood: their text, or a mark that it is missing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from bocajarro_assets.boc.pdf.sheets import Line
from bocajarro_assets.boc.scan_marks import END_OF_READING, Pages, reading_mark, unread_mark

Writer = Callable[[Sequence[Line]], list[str]]
"""From lines of text to blocks of Markdown."""


def passages(
    pictures: Sequence[Line], printed_numbers: Sequence[int | None], write: Writer
) -> Iterator[tuple[int, str]]:
    """Each block for a run of pictures, with the index of the page where its passage starts.

    A passage is one page, or as many as a table or a paragraph runs over.
    """
    groups: list[list[Line]] = []
    for picture in pictures:
        if groups and _goes_on(groups[-1][-1], picture, write):
            groups[-1].append(picture)
        else:
            groups.append([picture])
    for group in groups:
        first = group[0].page
        if lines := [line for picture in group for line in picture.read]:
            pages = Pages.at(printed_numbers, first, group[-1].page)
            yield from ((first, each) for each in (reading_mark(pages), *write(lines)))
            yield first, END_OF_READING
        for page, own in groupby(group, lambda picture: picture.page):
            if any(picture.lacks_text for picture in own):
                yield page, unread_mark(Pages.at(printed_numbers, page, page))


def _goes_on(before: Line, picture: Line, write: Writer) -> bool:
    if not (before.read and picture.read):
        return False
    return before.page == picture.page or len(write([before.read[-1], picture.read[0]])) == 1
