"""New matches are sent once, as a digest, and the URLs stay secret."""

import io
import logging
import shutil

import pytest

from bocajarro_assets.alerts import delivering
from bocajarro_assets.alerts.destinations import destinations_file
from bocajarro_assets.alerts.sending import send
from bocajarro_assets.assets import GRAPH
from bocajarro_assets.backup.restoring import import_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.engine import selection
from bocajarro_assets.engine.deriving import forget, wipe
from bocajarro_assets.engine.planner import State
from bocajarro_assets.orchestration.instance import open_instance
from bocajarro_assets.store.archive import Archive
from tests.support.archiving import HTML, archive_everything, settle, verdict
from tests.support.inboxes import SECRET, mail_server, webhook
from tests.support.reader import reading

pytestmark = pytest.mark.usefixtures("site")
WORDS = "Plantación de zumaques."


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def hook():
    with webhook() as inbox:
        yield inbox


def publish(gazette, count=1):
    articles = gazette.bulletin(gazette.publish()).articles[:count]
    for each in articles:
        gazette.edit(each.id, WORDS)
    return articles


def watch(archive, cli, *urls):
    archive_everything(archive)
    options = [each for url in urls for each in ("--notify", url)]
    assert cli("alert", "add", "zumaque", *options).code == 0


def test_one_digest_reaches_a_mailbox_and_a_webhook(archive, gazette, cli, hook):
    with mail_server() as mail:
        watch(archive, cli, mail.url, hook.url)
        assert cli("alert", "test", "zumaque").out == "E-Mail: sent.\nJSON: sent.\n"
        assert [title for title, _ in mail.take() + hook.take()] == ["BOC: zumaque (prueba)"] * 2
        news = [*publish(gazette, 2), *publish(gazette)]
        settle(archive, refresh=True)
    for inbox in (mail, hook):
        ((title, text),) = inbox
        assert title == "BOC: zumaque (3 artículos nuevos)"
        assert all(each.path in text for each in news)
    assert news[0].title in hook[0][1]
    listed = cli("alert", "matches", "zumaque").out.splitlines()
    assert [line.split("\t")[0] for line in listed] == [each.id for each in reversed(news)]
    assert cli("alert", "matches", "zumaque", "--from", "2021", "--json").json == []


@pytest.mark.slow
def test_nothing_is_sent_twice_and_nothing_old(archive, gazette, cli, hook, tmp_path):
    for old in ("2019/001/001", "2020/003/001"):
        gazette.edit(old, WORDS)
    selection.ask_from(archive, "2020", HTML)
    settle(archive)
    cli("alert", "add", "zumaque", "--from", "2019", "--notify", hook.url)
    archive_everything(archive)
    assert hook == []
    export_warc(archive, tmp_path / "before.warc")
    publish(gazette)
    settle(archive, refresh=True)
    assert len(hook.take()) == 1

    forget(archive, GRAPH["articles"], lambda key: True)
    settle(archive)
    wipe(archive, GRAPH)
    settle(archive)
    cli("alert", "notify", "zumaque", hook.url)
    with Archive(archive.settings.model_copy(update={"home": tmp_path / "restored"})) as restored:
        shutil.copy(destinations_file(archive.settings), destinations_file(restored.settings))
        import_warc(restored, tmp_path / "before.warc")
        settle(restored, refresh=True)
        assert hook == []
        (new,) = publish(gazette)
        settle(restored, refresh=True)
    ((_, text),) = hook
    assert new.path in text and text.count("https://") == 1


def test_a_digest_is_bounded_and_a_match_found_much_later_is_still_sent(
    archive, gazette, cli, hook, monkeypatch
):
    watch(archive, cli, hook.url)
    monkeypatch.setattr(delivering, "_MOST_LISTED", 2)
    early = gazette.bulletin(gazette.publish()).articles[0]
    gazette.publish(2021)  # Nearly a year later.
    publish(gazette, 3)
    settle(archive, refresh=True)
    ((title, text),) = hook.take()
    assert ("3 artículos" in title, text.count("https://")) == (True, 2)
    assert text.endswith(f"1 más en {archive.settings.reader_url}/alerts/zumaque")
    gazette.edit(early.id, WORDS)
    settle(archive, refresh=True)
    ((title, text),) = hook
    assert "1 artículo nuevo" in title and early.path in text


