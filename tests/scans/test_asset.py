"""From a scanned annex to a search, and what a reading survives."""

import io
import json
import re

import dagster as dg
import pytest
from PIL import Image

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.scan_marks import END_OF_READING
from bocajarro_assets.datasets.freezing import create_dataset, dataset_rows
from bocajarro_assets.definitions import defs
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.engine.attempts import Options
from bocajarro_assets.engine.deriving import forget, wipe
from bocajarro_assets.engine.planner import State
from bocajarro_assets.engine.runner import Runner
from bocajarro_assets.orchestration.celery.queues import Queue, queue_of
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.orchestration.sensors import catch_up
from bocajarro_assets.scans import engine, progress
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import ArticleFilter
from bocajarro_assets.store.tables import article
from tests.support.archiving import archive_everything, rows, settle, verdict
from tests.support.reader import reading
from tests.support.scanned_pdfs import FRAME, TITLE, with_scanned_annex

sqlite_only = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
def gazette():
    return Gazette([2003], 1, 3, annexes=True)


@pytest.fixture
def annexed(gazette, site):
    return with_scanned_annex(gazette)


@pytest.fixture
def reader(archive):
    """The same archive, with reading turned on."""
    settings = archive.settings.model_copy(update={"read_scans": True, "workers": 1})
    with Archive(settings) as own:
        yield own


@pytest.fixture
def calls(monkeypatch):
    made, read = [], engine.read_picture
    monkeypatch.setattr(engine, "read_picture", lambda image: made.append(1) or read(image))
    return made


def row(archive, annexed):
    return rows(archive, article, id=annexed.id)[0]


def test_articles_are_searchable_first_and_gain_the_text_later(reader, annexed, cli):
    ran = [name for name, _ in archive_everything(reader, pdfs=True)]
    assert ran.index("search_index") < ran.index("scans")
    found = row(reader, annexed)
    assert (found.machine_read, found.text_missing) == (True, False)
    passage = found.body.partition("[Texto leído por máquina de la página ")[2]
    assert TITLE in passage and "28.449,00" in passage.partition(END_OF_READING)[0]
    assert [hit["id"] for hit in cli("search", "Luciérnagos", "--json").json["results"]] == [
        found.id
    ]
    assert cli("search", '"leído por máquina"', "--json").json["total"] == 0
    assert cli("verify", "--all").code == 0
    assert settle(reader) == []


