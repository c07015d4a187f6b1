"""The checks that need a whole year: the dataset level, and those of the year's own index."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from bocajarro_assets.boc.addresses import bulletin_key
from bocajarro_assets.quality.contracts import (
    ONLY_IN_ENGLISH,
    Checks,
    Level,
    Observation,
    Observations,
    Severity,
    Skip,
    observe,
)
from bocajarro_assets.quality.evidence import Profile, YearArticle, YearEvidence

CHECKS = Checks()
LAST_YEAR_WITH_TWO_SERIES = 2009
FIRST_YEAR_OF_STEADY_PACE = 1985
FEWEST_BULLETINS = 10
FEWEST_ARTICLES = 100
VOLUME_FACTOR = 2
MOST_MIX_POINTS = 30
_SECOND_SERIES = ((), ("Anuncios",), ("Anuncios", "Administración de Justicia"))


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=("Bulletin numbers have no gaps", "La numeración de boletines no tiene huecos"),
    regla="El índice de un año incluye todos los boletines, desde el 1 hasta el último.",
)
def bulletins_consecutive(year: YearEvidence) -> Observations:
    """A year's index lists every bulletin from 1 to its last."""
    if not year.has_index:
        yield Skip.NO_INDEX
        return
    for number in range(1, max(year.dates, default=0) + 1):
        yield observe(bulletin_key(year.year, number), number in year.dates)


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=("Dates never go back", "Las fechas nunca retroceden"),
    regla="Ningún boletín tiene una fecha anterior a la del que le precede.",
    says=("{1}, after {0}", "{1}, tras {0}"),
)
def dates_in_order(year: YearEvidence) -> Observations:
    """No bulletin is dated earlier than the one before it."""
    dated = sorted((number, day) for number, day in year.dates.items() if day)
    for (_, before), (number, day) in pairwise(dated):
        yield observe(bulletin_key(year.year, number), before <= day, str(before), str(day))


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=(
        "Article numbers have no gaps or repeats",
        "Números de artículo sin huecos ni repetidos",
    ),
    regla="En cada tramo de boletines consecutivos que se tiene, cada número sigue al anterior de "
    "su serie. Hasta 2009 los anuncios pueden formar una segunda serie.",
    says=("number {1} follows {0}", "el número {1} sigue al {0}"),
)
def articles_consecutive(year: YearEvidence) -> Observations:
    """In each run of consecutive bulletins in hand, every number follows the last of its series.
    Up to 2009, announcements may form a second series."""
    numbered = defaultdict(list)
    for article in year.articles:
        if article.bulletin not in year.whole:
            yield Skip.NO_INDEX
        elif article.number is not None:
            numbered[article.bulletin].append(article)
    splits = _SECOND_SERIES if year.year <= LAST_YEAR_WITH_TWO_SERIES else _SECOND_SERIES[:1]
    for _, run in groupby(enumerate(sorted(year.whole)), lambda pair: pair[1] - pair[0]):
        bulletins = [number for _, number in run]
        articles = [article for number in bulletins for article in numbered[number]]
        # No page says how its year was numbered, so the reading with the fewest faults is taken.
        readings = (list(_follow(articles, second, bulletins[0] == 1)) for second in splits)
        yield from min(readings, key=lambda reading: sum(not each.ok for each in reading))


def _follow(
    articles: list[YearArticle], second: Sequence[str], opens_year: bool
) -> Iterator[Observation]:
    last = {False: 0, True: 0} if opens_year else {}
    for article in sorted(articles, key=lambda each: (each.number, each.id)):
        series, number = article.section in second, article.number or 0
        if series in last:
            yield observe(article.id, number == last[series] + 1, last[series], number)
        last[series] = number


@CHECKS.add(
    Level.DATASET,
    Severity.ERROR,
    title=("Every link is accounted for", "Se da cuenta de todos los enlaces"),
    regla="Cada enlace a un boletín o artículo cuya descarga ha terminado lleva a una página "
    "guardada o a un fallo registrado.",
)
def links_accounted(year: YearEvidence) -> Observations:
    """Each link to a bulletin or article whose download is finished leads to a stored page or
    to a recorded failure."""
    for subject, state in year.links:
        yield Skip.PENDING if state == "pending" else observe(subject, state != "lost")


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=("Every linked page was served", "Se sirvieron todas las páginas enlazadas"),
    regla="El sitio ha servido al menos una vez cada boletín y artículo que se le pidió.",
    says=ONLY_IN_ENGLISH,
)
def links_served(year: YearEvidence) -> Observations:
    """The site has served, at least once, each bulletin and article that it was asked for."""
    for subject, state in year.links:
        if state in ("pending", "lost"):
            yield Skip.PENDING
        else:
            yield observe(subject, state == "stored", state)


