"""Field level: first whether each field has a value, then whether the values are sound."""

import re
from collections.abc import Callable

from bocajarro_assets.boc.addresses import FIRST_ELECTRONIC_YEAR
from bocajarro_assets.boc.assembly import TextSource
from bocajarro_assets.boc.records import falls_in
from bocajarro_assets.boc.sections import KNOWN_SECTIONS
from bocajarro_assets.boc.spanish import WEEKDAYS, fold
from bocajarro_assets.quality.contracts import (
    ONLY_IN_ENGLISH,
    Checks,
    Level,
    Observations,
    Severity,
    Skip,
    observe,
)
from bocajarro_assets.quality.evidence import BulletinEvidence, subject_of
from bocajarro_assets.store.targets import Row

CHECKS = Checks()
FIRST_YEAR_WITH_SECTIONS = 1982
_SHOWN = 60
_CONTEXT = 25
# UTF-8 read as Latin-1 or Windows-1252: the Spanish letters, signs and quotation marks.
_MOJIBAKE = re.compile("Ã[¡©\xad³º±¼‘“‰š\x81\x8d]|Â[ºª¿¡«»°·]|â€")
_TAG = re.compile(
    r"</?(?:a|b|i|u|p|div|span|font|em|strong|table|t[rdh]|h[1-6]|[ou]l|li|img|script|style)"
    r"(?:\s[^<>]{0,200})?/?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z](?:acute|tilde|uml)|nbsp|amp|quot|[lg]t|ord[mf]|#\d{2,5});")
_REPLACEMENT = re.compile("\ufffd")


def _coverage(
    bulletin: BulletinEvidence, name: str, expected: Callable[[Row], object] = bool
) -> Observations:
    for row in bulletin.articles:
        value = "" if row[name] is None else str(row[name]).strip()
        if value or expected(row):
            yield observe(row["id"], value, value if len(value) <= _SHOWN else value[:_SHOWN] + "…")
        else:
            yield Skip.LAYOUT


def _free_of(bulletin: BulletinEvidence, *signs: tuple[str, re.Pattern[str]]) -> Observations:
    """Each pattern comes with the characters it can start with, which are far quicker to seek."""
    for row in bulletin.articles:
        text = f"{row['title']}\n{row['issuer_label'] or ''}\n{row['body'] or ''}"
        suspects = (pattern for starts, pattern in signs if any(each in text for each in starts))
        if found := next(filter(None, (pattern.search(text) for pattern in suspects)), None):
            around = text[max(0, found.start() - _CONTEXT) : found.end() + _CONTEXT]
            yield observe(row["id"], False, f"…{' '.join(around.split())}…")
        else:
            yield observe(row["id"], True) if text.strip() else Skip.BLANK


@CHECKS.add(
    Level.FIELD,
    Severity.ERROR,
    title=("Title present", "Título presente"),
    regla="Todo artículo tiene título.",
)
def title_present(bulletin: BulletinEvidence) -> Observations:
    """Every article has a title."""
    return _coverage(bulletin, "title")


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Number present", "Número presente"),
    regla="Todo artículo tiene su número impreso.",
)
def number_present(bulletin: BulletinEvidence) -> Observations:
    """Every article has its printed number."""
    return _coverage(bulletin, "number")


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Section present", "Sección presente"),
    regla="Desde 1982, todo artículo que figura en un índice tiene sección.",
)
def section_present(bulletin: BulletinEvidence) -> Observations:
    """From 1982, every article that an index lists has a section."""
    return _coverage(
        bulletin, "section", lambda row: row["listed"] and row["year"] >= FIRST_YEAR_WITH_SECTIONS
    )


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Issuer present", "Organismo presente"),
    regla="Todo artículo que figura en un índice tiene organismo emisor.",
)
def issuer_present(bulletin: BulletinEvidence) -> Observations:
    """Every article that an index lists has an issuer."""
    return _coverage(bulletin, "issuer_label", lambda row: row["listed"])


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Text present", "Texto presente"),
    regla="Todo artículo cuya página se tiene tiene texto.",
    says=("{0:,} characters", "{0} caracteres"),
)
def body_present(bulletin: BulletinEvidence) -> Observations:
    """Every article whose page is in hand has a text."""
    for row in bulletin.articles:
        size = len((row["body"] or "").strip())
        yield observe(row["id"], size, size) if row["page_id"] else Skip.NO_PAGE


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("CVE present", "CVE presente"),
    regla="Desde 2010, todo artículo que figura en un índice tiene código de verificación (CVE).",
)
def cve_present(bulletin: BulletinEvidence) -> Observations:
    """From 2010, every article that an index lists has a verification code (CVE)."""
    return _coverage(
        bulletin, "cve", lambda row: row["listed"] and row["year"] >= FIRST_ELECTRONIC_YEAR
    )


