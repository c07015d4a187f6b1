"""How much the gazette publishes, by month, section and issuer, read from `activity`."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import year_address
from bocajarro_assets.boc.spanish import canary_date
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.engine.partitions import MONTHS, shifted
from bocajarro_assets.errors import UsageError
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.store import ledger, pages
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.pages import in_batches
from bocajarro_assets.store.tables import activity, article
from bocajarro_assets.store.targets import Row

COLUMNS: dict[str, type] = {
    "month": str,
    "section": str,
    "issuer": str,
    "articles": int,
    "month_is_whole": bool,
}
"""Of an export."""
_COUNTS = select(*activity.c["window_key", "section", "issuer", "articles"]).where(
    activity.c.articles > 0
)


@dataclass(frozen=True)
class Month:
    """`articles` is null until the month is counted, which waits for all its bulletins to be
    tried. `articles_12m` is null unless this month and the eleven before it are `whole`."""

    month: str
    articles: int | None
    whole: bool
    articles_12m: int | None
    sections: dict[str, int]


@dataclass(frozen=True)
class Trends:
    """From the first counted month to the last, without withheld articles. Largest first."""

    articles: int
    months: list[Month]
    sections: dict[str, int]
    issuers: dict[str, int]


def trend_rows(connection: Connection, chosen: ArticleFilter) -> list[Row]:
    """The period takes whole months. Only the section and the issuer filter besides."""
    whole = _wholeness(connection)
    return [
        dict(zip(COLUMNS, (*group, count, whole.get(group[0], False)), strict=True))
        for group, count in sorted(_counts(connection, chosen).items())
        if _is_within(group[0], chosen)
    ]


def trends(connection: Connection, chosen: ArticleFilter) -> Trends:
    whole = _wholeness(connection)
    by_month: dict[str, Counter[str]] = defaultdict(Counter)
    sections, issuers = Counter[str](), Counter[str]()
    for (month, section, issuer), count in _counts(connection, chosen).items():
        by_month[month][section] += count
        if _is_within(month, chosen):
            sections[section] += count
            issuers[issuer] += count

    def described(month: str) -> Month:
        twelve = shifted(MONTHS, month, range(-11, 1))
        is_known = all(whole.get(each) for each in twelve)
        return Month(
            month,
            by_month[month].total() if month in whole else None,
            whole.get(month, False),
            sum(by_month[each].total() for each in twelve) if is_known else None,
            dict(sorted(by_month[month].items())),
        )

    counted = [month for month in _counted(connection) if _is_within(month, chosen)]
    months = _months(min(counted), max(counted)) if counted else []
    return Trends(
        sections.total(), list(map(described, months)), *map(_ranked, (sections, issuers))
    )


def _counts(connection: Connection, chosen: ArticleFilter) -> Counter[tuple[str, str, str]]:
    if chosen.subsection:
        raise UsageError(
            f"Trends are counted by section, and {chosen.subsection!r} is a subsection.",
            f"Las tendencias se cuentan por sección, y «{chosen.subsection}» es una subsección.",
        )
    counts = Counter({(m, s, i): count for m, s, i, count in connection.execute(_COUNTS)})
    # A count for one issuer in one month could otherwise confirm what was withheld.
    for ids in in_batches(withheld(connection).ids, len):
        query = select(*article.c["published_on", "section", "issuer"]).where(article.c.id.in_(ids))
        for day, section, issuer in connection.execute(query):
            counts[f"{day:%Y-%m}", section or "", issuer or ""] -= 1
    names = {issuer for _, _, issuer in counts}
    if chosen.issuer:
        names = set(chosen.settled_among(lambda _: names).issuers_among(names))
    return Counter(
        {
            (month, section, issuer): count
            for (month, section, issuer), count in counts.items()
            if count > 0 and issuer in names and chosen.section in (None, section)
        }
    )


def _counted(connection: Connection) -> list[str]:
    heads = ledger.heads(connection, assets=[activity.name])[activity.name]
    return [month for month, last in heads.items() if last.output_fingerprint]


def _wholeness(connection: Connection) -> dict[str, bool]:
    """For each month whose figure is known, whether it is over and has all its bulletins."""
    account, counted = holdings(connection), set(_counted(connection))
    archived: dict[str, list[bool]] = defaultdict(list)
    for each in account.bulletins:
        if each.day:
            archived[f"{each.day:%Y-%m}"].append(each.archived)
    # In its first years the gazette had months with no bulletin, which no partition counts.
    reach = {
        str(year): max([_last_read(connection, year), *(m for m in archived if m[:4] == str(year))])
        for year, standing in account.years.items()
        if standing.held
    }
    return {
        month: all(archived.get(month, ())) and month < reach[month[:4]]
        for month in (_months(min(counted), max(counted)) if counted else ())
        if month[:4] in reach and (month in counted or month not in archived)
    }


def _last_read(connection: Connection, year: int) -> str:
    """The month in which a year's index was last seen: it lists no bulletin after that."""
    return f"{canary_date(pages.versions_of(connection, year_address(year))[-1].last_seen):%Y-%m}"


def _months(first: str, last: str) -> list[str]:
    span = (int(last[:4]) - int(first[:4])) * 12 + int(last[5:]) - int(first[5:])
    return shifted(MONTHS, first, range(span + 1))


def _is_within(month: str, chosen: ArticleFilter) -> bool:
    first, last = chosen.days
    return first.isoformat()[:7] <= month <= last.isoformat()[:7]


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
