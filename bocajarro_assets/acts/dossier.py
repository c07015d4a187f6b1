"""What is known of an article as an act, and each of its provisions by itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from bocajarro_assets.acts.amendments import Amendment, amendments_to
from bocajarro_assets.acts.chain import Step, chain_of
from bocajarro_assets.acts.status import ActStatus, status_from
from bocajarro_assets.boc.citations.citing import citation_text
from bocajarro_assets.boc.provisions import Provision, find_provisions, split_provisions
from bocajarro_assets.boc.provisions.anchors import named_anchors
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.errors import BocajarroError
from bocajarro_assets.store.targets import Row


class NoProvisionError(BocajarroError):
    pass


@dataclass(frozen=True)
class Dossier:
    citation: str
    status: ActStatus
    provisions: list[Provision]
    """The table of contents. `start` and `end` are offsets in the body."""
    amendments: list[Amendment]
    chain: list[Step]


@dataclass(frozen=True)
class ProvisionText:
    """As published, with no later change applied."""

    article_id: str
    citation: str
    status: ActStatus
    """The whole article's."""
    anchor: str
    label: str
    heading: str | None
    amendments: list[Amendment]
    """Those that name it, a part of it or what holds it, and those that name no provision."""
    text: str


def dossier(connection: Connection, row: Row) -> Dossier:
    provisions = split_provisions(row["body"] or "")
    status, amendments = _later(connection, row, provisions)
    return Dossier(
        citation_of(row), status, provisions, amendments, chain_of(connection, row["id"])
    )


def provision_text(connection: Connection, row: Row, anchor: str) -> ProvisionText:
    """By its anchor, or as "art. 5". Raises `NoProvisionError` unless exactly one fits."""
    provisions = split_provisions(row["body"] or "")
    if re.search("[ .A-Z]", anchor) and len(named := named_anchors(anchor)) == 1:
        (anchor,) = named
    found = find_provisions(provisions, anchor)
    if len(found) != 1:
        raise NoProvisionError(_why_not(row, anchor, found, provisions))
    (own,) = found
    related = {each.anchor for each in provisions if each.start < own.end and own.start < each.end}
    status, amendments = _later(connection, row, provisions)
    return ProvisionText(
        row["id"],
        citation_of(row),
        status,
        own.anchor,
        own.label,
        own.heading,
        [each for each in amendments if related.intersection(each.provisions or related)],
        row["body"][own.start : own.end],
    )


def citation_of(row: Row) -> str:
    return citation_text(row["title"], row["bulletin"], row["published_on"])


def _later(
    connection: Connection, row: Row, provisions: Sequence[Provision]
) -> tuple[ActStatus, list[Amendment]]:
    """The amendments come with the article's own anchors, wherever it has the provision."""

    def own(anchor: str) -> str:
        found = find_provisions(provisions, anchor)
        return found[0].anchor if len(found) == 1 else anchor

    amendments = amendments_to(connection, [row["id"]])[row["id"]]
    return status_from(amendments, row["published_on"], holdings(connection)), [
        replace(each, provisions=tuple(map(own, each.provisions))) for each in amendments
    ]


def _why_not(
    row: Row, anchor: str, found: Sequence[Provision], provisions: Sequence[Provision]
) -> str:
    if found:
        return f"{anchor} fits several parts of {row['id']}: {', '.join(e.anchor for e in found)}."
    words = f"No {anchor} was found in {row['id']}."
    if row["text_missing"] or not row["body"]:
        words += " Some of its text is not archived, so it may be in the official PDF."
    if provisions:
        words += f" Its parts run from {provisions[0].anchor} to {provisions[-1].anchor}."
    return words