def test_a_failure_is_shown_and_tried_again_and_tells_no_secret(
    archive, gazette, cli, hook, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(logged := io.StringIO())])
    with webhook() as sound:
        watch(archive, cli, hook.url, sound.url, f"json://{SECRET}@127.0.0.1:1/{SECRET}")
        hook.refuses = True
        private, shown = publish(gazette, 2)
        settle(archive, refresh=True)
        failed = verdict(archive, "deliveries", "all")
        assert (failed.state, "503" in failed.reason) == (State.FAILED, True)
        listed, tested = cli("alert", "list"), cli("alert", "test", "zumaque")
        assert ("JSON: failed" in listed.out, tested.code) == (True, 1)

        cli("withhold", private.id)
        cli("alert", "notify", "zumaque", hook.url, sound.url)
        hook.refuses = False
        settle(archive)
    ((_, text),) = hook
    assert shown.path in text and private.path not in text
    assert [title.partition("(")[2] for title, _ in sound] == ["2 artículos nuevos)", "prueba)"]
    assert verdict(archive, "deliveries", "all").state is State.FRESH
    log = cli("alert", "list", "--json").json[0]["destinations"][0]["log"]
    assert (bool(log[0]["failure"]), log[-1]["failure"]) == (True, None)

    export_warc(archive, tmp_path / "a.warc")
    with reading(archive) as client:
        told = [client.get(f"{api}/alerts/zumaque").text for api in ("", "/api")]
        told += [client.get(path).text for path in ("/api/alerts", "/feeds/zumaque.atom")]
    wrong = cli("alert", "add", "agua", "--notify", f"ninguno://{SECRET}")
    told += [failed.reason, listed.out, tested.out, tested.err, wrong.err, logged.getvalue()]
    assert SECRET not in "".join([*told, cli("alert", "list", "--json").out])
    assert (wrong.code, len(cli("alert", "list", "--json").json)) == (2, 1)
    holders = [e for e in tmp_path.rglob("*") if e.is_file() and SECRET.encode() in e.read_bytes()]
    assert holders == [destinations_file(archive.settings)]
    assert holders[0].stat().st_mode & 0o077 == 0
    cli("alert", "remove", "zumaque")
    assert SECRET not in holders[0].read_text()


@pytest.mark.slow
def test_a_sync_sends_it_and_a_failure_turns_the_asset_red(archive, gazette, cli, hook):
    watch(archive, cli, hook.url)
    hook.refuses = True
    publish(gazette)
    assert cli("sync").code == 1
    with open_instance(archive) as instance:
        failed = [run for run in instance.get_runs() if run.is_failure]
        events = str([instance.all_logs(run.run_id) for run in failed])
    assert "zumaque by JSON" in events and SECRET not in events
    hook.refuses = False
    assert (cli("sync").code, len(hook)) == (0, 1)


def test_recipients_share_no_url_so_that_a_retry_repeats_nothing(cli):
    with mail_server() as mail:
        refused = cli("alert", "add", "zumaque", "--notify", f"{mail.url},luis@example.org")
    assert (refused.code, "a URL of its own" in refused.err) == (2, True)
    assert SECRET not in refused.err and cli("alert", "list", "--json").json == []


def test_a_title_stays_text_in_an_email():
    with mail_server() as mail:
        assert send(mail.url, "BOC: ñ", '<a href="x">Anuncio</a> & más') is None
        assert send(mail.url.replace(SECRET, "otra"), "BOC", "Con otra contraseña")
    ((title, text),) = mail
    assert (title, text.strip()) == ("BOC: ñ", '<a href="x">Anuncio</a> & más')
    assert mail.media_type == "text/plain"


@pytest.mark.slow
def test_a_restore_says_when_alerts_have_lost_their_urls(archive, cli, hook, tmp_path):
    cli("alert", "add", "zumaque", "--notify", hook.url)
    export_warc(archive, tmp_path / "a.warc")
    assert "alert notify" not in cli("import", tmp_path / "a.warc").err
    destinations_file(archive.settings).unlink()
    assert "only to their feeds: zumaque" in cli("import", tmp_path / "a.warc").err