@CHECKS.add(
    Level.DATASET,
    Severity.ERROR,
    title=("No two articles share a page", "Ningún par de artículos comparte página"),
    regla="Las páginas HTML de dos artículos nunca tienen los mismos bytes.",
    says=("the same bytes as {0}", "los mismos bytes que {0}"),
)
def pages_distinct(year: YearEvidence) -> Observations:
    """The HTML pages of two articles never have the same bytes."""
    first: dict[str, str] = {}
    for article in year.articles:
        if article.sha256 is None:
            yield Skip.NO_PAGE
        elif (twin := first.setdefault(article.sha256, article.id)) == article.id:
            yield observe(article.id, True)
        else:
            yield observe(article.id, False, twin)


def _beside_neighbours(
    year: YearEvidence,
    is_large: Callable[[Profile], bool],
    compare: Callable[[Profile, Profile], Observation],
) -> Observations:
    """One neighbour in line is enough, so that an odd year does not accuse those beside it."""
    if year.profile is None:
        return [Skip.PARTIAL]
    if not is_large(year.profile):
        return [Skip.FEW]
    found = [compare(year.profile, other) for other in year.neighbours if is_large(other)]
    return [max(found, key=lambda each: each.ok) if found else Skip.NO_NEIGHBOUR]


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=("Volume in line with neighbouring years", "Volumen acorde con los años vecinos"),
    regla="Un año de 10 boletines o más tiene entre la mitad y el doble de artículos por boletín "
    "que el anterior o el siguiente; desde 1985, también de boletines, si ambos han terminado.",
    says=(
        "{0:,} articles in {1} bulletins; {4} has {2:,} in {3}",
        "{0} artículos en {1} boletines; {4} tiene {2} en {3}",
    ),
)
def volume_in_line(year: YearEvidence) -> Observations:
    """A year of 10 bulletins or more has between half and twice as many articles to a bulletin as
    the year before or after; from 1985, as many bulletins too, if both years are over."""

    def compare(own: Profile, other: Profile) -> Observation:
        articles, others = own.sections.total(), other.sections.total()
        pairs = [(articles / own.bulletins, others / other.bulletins)]
        if own.closed and other.closed and min(own.year, other.year) >= FIRST_YEAR_OF_STEADY_PACE:
            pairs.append((own.bulletins, other.bulletins))
        alike = all(max(pair) <= VOLUME_FACTOR * min(pair) for pair in pairs)
        seen = articles, own.bulletins, others, other.bulletins, other.year
        return observe(str(own.year), alike, *seen)

    return _beside_neighbours(year, lambda each: each.bulletins >= FEWEST_BULLETINS, compare)


@CHECKS.add(
    Level.DATASET,
    Severity.WARNING,
    title=("Mix in line with neighbouring years", "Composición acorde con los años vecinos"),
    regla="En un año de 100 artículos o más, basta cambiar de sección el 30 % para igualar el "
    "reparto del año anterior o del siguiente.",
    says=("{0}% away from {1}", "a un {0} % de {1}"),
)
def mix_in_line(year: YearEvidence) -> Observations:
    """In a year of 100 articles or more, moving at most 30% of them to another section gives the
    shares of the year before or after."""

    def compare(own: Profile, other: Profile) -> Observation:
        ours, theirs = own.sections, other.sections
        gaps = (ours[name] / ours.total() - theirs[name] / theirs.total() for name in ours | theirs)
        points = round(50 * sum(map(abs, gaps)))
        return observe(str(own.year), points <= MOST_MIX_POINTS, points, other.year)

    return _beside_neighbours(year, lambda each: each.sections.total() >= FEWEST_ARTICLES, compare)


@CHECKS.add(
    Level.RECORD,
    Severity.ERROR,
    title=("Year's index is what its address says", "El índice del año es el que dice ser"),
    regla="La última versión del índice de un año se entiende, y es la de ese año.",
    says=ONLY_IN_ENGLISH,
)
def year_page_identity(year: YearEvidence) -> Observations:
    """The newest version of a year's index is understood, and is that year's."""
    if year.has_index or year.index_defect:
        yield observe(str(year.year), not year.index_defect, year.index_defect)
    else:
        yield Skip.NO_INDEX


@CHECKS.add(
    Level.RECORD,
    Severity.ERROR,
    title=("Every bulletin gave its rows", "Todos los boletines dieron sus filas"),
    regla="Las filas de cada boletín se obtuvieron sin fallos de sus páginas y sus PDF guardados.",
    says=ONLY_IN_ENGLISH,
)
def rows_derived(year: YearEvidence) -> Observations:
    """Each bulletin's rows were derived from its stored pages and PDFs without a failure."""
    return [observe(key, not cause, cause or "") for key, cause in year.derived.items()]
