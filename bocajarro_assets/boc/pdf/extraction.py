"""From a PDF's bytes to its sheets. Only this and `pictures` touch PDFium."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bocajarro_assets.boc.pdf import MAX_PDF_BYTES
from bocajarro_assets.boc.pdf.confinement import confined
from bocajarro_assets.boc.pdf.sheets import LEADER, Line, PrintedRule, PrintedWord, Sheet
from bocajarro_assets.boc.records import ParseError

PAGES_PER_OPENING = 50
"""PDFium keeps every stream it has read, scans included, until the document is closed."""
MAX_PAGES = 20_000
"""A file of a kilobyte can list one page a million times."""
SECONDS_PER_MIB = 30
"""To read a file, counting one MiB more than it has. A real one takes a few seconds for each."""

# PDFium gives a hyphen that ends a line as U+FFFE or U+0002, and no line break after it.
_LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?(?: ?[\ufffe\x02])?")
_SPELLINGS = str.maketrans(
    {"\ufffe": "-", "\x02": "-", "\xad": "-"}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\uffff]")
_NUMBER = re.compile(r"\d{1,6}\s*(?=[^\d\s])")
_WORD = re.compile(r"\S+")
# The gazette's typesetter wrote the space after these letters, which Times kerns, as a mere
# shift. In a tight line the shift is too small for PDFium to take it for a space.
_KERNED_BEFORE_SPACE = re.compile(r"(?<![a-zá-ú])[AÁLPTY](?=[^\s.,;:)\ufffe\x02-])")
_PLAIN_SPACE = 0.42
"""In ems."""
_THICKEST_RULE = 3.5
_MAX_PATHS, _MAX_SEGMENTS = 8000, 2000
"""On a page, and in a path. More make a drawing, and are not searched for rules."""


def read_sheets(url: str, content: bytes, limit: int | None = None) -> list[Sheet]:
    """Of its first pages, or of all. With a limit of 0 it is only opened."""
    if len(content) > MAX_PDF_BYTES:
        most = f"{MAX_PDF_BYTES >> 20} MiB"
        raise ParseError(url, f"the PDF has {len(content):,} bytes, over the limit of {most}")
    if b"%PDF-" not in content[:1024]:
        raise ParseError(url, "not a PDF: " + ("it has no PDF header" if content else "it's empty"))
    # PDFium would rebuild a file that was cut short, and give some pages as if they were all.
    if b"%%EOF" not in content[-4096:]:
        raise ParseError(url, "the PDF is damaged: it is cut short, with no end-of-file mark")
    return confined(url, seconds_for(content), partial(_read_sheets, url, content, limit))


def seconds_for(content: bytes) -> float:
    return SECONDS_PER_MIB * (1 + len(content) / 2**20)


def _read_sheets(url: str, content: bytes, limit: int | None) -> list[Sheet]:
    with opened(url, content) as document:
        indexes = range(len(document))[:limit]
    sheets: list[Sheet] = []
    for start in indexes[::PAGES_PER_OPENING]:
        with opened(url, content) as document:
            for index in indexes[start : start + PAGES_PER_OPENING]:
                try:
                    sheets.append(_read_sheet(document, index))
                except pdfium.PdfiumError as error:
                    cause = f"the PDF is damaged: its page {index + 1} can't be read"
                    raise ParseError(url, cause) from error
    return sheets


@contextmanager
def opened(url: str, content: bytes) -> Iterator[Any]:
    """Only for a task that is `confined`."""
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = "encrypted, and needs a password" if locked else f"damaged: {error}"
        raise ParseError(url, f"the PDF is {cause}") from error
    with document:
        if (count := len(document)) > MAX_PAGES:
            raise ParseError(url, f"the PDF has {count:,} pages, over the limit of {MAX_PAGES:,}")
        yield document


def _read_sheet(document: Any, index: int) -> Sheet:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        left, bottom, right, top = page.get_bbox()
        sheet = Sheet(index, right - left, top - bottom)
        to_sheet = pdfium.PdfMatrix().translate(-left, -bottom)
        count = raw.FPDFPage_CountObjects(page)
        drawn = (raw.FPDFPage_GetObject(page.raw, position) for position in range(count))
        _add_drawings(sheet, drawn, to_sheet)
        sheet.lines = _mended(_Characters(text_page, sheet, left, bottom).lines())
    return sheet


def _add_drawings(sheet: Sheet, objects: Iterator[Any], to_sheet: Any) -> None:
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            sheet.strokes += 1
            if sheet.strokes <= _MAX_PATHS:
                sheet.rules += _rules(drawn, _matrix(drawn, to_sheet))
        elif kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            matrix = _matrix(drawn, to_sheet)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                left, bottom, right, top = matrix.on_rect(0, 0, 1, 1)
                sheet.pictures.append(Line(sheet.index, "", left, right, bottom, top - bottom))
            else:
                count = raw.FPDFFormObj_CountObjects(drawn)
                inner = (raw.FPDFFormObj_GetObject(drawn, position) for position in range(count))
                _add_drawings(sheet, inner, matrix)


def _matrix(drawn: Any, to_sheet: Any) -> Any:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(drawn, own)
    return pdfium.PdfMatrix.from_raw(own).multiply(to_sheet)


def _rules(path: Any, matrix: Any) -> Iterator[PrintedRule]:
    """A rule is a straight stroke or a thin filled shape. A cell's shading is neither."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    count = raw.FPDFPath_CountSegments(path)
    x, y = ctypes.c_float(), ctypes.c_float()
    shapes: list[list[tuple[float, float]]] = []
    for position in range(count if count <= _MAX_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, position)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not shapes or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in shapes:
        for points in pairwise(shape) if stroked.value else [shape]:
            xs, ys = zip(*points, strict=True)
            thickness, length = sorted((max(xs) - min(xs), max(ys) - min(ys)))
            if thickness < _THICKEST_RULE < length:
                yield PrintedRule(min(xs), min(ys), max(xs), max(ys))


