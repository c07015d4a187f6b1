"""WARC backups, and the WARCs of other tools."""

import base64
import gzip
import hashlib
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

from bocajarro_assets.backup.importing import import_downloads
from bocajarro_assets.backup.kept_rows import kept_tables
from bocajarro_assets.backup.restoring import import_warc, is_warc
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.addresses import WWW, known_address
from bocajarro_assets.coverage.holdings import holdings
from bocajarro_assets.datasets.freezing import create_dataset
from bocajarro_assets.datasets.tables import dataset_partitions, remove_dataset
from bocajarro_assets.demo import faults
from bocajarro_assets.errors import BocajarroError, UsageError
from bocajarro_assets.privacy.withholding import withheld_ids
from bocajarro_assets.settings import INVENTED_MARKER, Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.filters import read_filter
from bocajarro_assets.store.pages import Download, Provenance
from bocajarro_assets.store.tables import article, page
from tests.support.archiving import archive_everything, derived_tables, rows, settle
from tests.support.tampering import tamper

ARTICLE = "/boc/2020/001/001.html"
LONG_AGO = datetime(2020, 6, 1, 12, 0, 0, 123456, UTC)


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def empty(tmp_path):
    with Archive(Settings(home=tmp_path / "empty", database_url=None)) as archive:
        yield archive


@pytest.fixture
def backup(archive, site, tmp_path):
    archive_everything(archive)
    return export_warc(archive, tmp_path / "backup.warc.gz").path


def portable_pages(archive):
    stored = {each.id: each._asdict() for each in rows(archive, page)}
    for each in stored.values():
        holder = stored.get(each["shared_content_with_page_id"])
        each["shared_content_with_page_id"] = holder and (holder["url"], holder["created_at"])
        del each["id"]
    return sorted(stored.values(), key=lambda each: (each["url"], each["created_at"]))


def write_warc(path, *answers):
    """Each is a URL, the answer as it was on the wire, and any further WARC fields."""
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, wire, *fields in answers:
            fields = {"WARC-Date": "2020-06-01T12:00:00Z", **dict(fields)}
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(wire), len(wire), "", fields)
            )
    return path


def ok(body, *headers):
    headers = headers or [f"Content-Length: {len(body)}"]
    return "\r\n".join(["HTTP/1.1 200 OK", *headers, "", ""]).encode() + body


def test_a_backup_restores_everything_into_postgresql(archive, site, gazette, tmp_path, postgres):
    site.gzip = True
    issuer = gazette.article("2020/001/001").issuer
    archive.settings.issuers_file.write_text(f'[[issuer]]\nname = "Ñ"\nspellings = ["{issuer}"]\n')
    gazette.remove("/boc/2019/001/002.html")
    archive_everything(archive)
    original = gazette.page(ARTICLE)
    gazette.edit("2020/001/001", "Párrafo añadido.")
    settle(archive, refresh=True)
    site.conditional = False
    settle(archive, refresh=True)
    odd = [("x-note", "año\r\nContent-Encoding: gzip"), ("bad name\n", " "), ("x-note", "")]
    older = Download(known_address(ARTICLE), original, LONG_AGO, Provenance.IMPORT, odd)
    import_downloads(archive, [older], keep_repeats=True)
    settle(archive)

    report = export_warc(archive, tmp_path / "backup.warc.gz")
    stored = rows(archive, page)
    assert report.pages == len(stored)
    assert report.revisits == sum(each.content is None for each in stored) > 0
    check = [sys.executable, "-m", "warcio.cli", "check", report.path]
    assert subprocess.run(check, check=False).returncode == 0
    with report.path.open("rb") as file:
        read = [
            (each.rec_headers, each.content_stream().read(), each.http_headers)
            for each in ArchiveIterator(file)
        ]
    assert {fields.protocol for fields, *_ in read} == {"WARC/1.1"}
    assert {
        fields["WARC-Profile"].split("/")[-1] for fields, *_ in read if "WARC-Profile" in fields
    } == {
        "server-not-modified",
        "identical-payload-digest",
    }
    own = [body for fields, body, _ in read if fields["WARC-Target-URI"] == WWW + ARTICLE]
    assert own == [original, gazette.page(ARTICLE), b"", original]
    assert not any(http and "Content-Encoding" in http for *_, http in read)

    with Archive(Settings(home=tmp_path / "new", database_url=postgres.new_database())) as new:
        assert import_warc(new, report.path).added == len(stored)
        assert portable_pages(new) == portable_pages(archive)
        assert all(rows(new, table) == rows(archive, table) for table in kept_tables().values())
        assert "Ñ" in new.settings.issuers_file.read_text()
        settle(new, offline=True)
        assert derived_tables(new) == derived_tables(archive)
        again = import_warc(new, report.path)
        assert (again.added, again.already_stored, again.skipped) == (0, len(stored), [])
        assert export_warc(new, tmp_path / "back.warc").pages == len(stored)
    assert (tmp_path / "back.warc").read_bytes().startswith(b"WARC/1.1")
    assert import_warc(archive, tmp_path / "back.warc").already_stored == len(stored)


