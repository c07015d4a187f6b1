"""An act by its name, archived or not, and one provision of an article."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Path, Query

from bocajarro_assets.acts.absent import AbsentAct, absent_act
from bocajarro_assets.acts.dossier import NoProvisionError, ProvisionText, provision_text
from bocajarro_assets.boc.names import ActName, parse_name
from bocajarro_assets.store import lookup
from bocajarro_assets.web.articles import REFERENCES_PER_PAGE, ShownRow, listed
from bocajarro_assets.web.browsing import ArticleItem
from bocajarro_assets.web.visit import PageNumber, RefusalError, Visit


@dataclass(frozen=True)
class NamedAct:
    articles: list[ArticleItem]
    """Those that fit the name."""
    provision: ProvisionText | None = None
    """If the name is of a provision, and one article fits."""
    absent: AbsentAct | None = None
    """If none fits. Its `cited_by` is one page of the whole."""
    cited_by: list[ArticleItem] | None = None
    cited_by_total: int = 0
    page: int = 1


def names_act(text: str) -> bool:
    return isinstance(parse_name(text), ActName)


def act(
    visit: Visit,
    name: Annotated[str, Query(description="Decreto 29/2020, or art. 5 del Decreto 29/2020.")],
    page: PageNumber = 1,
) -> NamedAct:
    """The articles that go by a name. If none does, what the archive says of that act."""
    wanted = parse_name(name)
    if not isinstance(wanted, ActName):
        raise RefusalError(400, "no act named")
    ids = [e for e in lookup.find_acts(visit.connection, wanted) if e not in visit.withheld]
    if ids:
        row = wanted.provision and len(ids) == 1 and lookup.article_row(visit.connection, ids[0])
        part = provision(visit, row, wanted.provision) if row and wanted.provision else None
        return NamedAct(list(listed(visit, ids).values()), part)
    if (absent := absent_act(visit.connection, wanted)) is None:
        raise RefusalError(404, "no act")
    citing = absent.cited_by[(page - 1) * REFERENCES_PER_PAGE : page * REFERENCES_PER_PAGE]
    items = list(listed(visit, citing).values())
    return NamedAct([], None, replace(absent, cited_by=citing), items, len(absent.cited_by), page)


def provision(
    visit: Visit,
    row: ShownRow,
    anchor: Annotated[str, Path(max_length=200, description="articulo-5, anexo-2-base-3.")],
) -> ProvisionText:
    """One part of an article, as published, with the later changes that name it."""
    try:
        return provision_text(visit.connection, row, anchor)
    except NoProvisionError:
        raise RefusalError(404, "no provision") from None