def _mended(parts: Iterator[Line]) -> list[Line]:
    """PDFium may end a line at a raised letter, or anywhere in one that is printed sideways."""
    lines: list[Line] = []
    for part in parts:
        line = lines[-1] if lines else None
        if not (line and line.text and part.text and _runs_into(line, part)):
            lines.append(part)
            continue
        words, (first, *rest) = list(line.placed_words), part.placed_words
        space = " " if part.left - line.right > 0.15 * line.size else ""
        if not space:
            last = words.pop()
            first = PrintedWord(last.text + first.text, last.left, first.right)
        if part.size > line.size:  # It was the raised one that came first.
            line.baseline, line.size = part.baseline, part.size
        line.text, line.right = line.text + space + part.text, part.right
        line.words = (*words, first, *rest)
    return lines


def _runs_into(line: Line, part: Line) -> bool:
    size = max(line.size, part.size)
    level = abs(part.baseline - line.baseline) / size
    gap = (part.left - line.right) / size
    raised = level < 0.6 and (gap < 0.15 or min(line.size, part.size) < 0.85 * size)
    return line.turns == part.turns and -0.3 < gap < 0.6 and (level < 0.1 or raised)


class _Face(NamedTuple):
    bold: bool
    italic: bool


class _Place(NamedTuple):
    """A word's place in the page's text, and on the page."""

    start: int
    end: int
    left: float
    right: float


