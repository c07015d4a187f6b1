"""An article's scans, each beside the text that a machine read in it."""

import io
import re
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import Path, Response
from markupsafe import Markup
from sqlalchemy import select

from bocajarro_assets.audit.exposure import Exposure, Exposures
from bocajarro_assets.boc.addresses import bulletin_key_of_id, known_address
from bocajarro_assets.boc.records import OverLimitError
from bocajarro_assets.boc.scan_marks import SCAN_MARK, Pages
from bocajarro_assets.scans.reading import picture_of, stored_pdf
from bocajarro_assets.scans.tables import picture
from bocajarro_assets.store.tables import page
from bocajarro_assets.web.articles import ShownRow
from bocajarro_assets.web.visit import Reading, RefusalError, Visit
from bocajarro_assets.wording import say

_DPI = 150
_MARK = re.compile(rf"<p>(?P<mark>{SCAN_MARK.pattern})</p>")
_BARE = Markup('<p class="scan">{}</p>')
_FOLDED = Markup(
    '<details class="scan"><summary>{} <span lang="{}">{}</span></summary><div>{}</div></details>'
)
_IMAGE = Markup('<a href="{0}"><img src="{0}" alt="Imagen de {1}" loading="lazy"></a>')


def with_pictures(visit: Reading, identifier: str, body: Markup, language: str) -> Markup:
    """Each mark in a rendered body opens to show the pictures of the pages that it names."""
    rows = list(_shown(visit, identifier)) if _MARK.search(body) else []

    def images(pages: Pages) -> Iterator[Markup]:
        for row in rows:
            number = row.printed_page if pages.printed else row.pdf_page
            if number and pages.first <= number <= pages.last:
                path = f"/articles/{identifier}/pictures/{row.position}.png"
                yield _IMAGE.format(path, Pages(number, number, pages.printed))

    def folded(found: re.Match[str]) -> str:
        pages = Pages.of_mark(found)
        if pages and (own := Markup().join(images(pages))):
            return _FOLDED.format(found["mark"], language, say(language, "show picture"), own)
        return _BARE.format(found["mark"])

    return Markup(_MARK.sub(folded, body))


def image(visit: Visit, article: ShownRow, position: Annotated[int, Path()]) -> Response:
    """Drawn from the stored PDF, and set upright."""
    from bocajarro_assets.boc.pdf.pictures import draw_picture

    row = next((each for each in _shown(visit, article["id"]) if each.position == position), None)
    if row is None:
        raise RefusalError(404, "no picture")
    try:
        drawn = draw_picture(*stored_pdf(visit.connection, row), picture_of(row), _DPI)
    except OverLimitError:
        raise RefusalError(404, "no picture") from None
    saved = io.BytesIO()
    drawn.rotate(-90 * row.turns, expand=True).save(saved, "PNG", compress_level=3)
    return Response(saved.getvalue(), media_type="image/png")


def _shown(visit: Reading, identifier: str) -> Iterator[Any]:
    """A scan of a whole page may show the article's neighbours, so it goes as its PDF does."""
    key = bulletin_key_of_id(identifier)
    own = picture.c.window_key == key, picture.c.article_id == identifier
    query = select(picture, page.c.url).join(page).where(*own).order_by(picture.c.position)
    exposures = Exposures(visit.library.archive, visit.connection, key)
    for row in visit.connection.execute(query):
        is_whole_page = not any(row.box[:2])
        if not is_whole_page or exposures.of(known_address(row.url)) is Exposure.BYTES:
            yield row
