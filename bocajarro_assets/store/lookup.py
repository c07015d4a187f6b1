"""Finding the article or bulletin that someone names."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bocajarro_assets.boc.addresses import article_id, bulletin_id, bulletin_key
from bocajarro_assets.boc.citations.keywords import best_described
from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, Name, NumberName
from bocajarro_assets.store.tables import article, bulletin
from bocajarro_assets.store.targets import Row


def bulletin_key_of(name: BulletinName | ArticleName | NumberName) -> str:
    return bulletin_key(name.year, name.number if isinstance(name, BulletinName) else name.bulletin)


def match_articles(name: ArticleName | NumberName, rows: Sequence[Row]) -> list[str]:
    """Among one bulletin's rows. An address ends in a position or a number, so both are tried."""
    if isinstance(name, NumberName):
        tests: list[tuple[str, object]] = [("number", name.number)]
    else:
        tests = [("id", article_id(name.year, name.bulletin, name.item))]
        if name.item.isdigit():
            tests += [("number", int(name.item)), ("position", int(name.item))]
    matches = ([row["id"] for row in rows if row[column] == value] for column, value in tests)
    return next(filter(None, matches), [])


def find_articles(connection: Connection, name: Name) -> list[str]:
    """The ids of the articles that go by this name. More than one means that it is ambiguous."""
    if isinstance(name, BulletinName):
        return []
    if isinstance(name, ActName):
        return find_acts(connection, name)
    query = select(article.c.id, article.c.number, article.c.position).order_by(article.c.id)
    rows = connection.execute(query.where(article.c.window_key == bulletin_key_of(name)))
    return match_articles(name, [row._asdict() for row in rows])


def article_row(connection: Connection, identifier: str) -> Row | None:
    row = connection.execute(select(article).where(article.c.id == identifier)).first()
    return row._asdict() if row else None


def bulletin_row(connection: Connection, year: int, number: int) -> Row | None:
    query = select(bulletin).where(bulletin.c.year == year, bulletin.c.number == number)
    row = connection.execute(query).first()
    return row._asdict() if row else None


def bulletin_articles(connection: Connection, key: str) -> list[Row]:
    """In printed order, without their bodies."""
    columns = [column for column in article.c if column is not article.c.body]
    query = select(*columns).where(article.c.window_key == key)
    return in_printed_order([row._asdict() for row in connection.execute(query)])


def in_printed_order(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row["position"] is None, row["position"], row["id"]))


def find_acts(connection: Connection, name: ActName) -> list[str]:
    """The ids of the articles that are this act, oldest first. A date, if given, must agree.

    Among those of one number or day, the name's bulletin, issuer and subject choose.
    """
    own = article.c
    query = select(own.id, own.title, own.issuer, own.issuer_label).where(own.kind == name.kind)
    if name.number is None:
        query = query.where(own.act_date == name.date)
    else:
        query = query.where(own.act_number == name.number)
        if name.date:
            query = query.where((own.act_date == name.date) | own.act_date.is_(None))
    found = {
        row.id: " ".join(filter(None, row[1:]))
        for row in connection.execute(query.order_by(own.id))
    }
    fitting = found
    if name.bulletin:
        start = f"{bulletin_id(name.bulletin.year, name.bulletin.number)}/"
        fitting = {each: words for each, words in found.items() if each.startswith(start)}
    return best_described(name.rest, fitting) or (list(found) if name.number else [])