class _Characters:
    """A page's text. It is fetched in one call, and only the ends of words are measured."""

    def __init__(self, text_page: Any, sheet: Sheet, x: float, y: float) -> None:
        self._page = text_page.raw
        self._sheet = sheet
        self._corner = x, y
        self._turns = 0
        self._is_ruled = len(sheet.rules) > 4  # The running head has two.
        self._box = raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font_name = ctypes.create_string_buffer(128)
        count = text_page.count_chars()
        self._text: str = text_page.get_text_range(errors="replace")
        if len(self._text) != count:  # Some were left out, so positions would not match.
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self._text = "".join(chr(code if code < 0x110000 else 0xFFFD) for code in codes)

    def lines(self) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            for words in self._printed_lines(*found.span()):
                if line := self._line(words):
                    yield line

    def _printed_lines(self, start: int, end: int) -> Iterator[list[_Place]]:
        """Now and then PDFium gives two lines as one, above all those of a table's cells."""
        size = self._orient(self._letter_from((start + end) // 2, end))
        baseline = self._origin(start)[1]
        drops = abs(self._origin(end - 1)[1] - baseline) > 0.8 * size
        words: list[_Place] = []
        for found in _WORD.finditer(self._text, start, end):
            first, after = found.span()
            word = _Place(first, after, self._span(first)[0], self._span(after - 1)[1])
            gap = (word.left - words[-1].right) / size if words and size else 0
            if words and (drops or abs(gap) > _PLAIN_SPACE):
                level = self._origin(first)[1]
                if gap < -2 or abs(level - baseline) > (0.8 if abs(gap) < 0.6 else 0.3) * size:
                    yield words
                    words, baseline = [], level
            words.append(word)
        if words:
            yield words

    def _line(self, words: list[_Place]) -> Line | None:
        start, end = words[0].start, words[-1].end
        middle = self._letter_from((start + end) // 2, end)
        size = self._orient(middle)
        left, right = self._span(start)[0], self._span(end - 1)[1]
        line = Line(self._sheet.index, "", left, right, self._origin(start)[1], size)
        if len(_UNREADABLE.findall(self._text, start, end)) > max(3, (end - start) // 4):
            return line  # Its font doesn't say what its glyphs are.
        line.text = self._words(start, end, size)
        line.turns = self._turns
        first, central = self._face(start), self._face(middle)
        line.bold = first.bold and central.bold
        line.italic = central.italic and (first.italic or self._face(end - 1).italic)
        if first.bold and (number := _NUMBER.match(self._text, start, end)):
            line.numbered = self._face(self._letter_from(number.end(), end)).italic
        gaps = (other.left - one.right for one, other in pairwise(words))
        spread = max(gaps, default=0) > _PLAIN_SPACE * size or LEADER.search(line.text)
        if spread or self._is_ruled:
            texts = line.text.split()
            if len(texts) != len(words):
                texts = [self._words(word.start, word.end, size) for word in words]
            placed = zip(texts, words, strict=True)
            line.words = tuple(PrintedWord(text, at.left, at.right) for text, at in placed if text)
        return line if line.text else None

    def _letter_from(self, index: int, end: int) -> int:
        while index < end - 1 and not self._text[index].isalnum():
            index += 1
        return index

    def _words(self, start: int, end: int, size: float) -> str:
        text = _UNREADABLE.sub("", self._with_lost_spaces(start, end, size).translate(_SPELLINGS))
        return unicodedata.normalize("NFC", " ".join(text.split()))

    def _with_lost_spaces(self, start: int, end: int, size: float) -> str:
        pieces, done = [], start
        for found in _KERNED_BEFORE_SPACE.finditer(self._text, start, end):
            gap = self._gap_after(found.start())
            if gap > 0.02 * size and gap - self._tracking(found.start(), start, end) > 0.05 * size:
                pieces.append(self._text[done : found.end()])
                done = found.end()
        return " ".join([*pieces, self._text[done:end]])

    def _tracking(self, index: int, start: int, end: int) -> float:
        """The usual gap between letters near this one."""
        near = range(max(start, index - 8), min(end - 1, index + 9))
        gaps = sorted(self._gap_after(i) for i in near if self._text[i : i + 2].isalnum())
        return gaps[len(gaps) // 2] if gaps else math.inf

    def _gap_after(self, index: int) -> float:
        return self._origin(index + 1)[0] - self._span(index)[1]

    def _orient(self, index: int) -> float:
        """Measure from now on in the direction of this character, and return its size."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        self._turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        size: float = raw.FPDFText_GetFontSize(self._page, index)
        return abs(size) * math.hypot(matrix.c, matrix.d)

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self._corner[0], y - self._corner[1]
        return self._sheet.turned(x, y, self._turns) if self._turns else (x, y)

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._upright(self._x.value, self._y.value)

    def _span(self, index: int) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        if not self._turns:
            return box.left - self._corner[0], box.right - self._corner[0]
        one, other = self._upright(box.left, box.bottom)[0], self._upright(box.right, box.top)[0]
        return (one, other) if one < other else (other, one)

    def _face(self, index: int) -> _Face:
        self._font_name.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._font_name, len(self._font_name), None)
        name = self._font_name.value.lower()
        return _Face(b"bold" in name, b"ital" in name or b"obli" in name)
