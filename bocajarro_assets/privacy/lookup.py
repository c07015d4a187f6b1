"""Finding the article that someone names, among those that are shown."""

from sqlalchemy import Connection

from bocajarro_assets.boc.names import BulletinName, parse_name
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.store.lookup import article_row, find_articles
from bocajarro_assets.store.targets import Row

_NAMED = 20


class NoArticleError(BocajarroError):
    pass


def shown_article(connection: Connection, ref: str) -> Row:
    """A withheld article gets the very error that an absent one does."""
    name = parse_name(ref)
    if name is None or isinstance(name, BulletinName):
        raise UsageError(
            f'{ref!r} names no article. Try 2009/037/008, a URL, a CVE or "Decreto 29/2020".'
        )
    hidden = withheld(connection)
    found = [each for each in find_articles(connection, name) if each not in hidden]
    if len(found) > 1:
        some = ", ".join(found[:_NAMED]) + ", …" * bool(found[_NAMED:])
        raise UsageError(f"{ref} fits {len(found)} articles. Choose one: {some}.")
    if found and (row := article_row(connection, found[0])):
        return row
    raise NoArticleError("No such article is in the archive, or it is withheld.")