def test_export_leaves_the_archives_own_files_alone(archive, tmp_path):
    (tmp_path / "link.warc").symlink_to(archive.settings.home / "archive.db")
    for path in (archive.settings.issuers_file, tmp_path / "link.warc", tmp_path):
        with pytest.raises(UsageError):
            export_warc(archive, path)


def test_a_damaged_page_never_replaces_a_good_backup(archive, backup, empty, tmp_path):
    before = backup.read_bytes()
    tamper(archive, "UPDATE page SET content = :bytes WHERE id = 5", bytes=b"rot")
    with pytest.raises(BocajarroError, match="not replaced"):
        export_warc(archive, backup)
    assert backup.read_bytes() == before
    with pytest.raises(BocajarroError, match="holds all the others"):
        export_warc(archive, tmp_path / "rest.warc")
    assert import_warc(empty, tmp_path / "rest.warc").added == len(rows(archive, page)) - 1
    assert not list(tmp_path.glob(".*"))


def test_invented_pages_are_marked_and_refused(archive, backup, empty):
    (archive.settings.home / INVENTED_MARKER).touch()
    export_warc(archive, backup)
    with backup.open("rb") as file:
        assert all("Bocajarro-Invented" in each.rec_headers for each in ArchiveIterator(file))
    with pytest.raises(UsageError, match="invented"):
        import_warc(empty, backup)
    assert rows(empty, page) == []


