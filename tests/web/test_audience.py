"""The reader, for people on other machines."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from tests.benchmarks.readers import crowd
from tests.support.archiving import archive_everything, settle, store_with_cookie
from tests.support.commands import start
from tests.support.ports import free_port
from tests.support.processes import family
from tests.support.reader import crawl, reading

on_sqlite = pytest.mark.parametrize("database_url", [None])
ADDRESS, PASSWORD = "https://boc.example.org", "contraseña: larga"


@contextmanager
def served(archive, *options, **settings):
    port = free_port()
    settings = archive.settings.model_copy(update={"reader_url": ADDRESS, "workers": 2} | settings)
    with start(settings, "serve", "--port", port, *options) as process:
        try:
            assert ADDRESS in process.stderr.readline().decode()
            url, named = f"http://127.0.0.1:{port}", {"Host": "boc.example.org"}
            with httpx.Client(base_url=url, headers=named, trust_env=False, timeout=120) as client:
                yield client, process
        finally:
            process.terminate()


@on_sqlite
def test_it_does_not_start_open_to_others_by_accident(cli, monkeypatch):
    monkeypatch.delenv("BOCAJARRO_READER_URL")
    assert "BOCAJARRO_READER_PASSWORD" in cli("serve", "--host", "127.0.0.2").err
    assert "BOCAJARRO_READER_URL" in cli("serve", "--host", "127.0.0.2", "--public").err
    monkeypatch.setenv("BOCAJARRO_READER_URL", ADDRESS)
    assert cli("serve").code == 2


@on_sqlite
def test_a_password_guards_every_path(archive):
    archive.settings = archive.settings.model_copy(update={"reader_password": PASSWORD})
    with reading(archive) as client:
        for path in ("/", "/api/years", "/alerts", "/openapi.json", "/static/reader.css"):
            for wrong in (None, ("boc", ""), ("boc", PASSWORD[:-1])):
                refused = client.get(path, auth=wrong)
                assert (refused.status_code, refused.content) == (401, b"")
            assert client.get(path, auth=("boc", PASSWORD)).status_code == 200
    assert refused.headers["www-authenticate"].startswith("Basic")


@pytest.mark.slow
@on_sqlite
def test_the_public_sees_nothing_of_the_operators(archive, site, gazette, cli):
    cli("alert", "add", "zumaques", "--from", "2019")
    gazette.edit("2020/001/001", "Una seÃ±al.")
    archive_everything(archive)
    assert cli("defects", "accept", "no_mojibake", "--all", "--reason", "Lo dijo Ana").code == 0
    with reading(archive) as own:
        assert "Lo dijo Ana" in own.get("/quality").text
    with_cookie = store_with_cookie(archive, gazette, "/boc/2019/002/001.html")
    cli("withhold", "2019/001/002")
    with served(archive, "--public", workers=1) as (client, process):
        found = crawl(client, f"/pages/{with_cookie}")
        assert "text/html" in found[f"/api/pages/{with_cookie}"].text
        for trace in ("zumaques", 'href="/alerts', "sesion=", "2019/001/002", "Lo dijo Ana"):
            assert [path for path, each in found.items() if trace in each.text] == [], trace
        for path in ("/alerts", "/api/alerts", "/feeds/zumaques.atom"):
            assert client.get(path).status_code == 404
        assert client.get("/", headers={"Host": "other.example.org"}).status_code == 400
        process.terminate()
        assert process.wait(60) == 0


@pytest.mark.slow
def test_fifty_readers_get_no_error_during_a_sync_and_a_kill_leaves_none_serving(
    archive, site, gazette
):
    archive_everything(archive)
    ids = [each.id for each in gazette.articles()]
    with served(archive, "--public") as (client, process), ThreadPoolExecutor() as pool:
        port = client.get("/").url.port
        readers = pool.submit(crowd, port, ids, 50, 10)
        while not readers.done():
            gazette.publish()
            settle(archive, refresh=True)
        rate, _, errors = readers.result()
        assert (rate > 0, errors) == (True, {})
        os.kill(process.pid, signal.SIGKILL)
        for _ in range(600):
            if family(process):
                time.sleep(0.1)
        assert family(process) == {}


@pytest.mark.slow
@on_sqlite
def test_feeds_link_to_the_public_address(archive, site, cli):
    cli("alert", "add", "de", "--from", "2019")
    archive_everything(archive)
    with served(archive, reader_password=PASSWORD) as (client, _):
        assert client.get("/feeds/de.atom").status_code == 401
        assert f"{ADDRESS}/articles/" in client.get("/feeds/de.atom", auth=("boc", PASSWORD)).text
