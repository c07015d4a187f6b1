import pytest

from bocajarro_assets.assets import GRAPH, articles
from bocajarro_assets.backup import kept_rows
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.datasets.freezing import create_dataset, dataset_rows
from bocajarro_assets.engine.deriving import wipe
from bocajarro_assets.errors import UsageError
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter, read_filter
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle

sqlite_only = pytest.mark.parametrize("database_url", [None])


@pytest.fixture(autouse=True)
def archived(archive, site):
    archive_everything(archive)


def frozen(archive, name):
    with archive.read() as connection:
        return list(dataset_rows(connection, name))


def failures(outcome):
    return {
        each["name"]: [example["subject"] for example in each["examples"]["failing"]]
        for each in outcome.json["checks"]
        if each["failed"]
    }


@sqlite_only
def test_a_dataset_outlasts_edits_new_issuer_names_and_a_wipe(archive, gazette):
    create_dataset(archive, "study", read_filter("2020"))
    before = frozen(archive, "Study")
    table = [row._asdict() for row in rows(archive, article, year=2020)]
    assert [row | {"sha256": None} for row in before] == [row | {"sha256": None} for row in table]
    assert all(len(row["sha256"]) == 64 for row in before)

    gazette.edit("2020/001/001", "Se añade un párrafo.")
    gazette.unlist("2020/002/001")
    gazette.publish()
    rule = f'[[issuer]]\nname = "Otra"\nspellings = ["{before[0]["issuer"]}"]\n'
    archive.settings.issuers_file.write_text(rule, encoding="utf-8")
    settle(archive, refresh=True)
    assert rows(archive, article, "issuer", id="2020/001/001") == [("Otra",)]
    assert frozen(archive, "study") == before
    wipe(archive, GRAPH)
    assert frozen(archive, "study") == before


@sqlite_only
def test_a_dataset_means_the_same_in_another_archive(archive, gazette, tmp_path):
    create_dataset(archive, "study", ArticleFilter(), limit=4)
    gazette.write_site(tmp_path / "site")
    with Archive(Settings(home=tmp_path / "other", database_url=None)) as other:
        import_saved(other, tmp_path / "site")
        with archive.read() as connection:
            for table in kept_rows.kept_tables().values():
                for batch in kept_rows.batches(connection, table):
                    kept_rows.merge_rows(other, table, batch)
        here, there = (
            [(row["id"], row["body"], row["sha256"]) for row in frozen(each, "study")]
            for each in (archive, other)
        )
    assert here == there and len(here) == 4


def test_create_narrow_compare_check_and_remove(archive, gazette, cli):
    assert cli("dataset", "create", "before", "--json").json["articles"] == 18
    gazette.edit("2020/001/001", "Se añade un párrafo.")
    gazette.remove("/boc/2020/001/002.html")
    gazette.unlist("2020/002/001")
    gazette.restyle("/boc/2020/003/001.html")
    settle(archive, refresh=True)
    cli("dataset", "create", "after", "--from", "2020")

    changes = {
        "text_unchanged": ["2020/001/001"],
        "still_served": ["2020/001/002"],
        "entries_kept": ["2020/002/001"],
    }
    compared = cli("dataset", "compare", "before", "after", "--json")
    assert (compared.code, failures(compared)) == (0, changes)
    assert (compared.json["in_both"], compared.json["only_in_first"]) == (9, 9)
    assert failures(cli("check", "--dataset", "before", "--json")) == changes
    assert failures(cli("check", "--dataset", "after", "--json")) == {}

    cli("dataset", "narrow", "before", "few", "--from", "2020", "--limit", "2")
    assert frozen(archive, "few") == frozen(archive, "before")[9:11]
    cli("dataset", "narrow", "before", "notices", "--section", "anuncios")
    assert {row["section"] for row in frozen(archive, "notices")} == {"Anuncios"}
    shown = {each["name"]: each["levels"] for each in cli("status", "--json").json["datasets"]}
    assert shown["before"]["time"]["warnings"] == 3 and shown["few"] is None
    assert "3 warnings" in cli("status").out

    assert cli("dataset", "remove", "before").code == 0
    assert len(frozen(archive, "few")) == 2
    names = [each["name"] for each in cli("dataset", "list", "--json").json]
    assert names == ["after", "few", "notices"]


@sqlite_only
def test_a_parser_that_loses_a_frozen_field_is_an_error(archive, cli, monkeypatch):
    create_dataset(archive, "study", ArticleFilter(), limit=1)
    good = articles._article_row
    monkeypatch.setattr(articles, "_article_row", lambda *given: good(*given) | {"issuer": None})
    monkeypatch.setitem(vars(GRAPH["articles"]), "code_version", "worse")
    checked = cli("check", "--dataset", "study", "--json")
    assert (checked.code, failures(checked)) == (1, {"parser_loses_nothing": ["2019/001/001"]})


@sqlite_only
def test_wrong_calls_name_their_cause_and_change_nothing(archive, cli):
    create_dataset(archive, "study", ArticleFilter())
    for arguments, cause in [
        (["dataset", "create", "STUDY"], "exists"),
        (["dataset", "create", "../x"], "can't name"),
        (["dataset", "create", "none", "--from", "2024"], "No article fits"),
        (["dataset", "remove", "other"], "There are: study"),
        (["check", "--dataset", "study", "--year", "2020"], "Choose"),
    ]:
        outcome = cli(*arguments)
        assert outcome.code == 2 and cause in outcome.err
    assert len(cli("dataset", "list", "--json").json) == 1
    with pytest.raises(UsageError), archive.read() as connection:
        dataset_rows(connection, "other")


@sqlite_only
def test_a_name_may_have_loose_accents_and_a_cap_any_size(archive):
    assert create_dataset(archive, "Educacio\u0301n", ArticleFilter(), 10**30) == "educación"
    assert len(frozen(archive, "educacio\u0301n")) == len(rows(archive, article))
