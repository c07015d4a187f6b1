"""What became of an act, as `show` and `search` tell it."""

import hashlib

import pytest
from sqlalchemy import update

from bocajarro_assets.references.tables import reference

LAW = "2021/120/001"
LOOKED = "looked in 0 of 3 later bulletins and in part of 3; years not read: 1999-"
pytestmark = pytest.mark.usefixtures("laws")
on_sqlite = pytest.mark.parametrize("database_url", [None])


def line(cli, ref):
    return cli("show", ref, "--json").json["status"]["line"]


def test_the_status_is_one_line_and_the_same_in_search(cli):
    by = f"by Ley 4/2021 ({LAW})"
    for ref, start in {
        "Ley 2/1999": f"repealed {by}; {LOOKED}",
        "Ley 3/1999": f"partly repealed {by}; changed {by}; {LOOKED}",
        "Decreto 5/1999": f"no change found; {LOOKED}",
        "2019/050/001": "corrected by Corrección (2019/090/001); possibly repealed by Orden de 2",
        "2019/050/002": "possibly repealed by Orden de 2 de junio de 2021 (2021/120/003); looked",
        LAW: "no change found; no later bulletin is known",
    }.items():
        told = line(cli, ref)
        assert told.startswith(start)
        assert told in cli("show", ref).out and told in cli("search", ref).out
    hits = cli("search", "Canarias", "--to", "1999", "--json").json["results"]
    assert {hit["status"]["state"] for hit in hits} == {"repealed", "partly_repealed"}


@on_sqlite
def test_a_withheld_later_act_is_said_to_exist_and_is_not_named(cli):
    cli("withhold", LAW)
    assert line(cli, "Ley 2/1999").startswith("repealed by a later act that is withheld; looked")
    for ref in ("Ley 2/1999", "Ley 3/1999", "art. 2 de la Ley 3/1999", "Decreto 8/2005"):
        for printed in (cli("show", ref).out, cli("show", ref, "--json").out):
            assert "withheld" in printed
            assert not any(each in printed for each in (LAW, "4/2021", "2021-06", '"passage": "'))
    assert "2005/027" not in cli("show", "Decreto 8/2005").out
    assert cli("show", "Ley 39/2015").out == ""
    assert cli("show", "Orden de 7 de julio de 2003, sobre el alumbrado").out == ""


@on_sqlite
def test_rows_of_the_release_state_nothing_for_certain(cli, archive):
    with archive.write() as connection:
        connection.execute(update(reference).values(follows=None))
    assert line(cli, "Ley 2/1999").startswith("possibly repealed by")


@on_sqlite
def test_one_provision_is_shown_with_what_changed_it(cli):
    part = cli("show", "art. 2 de la Ley 3/1999", "--json").json
    assert part["text"].startswith("Artículo 2.- Color.") and "Amarre" not in part["text"]
    assert [(each["by"]["id"], each["passage"]) for each in part["amendments"]] == [
        (LAW, "articulo-1")
    ]
    assert cli("show", "1999/036/002#articulo-2", "--json").json == part
    assert cli("show", "Ley 3/1999, artículo 1", "--json").json["amendments"] == []
    assert "escaleras" in cli("show", "art. 2 del Decreto 5/1999").out
    quoted = cli("show", "art. 2 de la Ley 4/2021")
    assert quoted.code == 1 and "No articulo-2 was found" in quoted.err


@on_sqlite
def test_an_act_with_no_number_opens_or_lists_those_that_fit(cli):
    listed = cli("show", "Orden de 4 de marzo de 2019")
    assert listed.code == 1 and "Torreros" in listed.out and "Buzos" in listed.out
    assert cli("show", "orden de 4/3/2019 buzos", "--json").json["id"] == "2019/050/002"
    assert cli("show", "Orden de 1 de junio de 2021", "--json").json["id"] == "2021/120/002"


def test_a_call_has_the_same_chain_from_each_of_its_steps(cli):
    def chain(ref):
        return [step["id"] for step in cli("show", ref, "--json").json["chain"]]

    steps = ["2019/050/001", "2019/090/001", "2019/090/002", "2021/120/002"]
    assert [chain(each) for each in steps] == [steps] * 4
    assert chain("2019/050/002") == chain("Ley 3/1999") == []
    cli("withhold", steps.pop(2))
    assert chain(steps[0]) == steps


def test_an_act_that_is_not_archived_is_told_of_by_those_that_name_it(cli):
    shown = cli("show", "Decreto 8/2005")
    assert shown.code == 1 and "is not in the archive" in shown.err
    assert "repealed by Ley 4/2021" in shown.out and "sync --bulletin 2005/027" in shown.out
    state = cli("show", "Ley 39/2015", "--json").json
    assert (state["status"], state["cited_by"]) == (None, [LAW])
    assert state["eli"] == "https://www.boe.es/eli/es/l/2015/10/01/39"
    assert cli("show", "Decreto 9/2005").out == ""
    order = "Orden de 7 de julio de 2003"
    assert line(cli, order).startswith("possibly repealed by Ley 4/2021")
    assert line(cli, f"{order}, sobre el alumbrado").startswith("repealed by Ley 4/2021")
    assert cli("show", f"{order}, sobre la pesca").out == ""


@on_sqlite
def test_the_json_has_the_citation_the_act_and_the_digest(cli):
    law = cli("show", LAW, "--json").json
    cited = "Ley 4/2021, de 9 de junio, de torres costeras (BOC n.º 120, de 14.6.2021)"
    assert (law["citation"], law["act_number"], law["act_date"]) == (cited, "4/2021", "2021-06-09")
    assert law["sha256"] == hashlib.sha256(cli("show", LAW, "--raw").raw).hexdigest()
    assert cli("show", cited, "--json").json["id"] == LAW
