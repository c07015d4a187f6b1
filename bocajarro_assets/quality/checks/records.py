"""Record level: whether each row is true to its page."""

from collections import Counter

from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.boc.html.visible import count_entries, visible_text, visible_words
from bocajarro_assets.boc.issuers import spelling_key
from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.records import ArticlePage, BulletinIndex
from bocajarro_assets.quality.contracts import (
    ONLY_IN_ENGLISH,
    Checks,
    Level,
    Observations,
    Severity,
    Skip,
    observe,
    observe_change,
)
from bocajarro_assets.quality.evidence import BulletinEvidence, subject_of

CHECKS = Checks()
_SHOWN_WORDS = 8
_SHOWN_TITLE = 120


@CHECKS.add(
    Level.RECORD,
    Severity.ERROR,
    title=("Page is what its address says", "La página es la que dice su dirección"),
    regla="La última versión de cada página HTML es del tipo y del boletín que dice su dirección.",
    says=ONLY_IN_ENGLISH,
)
def page_identity(bulletin: BulletinEvidence) -> Observations:
    """The newest version of each HTML page is of the kind and bulletin that its address says."""
    for page in bulletin.pages:
        yield observe(subject_of(page.address), page.record, page.defect)


@CHECKS.add(
    Level.RECORD,
    Severity.ERROR,
    title=("Every index entry was parsed", "Se leyeron todas las entradas del índice"),
    regla="Hay una fila por cada entrada del índice, según un recuento que no usa el analizador.",
    says=("{0} entries counted, {1} rows", "{0} entradas contadas, {1} filas"),
)
def entries_parsed(bulletin: BulletinEvidence) -> Observations:
    """There is a row for each entry of an index, by a count that does not use the parser."""
    if bulletin.index is None:
        yield Skip.NO_INDEX
    elif counted := count_entries(bulletin.index.content):
        yield observe(bulletin.key, bulletin.listed >= counted, counted, bulletin.listed)
    else:
        yield Skip.LAYOUT


@CHECKS.add(
    Level.RECORD,
    Severity.WARNING,
    title=("Article agrees with its index entry", "El artículo concuerda con su entrada"),
    regla="La página de un artículo da el número, la fecha, la sección, el CVE y el título de su "
    "entrada en el índice, sin contar mayúsculas, tildes ni puntuación.",
    says=("index: {0}; page: {1}", "índice: {0}; página: {1}"),
)
def agrees_with_index(bulletin: BulletinEvidence) -> Observations:
    """An article's page gives the number, date, section, CVE and title of its index entry,
    leaving aside case, accents and punctuation."""
    for row in bulletin.articles:
        page = bulletin.sources.get(row["id"])
        if page is None or not isinstance(page.record, ArticlePage):
            yield Skip.NO_PAGE
        elif not row["index_page_id"]:
            yield Skip.NO_INDEX
        else:
            names = ("number", "section", "cve", "title")
            pairs = [(row[name], getattr(page.record.entry, name)) for name in names]
            pairs.append((row["published_on"], page.record.heading.published_on))
            differing = [pair for pair in pairs if _differ(*pair)]
            listed, printed = map(str, (differing or pairs)[0])
            shown = listed[:_SHOWN_TITLE], printed[:_SHOWN_TITLE]
            if differing:
                yield observe_change(row["id"], listed, printed, *shown)
            else:
                yield observe(row["id"], True, *shown)


def _differ(listed: object, printed: object) -> bool:
    if not listed or not printed or listed == printed:
        return False
    return spelling_key(str(listed)) != spelling_key(str(printed))


@CHECKS.add(
    Level.RECORD,
    Severity.ERROR,
    title=("Text keeps the page's visible words", "El texto conserva las palabras de la página"),
    regla="Cada palabra que un navegador muestra bajo el título está en el texto guardado, tantas "
    "veces como aparece, según una lectura que no usa el analizador.",
    says=(
        "{0:,} bytes of text, {1} words lost {2}",
        "{0} bytes de texto, {1} palabras perdidas {2}",
    ),
)
def body_keeps_text(bulletin: BulletinEvidence) -> Observations:
    """Each word that a browser shows below the title is in the stored text, as many times, by a
    reading that does not use the parser."""
    for row in bulletin.articles:
        if (page := bulletin.sources.get(row["id"])) is None:
            yield Skip.NO_PAGE
        elif shown := _unspaced(visible_text(page.content)):
            kept, lost = plain_text(row["body"] or ""), Counter[str]()
            # Words are counted only where the body is not simply the whole text.
            if shown not in _unspaced(kept):
                lost = Counter(visible_words(page.content)) - Counter(kept.split())
            some = f"({' '.join(list(lost)[:_SHOWN_WORDS])[:_SHOWN_TITLE]})" if lost else ""
            yield observe(row["id"], not lost, len(shown), lost.total(), some)
        else:
            yield Skip.BLANK


def _unspaced(text: str) -> bytes:
    return text.replace("\xa0", "").encode().translate(None, b" \t\r\n")


@CHECKS.add(
    Level.RECORD,
    Severity.WARNING,
    title=("Annexes in hand", "Anexos disponibles"),
    regla="Lo que el HTML de un artículo omite se ha leído de un PDF, y no es una imagen.",
)
def annexes_in_hand(bulletin: BulletinEvidence) -> Observations:
    """What an article's HTML leaves out has been read from a PDF, and is not a scanned picture."""
    for row in bulletin.articles:
        if not row["body"]:
            yield Skip.NO_PAGE
        elif row["text_missing"] or row["text_source"] == TextSource.HTML_AND_PDF:
            yield observe(row["id"], not row["text_missing"], " ".join(row["missing_pdfs"] or ()))
        else:
            yield Skip.NO_ANNEX


@CHECKS.add(
    Level.RECORD,
    Severity.WARNING,
    title=("PDF-only bulletin read", "Boletín sólo en PDF leído"),
    regla="Un boletín cuyo índice no enumera artículos se ha leído de su PDF.",
    says=("{0} articles from {1}", "{0} artículos de {1}"),
)
def pdf_bulletin_read(bulletin: BulletinEvidence) -> Observations:
    """A bulletin whose index lists no articles has been read from its PDF."""
    index = bulletin.index and bulletin.index.record
    if not isinstance(index, BulletinIndex):
        yield Skip.NO_INDEX
    elif index.entries:
        yield Skip.LAYOUT
    else:
        read = bulletin.from_its_pdf
        yield observe(bulletin.key, read, read, index.pdf.url if index.pdf else "PDF")
