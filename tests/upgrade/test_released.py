"""What the released code stored must open, whole, in this one. Only commands are used."""

import json
from functools import partial
from pathlib import Path

import pytest

from tests.support.commands import run_here
from tests.support.released import (
    ALERT,
    DATASET,
    EDITED,
    FORBIDDEN,
    GONE,
    MISPRINTED,
    NEW_BULLETIN,
    QUESTIONS,
    WITHHELD,
    released_home,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def new_database(request):
    if request.param == "sqlite":
        return lambda: ""
    return request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="module")
def released(tmp_path_factory, new_database):
    with released_home(tmp_path_factory.mktemp("released"), new_database()) as released:
        yield released


@pytest.fixture
def cli(released, monkeypatch, capsysbinary):
    for name, value in (released.environment | {"DAGSTER_HOME": ""}).items():
        monkeypatch.setenv(name, value)
    released.site.reset()
    return partial(run_here, capsysbinary)


def answer(cli, *arguments):
    outcome = cli(*arguments, "--json")
    assert outcome.code == 0, outcome.out + outcome.err
    return outcome.json


def only(rows, *keys):
    return [{key: row[key] for key in keys} for row in rows]


def exported(cli, *arguments):
    outcome = cli("export", "--format", "jsonl", "--output", "-", *arguments)
    assert outcome.code == 0, outcome.err
    return list(map(json.loads, outcome.raw.splitlines()))


def assert_decisions_hold(cli, then):
    withheld = answer(cli, *QUESTIONS["withheld"])
    assert withheld["withheld"].keys() == {WITHHELD, FORBIDDEN}
    for now, before, keys in (
        (withheld["by_hand"], then["withheld"]["by_hand"], ("name", "note", "created_at")),
        (answer(cli, "alert", "list"), then["alerts"], ("name", "query", "since")),
        (answer(cli, "dataset", "list"), then["datasets"], ("name", "created_at", "articles")),
        (answer(cli, "defects", "list"), then["defects"], ("check_name", "subject", "reason")),
    ):
        assert len(before) == 1 and only(now, *keys) == only(before, *keys)


def assert_whole(cli, then):
    verified = answer(cli, *QUESTIONS["verify"])
    assert verified["pages"] == then["verify"]["pages"]
    assert verified["compared"]["articles"] == 4 and not verified["not_compared"]

    identity = ("id", "published_on", "title", "url", "sha256")
    articles = exported(cli)
    assert only(articles, *identity) == only(then["articles"], *identity)
    assert len(articles) == 10
    assert [article["id"] for article in articles if not article["body"]] == [GONE]

    history = ("first_seen", "last_seen", "downloads", "sha256")
    diff = answer(cli, *QUESTIONS["versions"])
    versions = [each for each in diff["versions"] if each["url"] == diff["url"]]  # Not its PDFs'.
    assert only(versions, *history) == only(then["versions"]["versions"], *history)
    frozen = {article["id"]: article["sha256"] for article in exported(cli, "--dataset", DATASET)}
    assert len(frozen) == 6 and frozen[EDITED] == versions[0]["sha256"] != versions[1]["sha256"]

    status = answer(cli, "status")
    for level in ("bulletins", "articles"):
        counts = ("known", "stored")
        assert only([status["total"][level]], *counts) == only(
            [then["status"]["total"][level]], *counts
        )
    assert status["levels"]["field"]["accepted"] == 1
    assert MISPRINTED in feed(cli) and WITHHELD not in feed(cli)
    assert_decisions_hold(cli, then)


def feed(cli):
    (alert,) = answer(cli, "alert", "list")
    assert alert["name"] == ALERT
    return Path(alert["feed"]).read_text(encoding="utf-8")


def assert_goes_on(cli, released):
    """Of the bulletins and PDFs, only the new ones are asked for."""
    site, stored = released.site, released.site.source
    site.source = released.later_pages
    try:
        answer(cli, "sync")
    finally:
        site.source = stored
    held = {f"/{path.relative_to(stored)}" for path in stored.rglob("*") if path.is_file()}
    again = {
        request.path: request.status
        for request in site.requests
        if {request.path, f"{request.path}index.html"} & held
    }
    assert again.pop("/boc/archivo/2020/") == 200, "it lists the new bulletin"
    assert set(again) <= {"/robots.txt", "/boc/archivo/", "/boc/archivo/2019/"}
    assert set(again.values()) <= {304}
    assert answer(cli, "show", f"{NEW_BULLETIN}/001") and NEW_BULLETIN in feed(cli)
    answer(cli, *QUESTIONS["verify"])
    assert_decisions_hold(cli, released.answers)


def test_a_released_archive_opens_whole(released, cli):
    assert_decisions_hold(cli, released.answers)
    assert WITHHELD not in {article["id"] for article in exported(cli)}, "even before a sync"
    answer(cli, "sync", "--offline")
    assert_whole(cli, released.answers)
    assert released.site.count() == 0
    assert_goes_on(cli, released)


def test_a_released_backup_restores_whole(released, cli, new_database, tmp_path, monkeypatch):
    monkeypatch.setenv("BOCAJARRO_HOME", str(tmp_path))
    monkeypatch.setenv("BOCAJARRO_DATABASE_URL", new_database())
    assert answer(cli, "import", released.backup)["skipped"] == []
    assert_whole(cli, released.answers)
    assert released.site.count() == 0
    assert_goes_on(cli, released)
