"""Just enough typesetting for invented PDFs: justified, hyphenated Times that flows in columns."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence

ROMAN, BOLD, ITALIC = "Times-Roman", "Times-Bold", "Times-Italic"
_TOP, _BOTTOM = 742.0, 80.0
_HANGING_INDENT = 32.0
_SYLLABLE = re.compile(r"(?<=[a-z][aeiu])(?=[bcdfglmnprstv][aeiou][a-záéíóúñ])")

# Thousandths of the font's size, from " " to "~". The PDF declares them for all three fonts.
_ASCII_WIDTHS = (
    250, 333, 408, 500, 500, 833, 778, 180, 333, 333, 500, 564, 250, 333, 250, 278,
    500, 500, 500, 500, 500, 500, 500, 500, 500, 500, 278, 278, 564, 564, 564, 444,
    921, 722, 667, 667, 722, 611, 556, 722, 722, 333, 389, 722, 611, 889, 722, 722,
    556, 722, 667, 556, 611, 722, 722, 944, 722, 722, 611, 333, 278, 333, 469, 500,
    333, 444, 500, 444, 500, 444, 333, 500, 500, 278, 278, 500, 278, 778, 500, 500,
    500, 500, 333, 389, 278, 500, 500, 722, 500, 500, 444, 480, 200, 480, 541,
)  # fmt: skip


def _glyph_width(code: int) -> int:
    letter = unicodedata.normalize("NFD", bytes([code]).decode("cp1252", "replace"))[0]
    return _ASCII_WIDTHS[ord(letter) - 32] if " " <= letter <= "~" else 500


_WIDTHS = [_glyph_width(code) for code in range(256)]


def text_width(text: str, size: float) -> float:
    return sum(map(_WIDTHS.__getitem__, text.encode("cp1252"))) * size / 1000


class Canvas:
    """The drawing operators of one A4 page."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self.last_operators: list[str] = []

    @classmethod
    def scanned(cls) -> "Canvas":
        page = cls()
        page.picture(70, 90, 455, 640)
        return page

    def picture(self, x: float, y: float, width: float, height: float) -> None:
        self.operators.append(f"q {width} 0 0 {height} {x} {y} cm /Scan Do Q")

    def write(
        self, x: float, y: float, text: str, size: float, font: str = ROMAN, fit: float = 0
    ) -> None:
        """`fit` is a width to fill: by wider spaces, or by narrower letters if it is too small."""
        slack = fit - text_width(text, size) if fit else 0
        spacing = slack / text.count(" ") if slack > 0 and " " in text else 0
        scale = 100 * fit / (fit - slack) if slack < 0 else 100
        self.operators.append(
            f"BT /{font} {size} Tf {spacing:.3f} Tw {scale:.2f} Tz {x:.2f} {y:.2f} Td"
            f" <{text.encode('cp1252').hex()}> Tj ET"
        )

    def write_to(self, right: float, y: float, text: str, size: float) -> None:
        self.write(right - text_width(text, size), y, text, size)

    def write_last(self, x: float, y: float, text: str, size: float) -> None:
        """Write after everything else, as the gazette does with the contents' page numbers."""
        self.write(x, y, text, size)
        self.last_operators.append(self.operators.pop())


class Flow:
    """Text that fills each column in turn, and adds pages as it needs them."""

    def __init__(
        self,
        columns: Sequence[tuple[float, float]],
        size: float,
        leading: float,
        first_top: float = _TOP,
    ) -> None:
        self.pages = [Canvas()]
        self.baseline = first_top + 2 * leading
        self._columns = columns
        self._column = 0
        self._size = size
        self._leading = leading

    def keep_together(self, lines: int) -> None:
        if self.baseline - lines * self._leading < _BOTTOM:
            self._next_column()
            self.baseline += 2 * self._leading

    def paragraph(
        self, text: str, indent: float = 0, font: str = ROMAN, justified: bool = True
    ) -> None:
        self.baseline -= self._leading
        self._set(text, indent, 0, font, justified)

    def numbered(self, number: str, title: str) -> int:
        """Set an article's heading, and return the index of the page that it starts on."""
        self.keep_together(3)
        self.baseline -= self._leading
        start = len(self.pages) - 1
        left = self._columns[self._column][0]
        self.pages[-1].write(left, self.baseline - self._leading, number, self._size, BOLD)
        self._set(title, _HANGING_INDENT, _HANGING_INDENT, ITALIC, justified=True)
        return start

    def _set(self, text: str, first: float, rest: float, font: str, justified: bool) -> None:
        width = self._columns[0][1] - self._columns[0][0]
        lines = list(_wrap(text, self._size, width - first, width - rest, justified))
        for index, line in enumerate(lines):
            self.baseline -= self._leading
            if self.baseline < _BOTTOM:
                self._next_column()
            indent = rest if index else first
            room = width - indent
            fill = (justified and index < len(lines) - 1) or text_width(line, self._size) > room
            left = self._columns[self._column][0] + indent
            self.pages[-1].write(left, self.baseline, line, self._size, font, room if fill else 0)

    def _next_column(self) -> None:
        self._column = (self._column + 1) % len(self._columns)
        self.baseline = _TOP
        if self._column == 0:
            self.pages.append(Canvas())


def _wrap(text: str, size: float, room: float, later_room: float, hyphens: bool) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and text_width(f"{line} {word}", size) > room:
            cuts = _SYLLABLE.finditer(word) if hyphens and word.isalpha() else ()
            heads = [word[: cut.start()] for cut in cuts]
            fitting = [head for head in heads if text_width(f"{line} {head}-", size) <= room]
            if fitting:
                line, word = f"{line} {fitting[-1]}-", word.removeprefix(fitting[-1])
            # A line too sparse to justify gets the next word squeezed into it.
            if room - text_width(line, size) <= 10 * size * line.count(" "):
                yield line
                line, room = "", later_room
        line = f"{line} {word}" if line else word
    if line:
        yield line


def pdf_bytes(pages: Sequence[Canvas]) -> bytes:
    widths = " ".join(map(str, _WIDTHS[32:]))
    fonts = " ".join(
        f"/{font} <</Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding"
        " /FirstChar 32 /LastChar 255 /Widths 4 0 R>>"
        for font in (ROMAN, BOLD, ITALIC)
    )
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    image = "/Subtype /Image /Width 8 /Height 8 /ColorSpace /DeviceGray /BitsPerComponent 1"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842]>>".encode(),
        f"<</Font <<{fonts}>> /XObject <</Scan 5 0 R>>>>".encode(),
        f"[{widths}]".encode(),
        _stream(b"\x55\xff" * 4, image),
    ]
    for page in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type /Page /Parent 2 0 R /Resources 3 0 R {contents}>>".encode())
        objects.append(_stream("\n".join(page.operators + page.last_operators).encode()))
    file = bytearray(b"%PDF-1.4\n")
    table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    rows = []
    for number, body in enumerate(objects, 1):
        rows.append(b"%010d 00000 n \n" % len(file))
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d /Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(file) + table + b"".join(rows) + trailer % (len(objects) + 1, len(file))


def _stream(data: bytes, keys: str = "") -> bytes:
    packed = zlib.compress(data)
    head = f"<<{keys} /Filter /FlateDecode /Length {len(packed)}>>".encode()
    return head + b"\nstream\n" + packed + b"\nendstream"
