"""One line that says what became of an act. It never says "in force": an archive can't know."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby

from sqlalchemy import Connection, bindparam, select

from bocajarro_assets.acts.amendments import Amendment, LaterAct, amendments_to
from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.coverage.account import Holdings
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.coverage.progress import year_spans
from bocajarro_assets.store.tables import article
from bocajarro_assets.wording import say

_NAMED = 2
_DAYS = select(article.c.id, article.c.published_on).where(
    article.c.id.in_(bindparam("ids", expanding=True))
)


class Fate(StrEnum):
    """The gravest thing that was found."""

    REPEALED = "repealed"
    PARTLY_REPEALED = "partly_repealed"
    CHANGED = "changed"
    CORRECTED = "corrected"
    POSSIBLY_CHANGED = "possibly_changed"
    NO_CHANGE_FOUND = "no_change_found"


_FATES = {
    Relation.REPEALS: Fate.REPEALED,
    Relation.REPEALS_PART: Fate.PARTLY_REPEALED,
    Relation.MODIFIES: Fate.CHANGED,
    Relation.CORRECTS: Fate.CORRECTED,
}


@dataclass(frozen=True)
class LaterGazette:
    """How much of what was published after the act there was to look in."""

    bulletins_known: int = 0
    bulletins_archived: int = 0
    bulletins_in_part: int = 0
    """Of the others, those of which some article is archived."""
    articles_known: int = 0
    articles_archived: int = 0
    """The others were read by their titles alone."""
    up_to: date | None = None
    """The day of the newest archived bulletin."""
    years_unread: tuple[int, ...] = ()
    """Their bulletins are in none of these counts."""


@dataclass(frozen=True)
class ActStatus:
    state: Fate
    line: str
    """In English, as `show` prints it."""
    by: list[LaterAct]
    looked_in: LaterGazette

    def pieces(self, language: str) -> Iterator[tuple[str, str | None]]:
        """The line, as runs of text, each with the id of the article that it names."""
        if not self.by:
            yield say(language, "no change"), None
        groups = groupby(self.by, lambda each: (each.certain, each.relation))
        for index, ((certain, relation), group) in enumerate(groups):
            acts, doubt = list(group), "" if certain else say(language, "possibly")
            yield f"{'; ' * bool(index)}{doubt}{say(language, f'by {relation}')} ", None
            for place, act in enumerate(acts[:_NAMED]):
                yield ", " * bool(place), None
                named = f"{act.name} ({act.id})" if act.name else act.id
                yield named or say(language, "withheld act"), act.id
            if acts[_NAMED:]:
                yield " " + say(language, "more", len(acts) - _NAMED), None
        yield f"; {_looked_in(self.looked_in, language)}", None


def statuses(connection: Connection, ids: Collection[str]) -> dict[str, ActStatus]:
    days = connection.execute(_DAYS, {"ids": list(ids)}).all()
    amendments, held = amendments_to(connection, ids), holdings(connection)
    return {each: status_from(amendments[each], day, held) for each, day in days}


def status_from(amendments: Sequence[Amendment], day: date, held: Holdings) -> ActStatus:
    """Of an act of that day."""
    by = list(dict.fromkeys(each.by for each in amendments))
    state = Fate.NO_CHANGE_FOUND
    if by:
        state = _FATES[by[0].relation] if by[0].certain else Fate.POSSIBLY_CHANGED
    after = held.between(day + timedelta(days=1))._asdict()
    del after["articles_incomplete"]
    unread = tuple(year for year in held.years_unread if year >= day.year)
    later = LaterGazette(**after, years_unread=unread)
    status = ActStatus(state, "", by, later)
    return replace(status, line="".join(text for text, _ in status.pieces("en")))


def _looked_in(later: LaterGazette, language: str) -> str:
    words = say(language, "nothing later")
    if later.bulletins_known:
        words = say(language, "looked in", later.bulletins_archived, later.bulletins_known)
    if later.bulletins_in_part:
        words += say(language, "and in part", later.bulletins_in_part)
    if later.up_to:
        words += say(language, "up to", later.up_to)
    if (untold := later.articles_known - later.articles_archived) > 0:
        words += say(language, "no text of", untold)
    if later.years_unread:
        words += say(language, "years unread", year_spans(later.years_unread))
    return words
