"""What a page prints around its text: running head, footer, imprint and back cover."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bocajarro_assets.boc.pdf.sheets import Line, Sheet
from bocajarro_assets.boc.records import Heading
from bocajarro_assets.boc.spanish import WEEKDAYS, find_date, fold

_RUNNING_HEAD = re.compile(r"boletin oficial de canarias,? ?n(?:um|\.?[º°o])\.? ?(\d{1,3})\b")
_DATELINE = re.compile(r"ano [ivxl]+ .{10,60} numero (\d{1,3})\b.{0,20}")
_YEAR = re.compile(r"\d{1,2} de \w+ del? \d{4}")
_PAGE_NUMBER = re.compile(r"\b\d{1,3}\.\d{3}\b|\b\d{1,6}\b")
_EXTRAORDINARY = re.compile(r"\bext(?:raordinario)?\b")
_CVE = re.compile(r"boc-a-\d{4}-\d{3}-\d+", re.IGNORECASE)
_FOOTER = re.compile(rf"https?://sede\.gob\S*/boc/?(?!\S)|{_CVE.pattern}$", re.IGNORECASE)
CLOSING_BANNER = "BOLETÍN OFICIAL DE CANARIAS"


@dataclass(slots=True)
class Furniture:
    heading: Heading | None = None
    printed_number: int | None = None
    cve: str | None = None


def strip_furniture(sheet: Sheet) -> Furniture:
    """Take the page's furniture out of the sheet, and return what it says."""
    furniture = Furniture()
    _strip_running_head(sheet, furniture)
    _strip_footer(sheet, furniture)
    _strip_dateline(sheet, furniture)
    if sheet.index == 0:
        _strip_imprint(sheet)
    return furniture


def commonest_heading(pages: Sequence[Furniture]) -> Heading | None:
    """One page's head may be misprinted."""
    counts = Counter(page.heading for page in pages if page.heading)
    return counts.most_common(1)[0][0] if counts else None


def printed_numbers(pages: Sequence[Furniture]) -> list[int | None]:
    """Each page's number. One that prints none gets its own if all the others run in order."""
    firsts = {
        page.printed_number - index for index, page in enumerate(pages) if page.printed_number
    }
    if len(firsts) == 1 and (first := firsts.pop()) > 0:
        return list(range(first, first + len(pages)))
    return [page.printed_number for page in pages]


def drop_back_matter(sheets: list[Sheet]) -> None:
    """Remove the banner that closes a bulletin's text, and the padding and cover after it."""
    sheet = next((sheet for sheet in reversed(sheets) if sheet.lines), None)
    if not sheet:
        return
    banner = min(sheet.lines, key=sheet.altitude)
    if banner.text == CLOSING_BANNER and abs(banner.left + banner.right - sheet.width) < 20:
        sheet.lines.remove(banner)
        sheet.pictures = [picture for picture in sheet.pictures if picture.top > banner.top]
        del sheets[sheet.index + 1 :]


def _strip_running_head(sheet: Sheet, furniture: Furniture) -> None:
    high = [line for line in sheet.lines if sheet.altitude(line) > 0.85]
    for anchor in sorted(high, key=sheet.altitude, reverse=True):
        if not _RUNNING_HEAD.search(fold(anchor.text)):
            continue
        text = _row_text(sheet, anchor)
        rest = _YEAR.sub("", _RUNNING_HEAD.sub("", text))
        if len(rest) > 35:  # A sentence that cites a bulletin.
            continue
        furniture.heading = _heading(text, _RUNNING_HEAD.search(text))
        if number := _PAGE_NUMBER.search(rest):
            furniture.printed_number = int(number[0].replace(".", ""))
        floor = anchor.baseline - anchor.size / 2
        sheet.lines = [
            line for line in sheet.lines if line.turns != anchor.turns or line.baseline < floor
        ]
        return


def _strip_footer(sheet: Sheet, furniture: Furniture) -> None:
    kept = []
    for line in sheet.lines:
        if sheet.altitude(line) > 0.08 or not _FOOTER.match(line.text):
            kept.append(line)
        elif cve := _CVE.search(line.text):
            furniture.cve = cve[0].upper()
    sheet.lines = kept


def _strip_dateline(sheet: Sheet, furniture: Furniture) -> None:
    """Both covers print "Año XX, date, Número 84" under a picture of the gazette's name."""
    for anchor in sheet.lines:
        if not anchor.text.startswith("Año "):
            continue
        text = _row_text(sheet, anchor)
        if heading := _heading(text, _DATELINE.fullmatch(text)):
            furniture.heading = furniture.heading or heading
            sheet.lines = [line for line in sheet.lines if not _same_row(line, anchor)]
            sheet.pictures = [each for each in sheet.pictures if each.baseline > anchor.top + 40]
            return


def _strip_imprint(sheet: Sheet) -> None:
    """The publisher's details fill the foot of the cover, in smaller type than anything else."""
    low = [line for line in sheet.lines if sheet.altitude(line) < 0.25]
    deposit = next((line for line in low if fold(line.text).startswith("deposito legal")), None)
    if deposit:
        imprint = {id(line) for line in low if line.size < deposit.size + 0.5}
        sheet.lines = [line for line in sheet.lines if id(line) not in imprint]


def _same_row(line: Line, anchor: Line) -> bool:
    return line.turns == anchor.turns and abs(line.baseline - anchor.baseline) < anchor.size / 2


def _row_text(sheet: Sheet, anchor: Line) -> str:
    row = sorted((line.left, line.text) for line in sheet.lines if _same_row(line, anchor))
    return fold(" ".join(text for _, text in row))


def _heading(folded: str, number: re.Match[str] | None) -> Heading | None:
    day = find_date(folded)
    if not number or not day:
        return None
    weekday = next((name for name in WEEKDAYS if fold(name) in folded), None)
    return Heading(day.year, int(number[1]), day, weekday, bool(_EXTRAORDINARY.search(folded)))
