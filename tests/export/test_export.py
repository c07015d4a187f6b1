"""Exports hold the archive's text whole, say where it came from, and harm nothing."""

import csv
import hashlib
import io
import json
from datetime import date

import pyarrow.parquet
import pytest
import yaml

from bocajarro_assets.boc.addresses import WWW
from bocajarro_assets.datasets.freezing import create_dataset
from bocajarro_assets.export.formats import COLUMNS, write_csv, write_xlsx
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import article
from bocajarro_assets.web import exporting
from tests.support.archiving import archive_everything, rows, settle
from tests.support.reader import reading, select
from tests.support.sheets import sheet_of

pytestmark = pytest.mark.usefixtures("site")
TITLE_ONLY = "2019/001/003"


@pytest.fixture
def database_url():
    return None


def jsonl(cli, *options):
    lines = cli("export", "--format", "jsonl", "--output", "-", *options).out.splitlines()
    return list(map(json.loads, lines))


def test_every_format_has_the_same_articles_with_their_sources(archive, gazette, cli, tmp_path):
    gazette.remove(f"/boc/{TITLE_ONLY}.html")
    archive_everything(archive)
    exported = jsonl(cli)
    assert [(row["id"], row["body"]) for row in exported] == rows(archive, article, "id", "body")
    for row in exported:
        path = "/boc/2019/001/" if row["id"] == TITLE_ONLY else f"/boc/{row['id']}.html"
        digest = hashlib.sha256(gazette.page(path)).hexdigest()
        assert (row["source_url"], row["sha256"]) == (WWW + path, digest)

    for name in ("a.CSV", "a.parquet", "a.md"):
        assert cli("export", "--output", tmp_path / name, "--json").json["articles"] == 18
    table = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert json.loads(json.dumps(table, default=str)) == exported
    assert (tmp_path / "a.CSV").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "a.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert [row["title"] for row in csv.DictReader(file)] == [row["title"] for row in exported]
    assert exported[-1]["body"] in (tmp_path / "a.md").read_text()
    cli("export", "--format", "markdown", "--output", tmp_path / "notes")
    _, front, text = (tmp_path / "notes/2019/001/001.md").read_text().split("---\n", 2)
    assert yaml.safe_load(front).items() <= exported[0].items()
    assert exported[0]["body"] in text
    assert [row["id"] for row in jsonl(cli, "--query", "2020/2")] == [
        r["id"] for r in exported[12:15]
    ]
    assert jsonl(cli, "--to", "2019") == jsonl(cli, "--query", "de", "--to", "2019") == exported[:9]


def test_a_dataset_gives_the_same_rows_after_the_archive_moves_on(archive, gazette, cli):
    archive_everything(archive)
    create_dataset(archive, "frozen", ArticleFilter())
    before = jsonl(cli, "--dataset", "frozen")
    assert before == jsonl(cli)
    gazette.edit("2019/001/001", "Un párrafo más.")
    gazette.publish()
    settle(archive, refresh=True)
    assert jsonl(cli, "--dataset", "frozen") == before != jsonl(cli)


def test_no_csv_cell_is_a_formula_or_too_long_and_no_text_is_lost():
    texts = ["=1+1", " +1", "-2", "@SUM(A1)", "\t=1", "á" * 32_766 + "=" * 40_000, "𝄞" * 20_000]
    given = [dict.fromkeys(COLUMNS) | {"title": text[:9], "body": text} for text in texts]
    file = io.BytesIO()
    write_csv(lambda: iter(given), file)
    header, *lines = csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline=""))
    assert header[-3:] == ["body", "body_2", "body_3"]
    for cell in (cell for line in lines for cell in line):
        assert not cell.strip().startswith(tuple("=+-@"))
        assert len(cell.encode("utf-16-le")) <= 2 * 32_767
    assert ["".join(cell.removeprefix("'") for cell in line[-3:]) for line in lines] == texts


