"""Time level: what was there before, and is different now."""

from itertools import pairwise

from bocajarro_assets.boc.addresses import bulletin_key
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
from bocajarro_assets.quality.evidence import (
    MEASURED_FIELDS,
    Clock,
    History,
    YearEvidence,
    subject_of,
)
from bocajarro_assets.store.ledger import fingerprint

HISTORY_CHECKS, YEAR_CHECKS, CLOCK_CHECKS = Checks(), Checks(), Checks()
LONGEST_SILENCE_DAYS = 7
TOLERATED_SHRINKING = 0.02
_SHOWN = 60


@HISTORY_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("Pages are still served", "Las páginas se siguen sirviendo"),
    regla="Ninguna página que se sirvió ha desaparecido ni se ha prohibido al volver a pedirla.",
    says=ONLY_IN_ENGLISH,
)
def still_served(history: History) -> Observations:
    """No page that was once served was gone or forbidden when it was last asked for."""
    for subject, refusal in history.served:
        yield observe(subject, refusal is None, refusal or "")


@YEAR_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("Pages are still allowed", "Las páginas se siguen permitiendo"),
    regla="El último robots.txt permite todas las páginas de boletines y artículos guardadas.",
)
def still_allowed(year: YearEvidence) -> Observations:
    """The newest robots.txt allows every stored page of a bulletin or an article."""
    for address in year.stored:
        yield observe(subject_of(address), year.allows(address)) if year.allows else Skip.NO_ROBOTS


@HISTORY_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("Texts have not changed", "Los textos no han cambiado"),
    regla="Todas las versiones de la página y los PDF de un artículo dan el mismo título, texto y "
    "enlaces a anexos al leerlas con el mismo analizador. Un cambio de marcado no cuenta.",
    version=2,
    says=("“{0}” became “{1}”", "«{0}» pasó a ser «{1}»"),
)
def text_unchanged(history: History) -> Observations:
    """Every version of an article's page and PDFs gives the same title, text and links to annexes
    when one parser reads them all. New markup alone is no change."""
    for subject, texts in history.texts:
        changes = [(old, new) for old, new in pairwise(texts) if old != new]
        for old, new in changes:
            differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
            start = max(0, next(differing, min(len(old), len(new))) - _SHOWN // 3)
            shown = (text[start : start + _SHOWN] for text in (old, new))
            yield observe_change(subject, old, new, *shown, fingerprint(new))
        if not changes:
            yield observe(subject, True) if len(texts) > 1 else Skip.ONE_VERSION


@HISTORY_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("Indexes keep their articles", "Los índices conservan sus artículos"),
    regla="El índice de un boletín sigue incluyendo todos los artículos que incluyó.",
)
def entries_kept(history: History) -> Observations:
    """A bulletin's index still lists every article that it once listed."""
    for subject, listed in history.entries:
        yield Skip.ONE_VERSION if listed is None else observe(subject, listed)


@YEAR_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("Years keep their bulletins", "Los años conservan sus boletines"),
    regla="El índice de un año sigue incluyendo todos los boletines que incluyó.",
)
def bulletins_kept(year: YearEvidence) -> Observations:
    """A year's index still lists every bulletin that it once listed."""
    if year.listed is None:
        return [Skip.ONE_VERSION if year.has_index else Skip.NO_INDEX]
    return [observe(bulletin_key(year.year, number), kept) for number, kept in year.listed.items()]


@HISTORY_CHECKS.add(
    Level.TIME,
    Severity.ERROR,
    title=("A new parser loses nothing", "Un analizador nuevo no pierde nada"),
    regla="De los mismos bytes se sigue obteniendo cada artículo, cada campo y al menos el 98 % "
    "del texto que obtuvo cualquier analizador anterior.",
    says=(
        "{0:,} characters, now {1:,}; lost: {2}",
        "{0} caracteres, ahora {1}; columnas perdidas: {2}",
    ),
)
def parser_loses_nothing(history: History) -> Observations:
    """The same bytes still give every article, every field and at least 98% of the text that any
    earlier parser got from them."""
    for subject, before, now in history.measures:
        fields, characters = now or (0, 0)
        missing = before.fields & ~fields
        lost = [name for bit, name in enumerate(MEASURED_FIELDS) if missing >> bit & 1]
        if lost or characters < before.characters * (1 - TOLERATED_SHRINKING):
            yield observe(subject, False, before.characters, characters, ", ".join(lost) or "–")
        elif history.parser_changed:
            yield observe(subject, True, before.characters, characters, "–")
        else:
            yield Skip.ONE_PARSER


@CLOCK_CHECKS.add(
    Level.TIME,
    Severity.WARNING,
    title=("New bulletins keep coming", "Siguen llegando boletines"),
    regla="En un archivo que sigue el boletín, el último tiene como mucho 7 días.",
    says=("the newest is of {0}", "el último es del {0}"),
)
def bulletins_keep_coming(clock: Clock) -> Observations:
    """In an archive that follows the gazette, the newest bulletin is at most 7 days old."""
    if not clock.follows:
        yield Skip.NOT_FOLLOWING
    elif clock.newest:
        key, day = clock.newest
        yield observe(key, (clock.today - day).days <= LONGEST_SILENCE_DAYS, str(day))
