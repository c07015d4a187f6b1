"""Importing pages as people save them."""

import os
import shutil
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from functools import partial
from pathlib import Path
from time import time

import pytest

from bocajarro_assets.backup.restoring import import_warc, is_warc
from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.backup.writing import export_warc
from bocajarro_assets.boc.records import Heading
from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.pdf import cut_pdf
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.tables import article, page
from tests.support.archiving import archive_everything, rows, settle
from tests.support.real_pages import SITE, needs_real_pages


@pytest.fixture
def database_url():
    return None


def save(path, content="A", saved_at=1000):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    os.utime(path, (saved_at, saved_at))
    return path


def test_a_page_that_went_back_to_earlier_bytes_is_a_new_version(archive, tmp_path):
    path = tmp_path / "boc/2020/062/001.html"
    saves = [("A", 10), ("A", 20), ("B", 30), ("A", 20), ("A", 5), ("A", 40), ("A", 40)]
    added = [import_saved(archive, save(path, *each)).added for each in saves]
    assert added == [1, 0, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("2024/001/boc/2020/062/index.html?x=1", "2020/062/"),
        ("boc/2020/062/001.html@x=1.html", "2020/062/001.html"),
        ("archivo/2020/062/001 (1).HTML", "2020/062/001.html"),
    ],
)
def test_a_file_is_known_by_its_path(archive, tmp_path, name, path):
    import_saved(archive, save(tmp_path / name))
    assert rows(archive, page, "url") == [(f"https://www.gobiernodecanarias.org/boc/{path}",)]


def test_only_the_pages_as_served_are_taken_from_a_mirror_named_like_a_year(archive, tmp_path):
    mirror = tmp_path / "2024"
    save(mirror / "index.html", "the government's home page")
    save(mirror / "boc/2020/062/001.html", "with its links rewritten")
    save(mirror / "boc/2020/062/001.html.orig", "served")
    (mirror / "boc/2020/062/002.html").symlink_to(save(tmp_path / "2019/001/002.html", "linked"))
    assert len(import_saved(archive, mirror).skipped) == 2
    stored = [(url[-17:], size) for url, size in rows(archive, page, "url", "size")]
    assert sorted(stored) == [("2020/062/001.html", 6), ("2020/062/002.html", 6)]


def test_an_old_copy_with_new_times_undoes_nothing(archive, site, gazette, tmp_path):
    archive_everything(archive)
    old = {path: gazette.page(path) for path in gazette.paths() if path.endswith(".html")}
    gazette.edit("2019/001/001", "Párrafo añadido.")
    gazette.robots = "User-agent: *\nDisallow: /boc/2020/002/002.html\n"
    settle(archive, refresh=True)
    copy = tmp_path / "copy"
    for path, content in old.items():
        save(copy / path.lstrip("/"), content.decode(), time())
    save(copy / "robots.txt", "User-agent: *\nDisallow: /otros/\n", time())
    report = import_saved(archive, copy)
    assert (report.added, [each.name for each in report.skipped]) == (0, ["robots.txt"])
    save(copy / "robots.txt", gazette.robots + "Disallow: /otros/\n", time())
    assert import_saved(archive, copy).added == 1


def test_a_lone_robots_txt_is_told_where_to_go(archive, tmp_path):
    rules = "User-agent: *\r\nDisallow: /boc/2020/002/002.html"
    (skipped,) = import_saved(archive, save(tmp_path / "robots.txt", rules)).skipped
    host = skipped.reason.split()[-1]
    assert import_saved(archive, save(tmp_path / host / "robots.txt", rules)).added == 1


@pytest.mark.parametrize("file_first", [False, True])
def test_a_file_never_outranks_a_download(archive, site, gazette, tmp_path, file_first):
    """The archive has never seen the file's bytes, and the download comes from a backup."""
    old = gazette.page("/boc/2019/001/001.html").decode()
    gazette.edit("2019/001/001", "Párrafo añadido.")
    archive_everything(archive)
    backup = export_warc(archive, tmp_path / "backup.warc").path
    copy = save(tmp_path / "copy/boc/2019/001/001.html", old, time())
    with Archive(Settings(home=tmp_path / "new")) as new:
        imports = [partial(import_warc, new, backup), partial(import_saved, new, copy)]
        for run in reversed(imports) if file_first else imports:
            assert run().added
        settle(new, offline=True)
        assert "Párrafo añadido." in rows(new, article, id="2019/001/001")[0].body


