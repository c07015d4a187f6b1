"""Later articles that would still tell what a withheld one says, by repeating its title."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from bocajarro_assets.boc.markdown import plain_text
from bocajarro_assets.boc.spanish import only_letters
from bocajarro_assets.privacy.corrections import subject_of
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import cited_by
from bocajarro_assets.store.tables import article


def repeating_titles(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """By id, the title of each that is still shown: its own holds it, or it cites and quotes it."""
    own = connection.execute(select(article.c.id, article.c.title).where(article.c.id.in_(ids)))
    subjects = {row.id: each for row in own if (each := subject_of(row.title))}
    if not subjects:
        return {}
    first = min(subjects)
    citing = {each.source_id for target in subjects for each in cited_by(connection, target)}
    bodies = select(article.c.id, article.c.body).where(article.c.id.in_(citing))
    texts = {row.id: plain_text(row.body or "") for row in connection.execute(bodies)}
    later = select(article.c.id, article.c.title).where(article.c.id > first).order_by(article.c.id)
    hidden = withheld(connection)
    found = {}
    for identifier, title in connection.execute(later):
        letters = only_letters(f"{title} {texts.get(identifier, '')}")
        if identifier not in hidden and any(map(letters.__contains__, subjects.values())):
            found[identifier] = title
    return found