@sqlite_only
class TestOnSqlite:
    def test_without_the_extra_status_counts_the_pages_and_says_how(
        self, archive, reader, annexed, cli, monkeypatch
    ):
        monkeypatch.setenv("BOCAJARRO_READ_SCANS", "true")
        monkeypatch.setattr(progress, "_LIBRARIES", ["not_installed"])
        archive_everything(reader, pdfs=True)
        found = row(archive, annexed)
        assert found.text_missing and not found.machine_read and "Imagen escaneada" in found.body
        status = " ".join(cli("status").out.split())
        assert "0 illegible, 2 unread" in status and "pip install '.[ocr]'" in status
        assert verdict(reader, "scans", "2003-001").state is State.BLOCKED

    def test_every_outlet_blames_the_scans_and_asks_for_no_download(self, archive, annexed, cli):
        archive_everything(archive, pdfs=True)
        with reading(archive) as client:
            paths = f"/articles/{annexed.id}", "/quality/failures?check=annexes_in_hand"
            told = [cli("why", annexed.id).out, *(client.get(path).text for path in paths)]
        for each in told:
            assert "scanned pages, which are yet to be read" in each and "--pdfs" not in each

    def test_a_reading_survives_forget_wipe_and_a_backup(
        self, archive, reader, annexed, calls, tmp_path
    ):
        archive_everything(reader, pdfs=True)
        body = row(reader, annexed).body
        for asset in ("articles", "scans"):
            forget(reader, GRAPH[asset], lambda key: True)
        settle(reader)
        wipe(reader, GRAPH)
        settle(reader)
        assert len(calls) == 2 and row(reader, annexed).body == body
        export_warc(reader, tmp_path / "backup.warc")
        with Archive(archive.settings.model_copy(update={"home": tmp_path / "other"})) as other:
            import_warc(other, tmp_path / "backup.warc")
            settle(other, offline=True)
            assert row(other, annexed).body == body, "even where nothing can read"

    @pytest.mark.slow
    def test_a_stopped_run_keeps_its_pages_and_the_next_reads_the_rest(
        self, archive, reader, annexed, calls, cli, monkeypatch
    ):
        archive_everything(archive, pdfs=True)
        with Runner(reader, GRAPH) as runner, monkeypatch.context() as patch:
            read = engine.read_picture

            def read_one_and_die(image):
                if runner.stop.is_set():
                    raise MemoryError
                runner.stop.set()
                return read(image)

            patch.setattr(engine, "read_picture", read_one_and_die)
            assert list(runner.run([GRAPH["scans"]], ["2003-001"], Options())) == []
        pages = cli("status", "--json").json["scans"]["pages"]
        assert (pages["read"], pages["unread"]) == (1, 1)
        assert cli("verify", "--all").code == 0
        settle(reader)
        assert len(calls) == 2 and not row(reader, annexed).text_missing

    @pytest.mark.slow
    def test_a_frozen_dataset_does_not_gain_the_text(self, archive, reader, annexed):
        archive_everything(archive, pdfs=True)
        before = row(archive, annexed).body
        create_dataset(archive, "whole", ArticleFilter())
        settle(reader)
        create_dataset(archive, "part", ArticleFilter(), parent="whole")
        create_dataset(archive, "later", ArticleFilter())
        with archive.read() as connection:
            bodies = [
                next(each for each in dataset_rows(connection, name) if each["id"] == annexed.id)
                for name in ("whole", "part", "later")
            ]
        after = row(archive, annexed).body
        assert before != after and [each["body"] for each in bodies] == [before, before, after]

    def test_show_the_exports_and_the_reader_say_so(self, reader, annexed, cli):
        archive_everything(reader, pdfs=True)
        assert "[Texto leído por máquina" in cli("show", annexed.id).out
        exported = map(
            json.loads, cli("export", "--format", "jsonl", "--output", "-").raw.splitlines()
        )
        assert [each["id"] for each in exported if each["machine_read"]] == [annexed.id]
        with reading(reader) as client:
            page = client.get(f"/articles/{annexed.id}").text
            paths = re.findall(r'<img src="(/articles[^"]+)"', page)
            assert "read by machine" in page and len(paths) == 2
            shown = Image.open(io.BytesIO(client.get(paths[1]).content))
            assert shown.width / shown.height == pytest.approx(FRAME[2] / FRAME[3], rel=0.02)
            other = next(e.id for e in rows(reader, article) if e.id != annexed.id)
            assert client.get(paths[0].replace(annexed.id, other)).status_code == 404
            cli("withhold", annexed.id)
            assert client.get(paths[0]).status_code == 404

    @pytest.mark.slow
    def test_the_sensor_sends_it_to_the_derive_workers_after_all_else(
        self, archive, annexed, cli, monkeypatch
    ):
        archive_everything(archive, pdfs=True)
        forget(archive, GRAPH["search_index"], lambda key: True)
        monkeypatch.setenv("BOCAJARRO_READ_SCANS", "true")
        with open_instance(archive) as instance:

            def tick():
                repository = defs.get_repository_def()
                context = dg.build_sensor_context(instance, repository_def=repository)
                return catch_up.evaluate_tick(context).run_requests

            assert "sync_scans" not in [each.job_name for each in tick()]
            settle(archive)
            [request] = (each for each in tick() if each.job_name == "sync_scans")
            job = defs.resolve_job_def(request.job_name)
            run = job.execute_in_process(request.run_config, instance, tags=request.tags)
            assert queue_of(run.dagster_run) is Queue.DERIVE
        assert verdict(archive, "articles", "2003-001").reason == "readings arrived"

    @pytest.mark.slow
    def test_a_picture_over_the_limit_stays_missing(self, reader, annexed, calls, monkeypatch):
        monkeypatch.setattr("bocajarro_assets.boc.pdf.pictures.MAX_STORED_PIXELS", 1000)
        archive_everything(reader, pdfs=True)
        found = row(reader, annexed)
        assert calls == [] and found.text_missing and "sin texto legible" in found.body