def stored_paths(archive):
    return {"/boc/" + url.partition("/boc/")[2] for (url,) in rows(archive, page, "url")}


def test_pages_and_pdfs_under_any_name_are_known_by_what_they_say(archive, tmp_path):
    gazette = Gazette([2001, 2020], 2, 3, annexes=True)
    paths = {path for path in gazette.paths() if path != "/robots.txt"}
    paths |= {gazette.article("2020/001/002").pdf_path, gazette.article("2001/001/002").pdf_path}
    paths |= {gazette.bulletin(key).pdf_path for key in ("2001-001", "2020-001")}
    # An invented annex of these years prints no running head, so nothing in it says what it is.
    paths = sorted((path for path in paths if "anexo" not in path), reverse=True)
    files = [tmp_path / f"BOC - guardado {number}" for number in range(len(paths))]
    for file, path in zip(files, paths, strict=True):
        file.write_bytes(gazette.page(path))
    assert import_saved(archive, *files).skipped == []
    assert stored_paths(archive) == set(paths)


def test_an_annex_is_known_by_its_printed_pages(archive, tmp_path):
    gazette = Gazette([2001], 2, 3, annexes=True)
    annexed = next(each for each in gazette.articles() if each.annex)
    slot, saved = annexed.slot, tmp_path / "saved"
    save(saved / "página.html", gazette.page(annexed.path).decode())
    heading = Heading(slot.year, slot.number, slot.published_on, None, False)
    (saved / "anexo.pdf").write_bytes(cut_pdf(heading, [], annexed.old_annex_page, 1))
    assert import_saved(archive, saved).skipped == []
    assert stored_paths(archive) == {annexed.path, annexed.annex_path}


def test_an_articles_address_is_never_made_up_from_its_number(archive, gazette, tmp_path):
    article = gazette.article("2020/001/002")
    text = gazette.page(article.path).decode()
    [skipped] = import_saved(archive, save(tmp_path / "a.html", text)).skipped
    assert "`bocajarro sync --bulletin 2020/001`" in skipped.reason
    saved = tmp_path / "saved"
    note = f"<!-- saved from url=(0057)https://www.gobiernodecanarias.org{article.path} -->"
    save(saved / "BOC.html", note + text)
    save(saved / "BOC_files" / "boc.css")
    assert import_saved(archive, saved).skipped == []
    assert stored_paths(archive) == {article.path}


def test_a_page_saved_as_a_single_file(archive, gazette, tmp_path):
    message = MIMEMultipart("related")
    message.attach(MIMEText(gazette.page("/boc/2020/001/").decode(), "html", "utf-8"))
    import_saved(archive, save(tmp_path / "BOC.mhtml", message.as_string()))
    assert stored_paths(archive) == {"/boc/2020/001/"}


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "xztar"])
def test_a_zip_or_tar_is_to_be_unpacked(archive, tmp_path, form):
    save(tmp_path / "site/boc/2020/062/001.html", saved_at=time())
    packed = Path(shutil.make_archive(tmp_path / "pages", form, tmp_path / "site"))
    assert not is_warc(packed)
    assert "unpack it" in import_saved(archive, packed).skipped[0].reason


@needs_real_pages
def test_real_pages_and_pdfs_under_other_names(archive, tmp_path):
    real = [*SITE.glob("boc/**/*.*"), *SITE.parent.glob("more/boc/**/*.pdf")]
    for number, path in enumerate(real):
        shutil.copy(path, save(tmp_path / "saved" / f"BOC {number}{path.suffix}"))
    [skipped] = import_saved(archive, tmp_path / "saved").skipped
    assert "article 1352 of bulletin 2025/068" in skipped.reason  # It links to no twin.
    paths = {"/boc/" + str(path).rpartition("/boc/")[2].removesuffix("index.html") for path in real}
    assert stored_paths(archive) == paths - {"/boc/2025/068/1352.html"}
