"""A correction reprints the title that it corrects, and with it the names in that title."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Connection, Select, and_, false, func, or_, select

from bocajarro_assets.boc.addresses import bulletin_key
from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.boc.spanish import only_letters
from bocajarro_assets.references.tables import reference, resolved_reference
from bocajarro_assets.store.tables import article, bulletin

# A correction rewords how a title starts, and keeps what it is about.
_SUBJECT = re.compile(r"(?i)\b(?:por (?:el|la) que(?: se)?|relativ[oa] al?|sobre) (.{30,})")
_TELLING = 20
"""Letters. A shorter title, such as "Edicto", names nobody."""
_LAST_REMARK = re.compile(r"\([^()]*\)\W*$")
_cited = reference.c
_BY_DATE = and_(
    _cited.bulletin.is_(None),
    bulletin.c.year == _cited.year,
    bulletin.c.published_on == _cited.bulletin_date,
)
_NUMBER = func.coalesce(_cited.bulletin, bulletin.c.number)
_CORRECTIONS = (
    select(_cited.article_id, _cited.year, _NUMBER.label("number"))
    .outerjoin(bulletin, _BY_DATE)
    .where(_cited.relation == Relation.CORRECTS, _cited.year.is_not(None), _NUMBER.is_not(None))
)
"""Each with the bulletin that it cites, by its number or by its date."""


def subject_of(title: str) -> str | None:
    """Its `only_letters`, unless it has too few to tell anything."""
    about = _SUBJECT.search(title)
    letters = only_letters(_LAST_REMARK.sub("", about[1] if about else title))
    return letters if len(letters) >= _TELLING else None


def correcting_query(starts: Collection[str]) -> Select[str]:
    """The keys of the bulletins that correct one whose key starts in one of these ways."""
    numbers = defaultdict(list)
    within: list[ColumnElement[bool]] = []
    for start in starts:
        digits, _, number = start.partition("-")
        if number:
            numbers[int(digits)].append(int(number))
        else:
            first, last = (int(digits.ljust(4, end)) for end in "09")
            within.append(_cited.year.between(first, last))
    for year, own in numbers.items():  # In two terms, so that each can use the index.
        dated = _cited.bulletin.is_(None) & bulletin.c.number.in_(own)
        within += [(_cited.year == year) & each for each in (_cited.bulletin.in_(own), dated)]
    return _CORRECTIONS.with_only_columns(_cited.window_key).where(or_(false(), *within)).distinct()


def corrections_in(connection: Connection, partition: str) -> dict[str, set[str]]:
    """The ids of a bulletin's corrections, by the key of the bulletin that they correct."""
    found = defaultdict(set)
    for row in connection.execute(_CORRECTIONS.where(_cited.window_key == partition)):
        found[bulletin_key(row.year, row.number)].add(row.article_id)
    return found


def about(connection: Connection, corrections: set[str], targets: set[str]) -> Iterator[str]:
    """Those of the corrections that resolve to one of the targets, or repeat its title."""
    view = resolved_reference.c
    stated = select(view.article_id, view.target_article_id, view.relation)
    for source, target, relation in connection.execute(
        stated.where(view.article_id.in_(corrections))
    ):
        if target in targets and relation == Relation.CORRECTS:
            yield source
    query = select(article.c.id, article.c.title).where(article.c.id.in_(corrections | targets))
    titles = {row.id: row.title for row in connection.execute(query)}
    subjects = list(filter(None, (subject_of(titles[each]) for each in targets & titles.keys())))
    for each in corrections & titles.keys():
        if any(subject in only_letters(titles[each]) for subject in subjects):
            yield each
