"""What `show` prints of an article, of one of its provisions, and of an act that is not there."""

from collections.abc import Sequence

from sqlalchemy import Connection

from bocajarro_assets.acts.absent import AbsentAct
from bocajarro_assets.acts.amendments import Amendment
from bocajarro_assets.acts.dossier import citation_of, dossier, provision_text
from bocajarro_assets.boc.addresses import at_page, page_range
from bocajarro_assets.boc.citations import Relation
from bocajarro_assets.boc.markdown import readable
from bocajarro_assets.cli.output import print_json, print_some, say
from bocajarro_assets.export.listings import with_sources
from bocajarro_assets.privacy.withholding import withheld
from bocajarro_assets.references.tables import Reference, cited_by, cites
from bocajarro_assets.store.targets import Row
from bocajarro_assets.wording import say as say_in


def print_article(connection: Connection, row: Row, as_json: bool, *, is_past: bool) -> None:
    """References resolve against today's archive, so a past article has none, and no status."""
    known = None if is_past else dossier(connection, row)
    outgoing = [] if is_past else cites(connection, row["id"])
    incoming = [] if is_past else withheld(connection).references(cited_by(connection, row["id"]))
    if as_json:
        (source,) = with_sources(connection, [row])
        links = {"citation": citation_of(row), "cites": outgoing, "cited_by": incoming}
        print_json(row | source | links | (vars(known) if known else {}))
        return
    say(row["title"], "bold")
    say()
    _print_facts(
        ("Status", known and known.status.line),
        ("Id", row["id"]),
        ("Number", row["number"]),
        ("Published", row["published_on"]),
        ("Section", " / ".join(filter(None, (row["section"], row["subsection"])))),
        ("Issuer", row["issuer"]),
        ("CVE", row["cve"]),
        ("Page", row["url"]),
        ("Official PDF", at_page(row["pdf_url"], row["pdf_page"])),
        ("Printed pages", page_range(row["first_page"], row["last_page"])),
        ("Text", text_held(row)),
        ("Missing PDFs", " ".join(row["missing_pdfs"] or ())),
        ("Cite as", citation_of(row)),
    )
    if row["body"]:
        say(readable(row["body"]) + "\n")
    if known:
        _print_amendments(known.amendments)
        if known.chain:
            say("The call, in order of date:", "bold")
        for step in known.chain:
            say(
                f"{'*' if step.id == row['id'] else ' '} {step.published_on} {step.id} {step.title}"
            )
    stated_first = sorted(outgoing, key=lambda each: each.relation is Relation.CITES)
    print_some("It cites:", [f"{e.relation} {e.text} → {_target(e)}" for e in stated_first])
    stated_first = sorted(incoming, key=lambda each: each.relation is Relation.CITES)
    print_some("Later articles:", [f"{each.source_id} {each.relation} it" for each in stated_first])


def print_provision(
    connection: Connection, row: Row, anchor: str, as_json: bool, *, is_past: bool
) -> None:
    part = provision_text(connection, row, anchor)
    if as_json:
        print_json(vars(part) | ({"status": None, "amendments": []} if is_past else {}))
        return
    say(f"{part.label} of {part.citation}", "bold")
    say()
    _print_facts(
        ("Status", not is_past and part.status.line), ("Id", f"{part.article_id}#{part.anchor}")
    )
    say(readable(part.text) + "\n")
    _print_amendments([] if is_past else part.amendments)


def print_absent(act: AbsentAct, as_json: bool) -> None:
    if as_json:
        print_json(act)
        return
    say(f"{act.name}, as the archived articles speak of it", "bold")
    say()
    _print_facts(
        ("Status", act.status.line if act.status else say_in("en", "foreign act")),
        ("ELI", act.eli),
        *(("To fetch it", f"bocajarro sync --bulletin {each}") for each in act.bulletins),
    )
    _print_amendments(act.amendments)
    print_some("Cited by:", act.cited_by)


def text_held(row: Row) -> str:
    if row["text_source"] is None:
        return "missing"
    remarks = (", in part", row["text_missing"]), (", partly read by machine", row["machine_read"])
    return str(row["text_source"]) + "".join(words for words, holds in remarks if holds)


def _print_facts(*facts: tuple[str, object]) -> None:
    for label, value in facts:
        if value:
            say(f"{label:<14}{value}")
    say()


def _print_amendments(amendments: Sequence[Amendment]) -> None:
    lines = []
    for each in amendments:
        by = each.by
        source = "#".join(filter(None, (by.id, each.passage))) or "a withheld article"
        line = f"{source} {'' if by.certain else 'possibly '}{by.relation} "
        lines.append(
            line + (", ".join(each.provisions) or "it") + f": {each.wording}" * bool(each.wording)
        )
    print_some("Changes, which the text as published does not have:", lines)


def _target(reference: Reference) -> str:
    if reference.status == "resolved":
        return str(reference.target_article_id or reference.target_bulletin).replace("-", "/")
    detail = reference.eli or ", ".join(reference.candidates)
    return f"{reference.status}: {detail}" if detail else reference.status