def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula_either():
    body = "Uno;=1+1\n-SUM(A1); @cmd|' /C x'!A0\n\n- una lista; - sin llamadas"
    file = io.BytesIO()
    write_csv(lambda: iter([dict.fromkeys(COLUMNS) | {"title": "a;=2", "body": body}]), file)
    text = file.getvalue().decode("utf-8-sig")
    cells = [cell.strip() for line in text.splitlines() for cell in line.split(";")]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == [
        "- una lista",
        '- sin llamadas"',
    ]


def test_a_wrong_or_failed_export_changes_nothing(archive, cli, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "old.csv").write_text("kept")
    (tmp_path / "link.csv").symlink_to(archive.settings.home / "archive.db")
    for arguments in (
        (archive.settings.home / "archive.db-wal", "--format", "csv"),
        (tmp_path / "link.csv",),
        (folder, "--format", "markdown"),
        (folder, "--format", "csv"),
        (folder / "a.ods",),
        ("-", "--format", "parquet"),
        (folder / "old.csv", "--changed-since", "ayer"),
        (folder / "old.csv", "--changed-since", "2020-01-01", "--query", "agua"),
        (folder / "old.csv", "--changed-since", "2020-01-01", "--references"),
        (folder / "a.md", "--references"),
        (folder / "a.warc.gz", "--from", "2020"),
        (folder / "old.csv", "--dataset", "unknown"),
        (folder / "old.csv", "--dataset", "unknown", "--query", "agua"),
    ):
        outcome = cli("export", "--output", *arguments)
        assert (outcome.code > 0, outcome.err[:6]) == (True, "Error:"), arguments
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [("old.csv", "kept")]
    assert cli("export", "--output", folder / "a.warc.gz", "--json").json["pages"] == 0


def test_the_released_columns_keep_their_order():
    released = [
        "id",
        "year",
        "bulletin",
        "position",
        "number",
        "published_on",
        "section",
        "subsection",
        "issuer",
        "unit",
        "kind",
        "act_number",
        "act_date",
        "cve",
        "title",
        "url",
        "pdf_url",
        "source_url",
        "sha256",
        "text_source",
        "text_missing",
    ]
    assert list(COLUMNS)[: len(released)] == released and list(COLUMNS)[-1] == "body"


def test_excel_gets_real_dates_and_text_that_stays_text():
    texts = ["=1+1", "3/2020", "007", "{=A1}", "<r><t>a</t></r>", "https://a.es/", "-a;\n=b"]
    day, long = date(2020, 3, 4), "á" * 32_766 + "=" * 40_000
    given = [{"title": text, "published_on": day, "year": 2020, "body": long} for text in texts]
    given[0] |= {"act_date": date(1899, 1, 2), "text_missing": False}
    file = io.BytesIO()
    write_xlsx(lambda: iter(given), file)
    lines = sheet_of(file.getvalue())
    assert [(e["title"].value, e["title"].data_type) for e in lines] == [(t, "s") for t in texts]
    first = {name: cell.value for name, cell in lines[0].items()}
    assert (first["published_on"].date(), first["year"]) == (day, 2020)
    assert (first["act_date"], first["text_missing"]) == ("1899-01-02", False)
    assert first["body"] + first["body_2"] + first["body_3"] == long


def test_a_search_in_the_reader_downloads_as_a_sheet(archive, cli, monkeypatch):
    archive_everything(archive)
    with reading(archive) as client:
        page = client.get("/search?q=de&from=2020&limit=2&page=2")
        link = select(page, "a[download]::attr(href)").get()
        ids = [line["id"].value for line in sheet_of(client.get(link).content)]
        assert ids == [row["id"] for row in jsonl(cli, "--query", "de", "--from", "2020")] != []
        monkeypatch.setattr(exporting, "MOST_DOWNLOADED", 8)
        assert "holds 8 articles, and these are 9" in client.get(link).text