@CHECKS.add(
    Level.FIELD,
    Severity.ERROR,
    title=("Plausible date", "Fecha verosímil"),
    regla="La fecha de un boletín cae en su año, con una semana de margen, y es la de todos sus "
    "artículos.",
)
def date_plausible(bulletin: BulletinEvidence) -> Observations:
    """A bulletin's date falls in its year, give or take a week, and all its articles bear it."""
    days = {row["published_on"] for row in bulletin.articles}
    if bulletin.heading and bulletin.heading.published_on:
        days.add(bulletin.heading.published_on)
    if days:
        in_year = falls_in(min(days), int(bulletin.key[:4]))
        yield observe(bulletin.key, in_year and len(days) == 1, ", ".join(map(str, sorted(days))))


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Date matches its weekday", "La fecha coincide con el día de la semana"),
    regla="El día de la semana impreso en la cabecera de un boletín es el de su fecha.",
    says=("{0}, printed as “{1}”", "{0}, impreso como «{1}»"),
)
def weekday_matches(bulletin: BulletinEvidence) -> Observations:
    """The weekday printed in a bulletin's heading is that of its date."""
    if heading := bulletin.heading:
        day, printed = heading.published_on, heading.weekday
        if day and printed:
            yield observe(
                bulletin.key, fold(printed) == fold(WEEKDAYS[day.weekday()]), str(day), printed
            )
        else:
            yield Skip.LAYOUT


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Heading without misprints", "Cabecera sin erratas"),
    regla="La cabecera de cada página da el número de su boletín y una fecha real de su año.",
    says=ONLY_IN_ENGLISH,
)
def heading_sound(bulletin: BulletinEvidence) -> Observations:
    """Each page's heading gives its bulletin's number, and a real date of its year."""
    for page in bulletin.pages:
        if page.record:
            misprint = page.record.heading.misprint
            yield observe(subject_of(page.address), not misprint, misprint or "")


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("PDF's contents without misprints", "Sumario del PDF sin erratas"),
    regla="El sumario del PDF de un boletín da la página, el título, la sección y el órgano de "
    "cada artículo.",
    says=ONLY_IN_ENGLISH,
)
def contents_sound(bulletin: BulletinEvidence) -> Observations:
    """The contents of a bulletin's PDF give each article's page, title, section and issuer."""
    for row in bulletin.articles:
        if row["text_source"] == TextSource.BULLETIN_PDF:
            yield observe(row["id"], not row["misprint"], row["misprint"] or "")


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Act dated before its publication", "Acto anterior a su publicación"),
    regla="La fecha de un acto no es posterior a la del boletín que lo publica.",
    says=("dated {0}, published on {1}", "de fecha {0}, publicado el {1}"),
)
def act_precedes_publication(bulletin: BulletinEvidence) -> Observations:
    """An act's date is no later than that of the bulletin that publishes it."""
    for row in bulletin.articles:
        dated, day = row["act_date"], row["published_on"]
        yield observe(row["id"], dated <= day, str(dated), str(day)) if dated else Skip.BLANK


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("No replacement characters", "Sin caracteres de sustitución"),
    regla="Ni el título, ni el organismo, ni el texto contienen U+FFFD, la huella de un byte "
    "ilegible.",
)
def no_replacement_characters(bulletin: BulletinEvidence) -> Observations:
    """Title, issuer and text hold no U+FFFD, the trace of a byte that could not be read."""
    return _free_of(bulletin, ("\ufffd", _REPLACEMENT))


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("No mojibake", "Sin texto mal codificado"),
    regla="Ni el título, ni el organismo, ni el texto contienen UTF-8 leído como Latin-1.",
)
def no_mojibake(bulletin: BulletinEvidence) -> Observations:
    """Title, issuer and text hold no UTF-8 that was read as Latin-1."""
    return _free_of(bulletin, ("ÃÂâ", _MOJIBAKE))


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("No leftover markup", "Sin restos de marcado"),
    regla="Ni el título, ni el organismo, ni el texto contienen etiquetas o entidades HTML.",
)
def no_markup(bulletin: BulletinEvidence) -> Observations:
    """Title, issuer and text hold no HTML tags or entities."""
    return _free_of(bulletin, ("<", _TAG), ("&", _ENTITY))


@CHECKS.add(
    Level.FIELD,
    Severity.WARNING,
    title=("Known section", "Sección conocida"),
    regla="La sección de un artículo es una de las cinco del boletín, o de las dos "
    "que tuvo en sus primeros años.",
)
def section_known(bulletin: BulletinEvidence) -> Observations:
    """An article's section is one of the gazette's five, or of the two it had at first."""
    for row in bulletin.articles:
        section = row["section"]
        yield observe(row["id"], section in KNOWN_SECTIONS, section) if section else Skip.BLANK


@CHECKS.add(
    Level.FIELD,
    Severity.ERROR,
    title=("CVE agrees with its row", "El CVE concuerda con su fila"),
    regla="Un CVE lleva el año, el boletín y el número de su artículo.",
    says=("{0}, for number {1}", "{0}, para el número {1}"),
)
def cve_agrees(bulletin: BulletinEvidence) -> Observations:
    """A CVE bears its article's year, bulletin and number."""
    for row in bulletin.articles:
        if row["cve"] and row["number"] is not None:
            start, _, number = row["cve"].rpartition("-")
            agrees = start == f"BOC-A-{bulletin.key}" and number.lstrip("0") == str(row["number"])
            yield observe(row["id"], agrees, row["cve"], row["number"])
        else:
            yield Skip.BLANK
