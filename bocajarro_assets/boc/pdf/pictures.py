"""The pictures on a PDF's pages: the digest that names each one, and its pixels."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_float
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bocajarro_assets.boc.pdf.confinement import confined
from bocajarro_assets.boc.pdf.extraction import PAGES_PER_OPENING, opened, seconds_for
from bocajarro_assets.boc.pdf.readings import Box, Picture
from bocajarro_assets.boc.records import OverLimitError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_STORED_PIXELS = 150_000_000
"""Of the images that make up one picture. An A3 sheet at 600 dpi has 70 million."""
MAX_DRAWN_PIXELS = 18_000_000
"""An A3 sheet at 300 dpi. A larger picture is drawn at a lower resolution."""
MAX_IMAGE_BYTES = 2**30
"""Of a PDF's images, counted each time that they are drawn: a small file may repeat one."""
MAX_DRAWING_SECONDS = 30

Places = Sequence[tuple[int, Box]]


def name_pictures(url: str, content: bytes, places: Places) -> list[Picture]:
    """The picture in each box. Nothing is decoded, so this is about as quick as reading text."""
    task = partial(_name, url, content, places, MAX_IMAGE_BYTES)
    return confined(url, seconds_for(content), task) if places else []


def draw_picture(url: str, content: bytes, picture: Picture, dpi: float) -> "Image":
    """In grey, as the page shows it. `info["dpi"]` has the resolution that it was given."""
    task = partial(_draw, url, content, picture, dpi, MAX_STORED_PIXELS)
    return confined(url, MAX_DRAWING_SECONDS, task)


def _name(url: str, content: bytes, places: Places, most_bytes: int) -> list[Picture]:
    pictures, whole, total = [], "", 0
    for start in range(0, len(places), PAGES_PER_OPENING):
        with opened(url, content) as document:
            for index, box in places[start : start + PAGES_PER_OPENING]:
                digest, before = hashlib.sha256(), total
                with closing(document[index]) as page:
                    for part in _parts(page, box):
                        digest.update(part)
                        if (total := total + len(part)) > most_bytes:
                            limit = f"{most_bytes >> 20:,} MiB"
                            raise OverLimitError(url, f"the PDF draws over {limit} of images")
                if total == before:  # Letters as outlines, or in a font that doesn't name them.
                    whole = whole or hashlib.sha256(content).hexdigest()
                    digest.update(repr((whole, index, _relative(box, (0, 0, 0, 0)))).encode())
                pictures.append(Picture(index, box, digest.hexdigest()))
    return pictures


def _draw(url: str, content: bytes, picture: Picture, dpi: float, most_pixels: int) -> "Image":
    with opened(url, content) as document, closing(document[picture.page]) as page:
        images = _images(page, picture.box)
        pixels = sum(math.prod(image.get_px_size()) for image, _ in images)
        if pixels > most_pixels:
            raise OverLimitError(url, f"it has {pixels:,} pixels, over {most_pixels:,}")
        if images:  # Text that is printed over them is in the article already.
            for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                raw.FPDFPageObj_SetIsActive(text, False)
        page.set_rotation(0)
        width, height = page.get_size()
        left, bottom, right, top = picture.box
        crop = [max(0, side) for side in (left, bottom, width - right, height - top)]
        across, down = width - crop[0] - crop[2], height - crop[1] - crop[3]
        scale = min(dpi / 72, math.sqrt(MAX_DRAWN_PIXELS / max(1, across * down)))
        if min(across, down) * scale < 4:  # It lies off the page.
            crop, scale = [0, 0, 0, 0], 1 / max(width, height)
        with closing(page.render(scale, crop=crop, grayscale=True)) as bitmap:
            image: Image = bitmap.to_pil().copy()
    image.info["dpi"] = (72 * scale, 72 * scale)
    return image


def _parts(page: Any, box: Box) -> Iterator[bytes]:
    """All that decides how a box's images look. A patch drawn over a name makes a new picture."""
    images = _images(page, box)
    for image, bounds in images:
        yield bytes(image.get_data())
        turn = [round(number) for number in image.get_matrix().get()[:4]]
        shown = [_relative(each, box) for each in (bounds, *_clip(image))]
        yield repr((turn, shown, raw.FPDFPage_GetAnnotCount(page))).encode()
    if images:
        for _, bounds in _drawn(page, raw.FPDF_PAGEOBJ_PATH):
            if _overlap(bounds, box):
                yield repr(_relative(bounds, box)).encode()


def _images(page: Any, box: Box) -> list[tuple[Any, Box]]:
    return [each for each in _drawn(page, raw.FPDF_PAGEOBJ_IMAGE) if _overlap(each[1], box)]


def _drawn(page: Any, kind: int) -> Iterator[tuple[Any, Box]]:
    left, bottom, _, _ = page.get_bbox()
    for drawn in page.get_objects([kind]):
        bounds, form = drawn.get_bounds(), drawn.container
        while form:
            bounds, form = form.get_matrix().on_rect(*bounds), form.container
        yield drawn, pdfium.PdfMatrix().translate(-left, -bottom).on_rect(*bounds)


def _clip(image: Any) -> Iterator[tuple[float, ...]]:
    """The corners of the frame that the image is seen through."""
    clip, x, y = raw.FPDFPageObj_GetClipPath(image), c_float(), c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        for step in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, step), x, y)
            yield x.value, y.value


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _relative(numbers: Sequence[float], box: Box) -> list[int]:
    return [round(number - box[place % 2]) for place, number in enumerate(numbers)]