def flip(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def test_a_damaged_file_says_so_and_keeps_what_was_read(archive, backup, tmp_path):
    packed = backup.read_bytes()
    plain = gzip.decompress(packed)
    middle = plain.index(b"WARC/1.1\r\n", len(plain) // 2)
    in_a_record = packed.index(b"\x1f\x8b\x08", len(packed) // 2) + 100
    damaged = {
        "cut short": [packed[:in_a_record], plain[:middle], plain[: middle + 2000]],
        "cut short|incomplete": [plain[: middle + 90]],
        "compression is damaged": [flip(packed, len(packed) - 6)],
        "does not match its digest": [flip(plain, plain.index(b"<p", middle))],
        "not a WARC record": [plain[:middle] + b"rubbish\n"],
        "over 1 MiB": [plain[:middle] + b"WARC/1.1\r\n" + b"x: y\r\n" * 200_000],
    }
    whole = portable_pages(archive)
    with Archive(Settings(home=tmp_path / "new", database_url=None)) as new:
        for cause, contents in damaged.items():
            for content in contents:
                (tmp_path / "bad.warc").write_bytes(content)
                with pytest.raises(BocajarroError, match=rf"({cause}).*kept: [1-9]"):
                    import_warc(new, tmp_path / "bad.warc")
                assert all(each in whole for each in portable_pages(new))
        import_warc(new, backup)
        assert portable_pages(new) == whole


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
def test_what_wget_captured(archive, site, gazette, tmp_path):
    def wget(name, *options):
        command = ["wget", "-q", "--no-config", "--no-proxy", "-t1", "-O", "out", *options]
        urls = [site.url + path for path in gazette.paths()]
        subprocess.run([*command, f"--warc-file={name}", *urls], cwd=tmp_path, check=False)
        return tmp_path / f"{name}.warc.gz"

    site.gzip = True
    spoiled = [f"/boc/2019/001/00{n}.html" for n in (1, 2, 3)] + ["/boc/2019/002/001.html"]
    for path, fault in zip(
        spoiled, (404, faults.CutOff(), faults.ErrorPage(), faults.CutOffUnmeasured()), strict=True
    ):
        site.fail(path, fault)
    report = import_warc(archive, wget("zipped", "--compression=gzip"))
    assert {name for name, _ in report.skipped} <= {site.url + path for path in spoiled}
    assert {each.url for each in rows(archive, page)} == {
        WWW + path for path in gazette.paths() if path not in spoiled
    }

    first = wget("first", "--warc-cdx")
    second = wget("second", "--warc-dedup=first.cdx")
    assert b"WARC-Type: revisit" in gzip.decompress(second.read_bytes())
    assert b"WARC-Target-URI: <http" in gzip.decompress(first.read_bytes())
    with Archive(Settings(home=tmp_path / "new", database_url=None)) as new:
        assert all("import that WARC first" in why for _, why in import_warc(new, second).skipped)
        assert import_warc(new, first).added == len(list(gazette.paths()))
        repeats = import_warc(new, second)
        assert (repeats.added + repeats.already_stored, repeats.skipped) == (
            len(list(gazette.paths())),
            [],
        )
        settle(new, offline=True)
        assert [(each.id, each.title, bool(each.body)) for each in rows(new, article)] == [
            (each.id, each.title, True) for each in gazette.articles()
        ]


def test_only_whole_pages_of_the_gazette_are_stored(archive, gazette, tmp_path):
    url, body = WWW + ARTICLE, gazette.page(ARTICLE)
    zipped = gzip.compress(body)
    chunks = b"".join(
        b"%x\r\n%b\r\n" % (len(part), part) for part in (zipped[:99], zipped[99:], b"")
    )
    encodings = "Transfer-Encoding: Chunked", "Content-Encoding: gzip"
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    unusable = [
        ("truncated", url, ok(chunks[:-5], *encodings)),
        ("truncated", url, ok(zipped[:-9], encodings[1])),
        ("truncated", url, ok(body), ("WARC-Truncated", "length")),
        ("truncated", url, ok(body[:-1], f"Content-Length: {len(body)}")),
        ("over the limit", url, ok(faults.GzipBomb().answer("", b"").body, encodings[1])),
        ("not supported", url, ok(body, "Content-Encoding: br")),
        ("HTTP 206", url, ok(body).replace(b"200 OK", b"206 Partial")),
        ("in the future", url, ok(body), ("WARC-Date", tomorrow)),
        ("its date", url, ok(body), ("WARC-Date", "yesterday")),
        ("malformed", url, ok(body), ("Bocajarro-Download", '["elsewhere", 200, []]')),
        ("not the address", "https://example.org/robots.txt", ok(b"User-agent: *\n")),
        ("another host", "https://example.org/boc/2020/002/001.html", ok(body)),
    ]
    answers = [each[1:] for each in unusable] + [(url, ok(chunks, *encodings))]
    report = import_warc(archive, write_warc(tmp_path / "mixed", *answers))
    assert is_warc(tmp_path / "mixed")
    for (expected, *_), skipped in zip(unusable, report.skipped, strict=True):
        assert expected in skipped.reason
    assert rows(archive, page, "url", "size", "source") == [(url, len(body), "import")]


@pytest.mark.parametrize("encode", [base64.b16encode, base64.b32encode, base64.urlsafe_b64encode])
def test_a_record_as_other_tools_spell_it_is_read_and_checked(empty, gazette, tmp_path, encode):
    body = gazette.page(ARTICLE)
    block = b"HTTP/1.0 200 OK\nX-Note: a\xf1o\n nuevo\n\n" + body

    def written(digested):
        head = (
            f"WARC/1.0\r\nwarc-type: response\r\nWARC-Target-URI: <{WWW + ARTICLE}>\r\n"
            f"WARC-Date:2020-06-01T12:00:00Z\r\nContent-Length: {len(block)}\r\n"
            f"WARC-Payload-Digest: SHA-256:{encode(hashlib.sha256(digested).digest()).decode()}"
        )
        (tmp_path / "a.warc").write_bytes(b"%b\r\n\r\n%b\r\n\r\n" % (head.encode(), block))
        return tmp_path / "a.warc"

    with pytest.raises(BocajarroError, match=r"does not match its digest.*kept: 0"):
        import_warc(empty, written(block))
    assert import_warc(empty, written(body)).added == 1
    assert rows(empty, page, "size", "headers") == [(len(body), [["x-note", "año nuevo"]])]


def test_an_older_capture_does_not_displace_a_newer(archive, site, gazette, tmp_path, cli):
    old = write_warc(tmp_path / "old.warc.gz", (WWW + ARTICLE, ok(gazette.page(ARTICLE))))
    gazette.edit("2020/001/001", "Párrafo añadido.")
    archive_everything(archive)
    assert cli("import", old, "--json").json["added"] == 1
    assert "Párrafo añadido." in rows(archive, article, id="2020/001/001")[0].body


def test_half_a_restore_withholds_what_robots_txt_forbids(archive, site, gazette, empty, tmp_path):
    archive_everything(archive)
    gazette.robots = f"User-agent: *\nDisallow: {ARTICLE}\n"
    settle(archive, refresh=True)
    whole = export_warc(archive, tmp_path / "backup.warc").path.read_bytes()
    after_the_article = whole.index(b"WARC/1.1\r\n", whole.index(gazette.page(ARTICLE)))
    (tmp_path / "cut.warc").write_bytes(whole[:after_the_article])
    with pytest.raises(BocajarroError, match="cut short"):
        import_warc(empty, tmp_path / "cut.warc")
    settle(empty, offline=True)
    with empty.read() as connection:
        assert withheld_ids(connection) == {"2020/001/001"}


def test_a_dataset_takes_in_nothing_from_its_namesake(archive, site, tmp_path):
    archive_everything(archive)
    create_dataset(archive, "study", read_filter("2019", "2019"))
    backup = export_warc(archive, tmp_path / "backup.warc").path
    assert import_warc(archive, backup).skipped == []
    with archive.write() as connection:
        remove_dataset(connection, "study")
    create_dataset(archive, "study", read_filter("2020", "2020"))
    assert [each.name for each in import_warc(archive, backup).skipped] == ["the dataset study"]
    with archive.read() as connection:
        assert dataset_partitions(connection, "study") == ["2020-001", "2020-002", "2020-003"]


def test_status_is_the_same_after_a_restore(archive, site, gazette, empty, tmp_path):
    gazette.robots = f"User-agent: *\nDisallow: {ARTICLE}\nDisallow: /boc/2019/002/\n"
    gazette.remove("/boc/2019/001/002.html")
    gazette.remove("/boc/2020/003/")
    archive_everything(archive)
    gazette.remove("/boc/2020/002/002.html")
    settle(archive, refresh=True)
    import_warc(empty, export_warc(archive, tmp_path / "backup.warc").path)
    settle(empty, offline=True)
    totals = []
    for each in (archive, empty):
        with each.read() as connection:
            totals.append(holdings(connection).total)
    assert totals[0] == totals[1]
    assert [(each.forbidden, each.gone) for each in vars(totals[1]).values()] == [(1, 1), (1, 2)]
