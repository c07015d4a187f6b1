"""`show`: one article or bulletin."""

import sys
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import typer
from sqlalchemy import Connection

from bocajarro_assets.acts.absent import absent_act
from bocajarro_assets.audit.subjects import BulletinView, Viewer
from bocajarro_assets.boc.addresses import Address, bulletin_address, bulletin_id, parse_address
from bocajarro_assets.boc.names import ActName, ArticleName, BulletinName, Name, name_of
from bocajarro_assets.cli.options import AsOf, Json, Ref, open_archive, read_name
from bocajarro_assets.cli.output import print_json, print_table, say, tell
from bocajarro_assets.cli.show_act import print_absent, print_article, print_provision, text_held
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.privacy.withholding import withheld_in
from bocajarro_assets.store import lookup, pages
from bocajarro_assets.store.targets import Row
from bocajarro_assets.store.times import read_time

app = typer.Typer()


@app.command()
def show(
    ref: Ref,
    raw: Annotated[bool, typer.Option("--raw", help="Write the stored bytes.")] = False,
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """An article and what became of it, one provision of it, or a bulletin."""
    if raw and as_json:
        raise UsageError("Choose --raw or --json.")
    ref, anchor = _without_anchor(ref)
    moment = read_time(as_of) if as_of else None
    absent = BocajarroError(
        f"{ref} {f'was not in the archive at {as_of}' if as_of else 'is not in the archive'}. "
        "`bocajarro why` says why."
    )
    with open_archive() as archive, archive.read() as connection:
        viewer = Viewer(connection, moment)
        if raw:
            if (version := _stored_version(connection, viewer, ref, moment)) is None:
                raise absent
            _tell_withheld(connection, _articles_on(viewer, version.address))
            sys.stdout.buffer.write(pages.content(connection, version))
            return
        name = read_name(ref)
        if isinstance(name, BulletinName):
            if (view := viewer.bulletin(name)) is None:
                raise absent
            _tell_withheld(connection, view.articles)
            _print_bulletin(view, as_json)
            return
        if isinstance(name, ActName):
            anchor = anchor or name.provision
            _list_if_several(connection, name, as_json)
        if (row := viewer.article(name)) is None:
            if isinstance(name, ActName) and not moment and (act := absent_act(connection, name)):
                print_absent(act, as_json)
            raise absent
        _tell_withheld(connection, [row])
        if anchor:
            print_provision(connection, row, anchor, as_json, is_past=moment is not None)
        else:
            print_article(connection, row, as_json, is_past=moment is not None)


def _without_anchor(ref: str) -> tuple[str, str | None]:
    """A fragment of the gazette's own addresses names no provision."""
    name, _, anchor = ref.partition("#")
    return (ref, None) if ".html" in name or ".pdf" in name else (name, anchor.strip() or None)


def _list_if_several(connection: Connection, name: ActName, as_json: bool) -> None:
    ids = lookup.find_acts(connection, name)
    if len(ids) < 2:
        return
    rows = [row for each in ids if (row := lookup.article_row(connection, each))]
    for row in rows:
        _tell_withheld(connection, [row])
    columns = ("id", "published_on", "issuer", "title")
    if as_json:
        print_json({"articles": [{each: row[each] for each in columns} for row in rows]})
    else:
        print_table(columns, [[row[each] for each in columns] for row in rows])
    raise BocajarroError(
        f"That name fits more than one article: {', '.join(ids)}. "
        "Use an id, or add the issuer or some words of the title."
    )


def _tell_withheld(connection: Connection, rows: Sequence[Row]) -> None:
    reasons = withheld_in(connection, rows)
    for identifier, reason in sorted(reasons.items()):
        tell(f"Withheld ({reason}): {identifier} is shown here for audit, and on no other outlet.")


def _articles_on(viewer: Viewer, address: Address) -> Sequence[Row]:
    """Those whose words a page may hold."""
    name = name_of(address)
    if isinstance(name, BulletinName):
        return view.articles if (view := viewer.bulletin(name)) else []
    return [row] if name and (row := viewer.article(name)) else []


def _stored_version(
    connection: Connection, viewer: Viewer, ref: str, moment: datetime | None
) -> pages.Version | None:
    """A URL gives that very page. A name gives the download that the row was made from."""
    address = parse_address(ref) or parse_address(f"https://{ref.strip()}")
    if address and (stored := pages.versions_of(connection, address, moment)):
        return stored[-1]
    name = read_name(ref)
    if isinstance(name, BulletinName):
        row = view.bulletin if (view := viewer.bulletin(name)) else None
    else:
        row = viewer.article(name)
    own_page = _page_of(name)
    stored = pages.versions_of(connection, own_page, moment) if own_page else []
    if row and row["page_id"] and not isinstance(name, BulletinName):
        stored = [
            each
            for found in pages.versions(connection, row["window_key"]).values()
            for each in found
        ]
    used = [each for each in stored if row and each.id == row["page_id"]]
    return (used or stored)[-1] if stored else None


def _page_of(name: Name) -> Address | None:
    if isinstance(name, BulletinName):
        return bulletin_address(name.year, name.number)
    if isinstance(name, ArticleName):
        return parse_address(f"/boc/{name.year}/{name.bulletin}/{name.item}.html")
    return None


def _print_bulletin(view: BulletinView, as_json: bool) -> None:
    row = view.bulletin
    if as_json:
        print_json(row | {"articles": view.articles})
        return
    mark = ", extraordinary" if row["extraordinary"] else ""
    say(
        f"BOC {bulletin_id(row['year'], row['number'])}, {row['published_on'] or 'undated'}{mark}",
        "bold",
    )
    say(bulletin_address(row["year"], row["number"]).url)
    if row["pdf_url"]:
        say(row["pdf_url"])
    if not view.articles:
        stored = row["page_id"] is not None
        say(
            "It lists no articles: its text is in its PDF."
            if stored
            else "Its index is not stored."
        )
        return
    print_table(
        ["id", "number", "section", "issuer", "title", "text"],
        [
            (
                each["id"],
                str(each["number"] or ""),
                each["section"],
                each["issuer"],
                each["title"],
                text_held(each),
            )
            for each in view.articles
        ],
    )
