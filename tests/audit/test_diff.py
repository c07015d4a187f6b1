"""`diff`: a page's versions."""

import re

import pytest

from bocajarro_assets.demo import faults
from bocajarro_assets.demo.gazette import Gazette
from tests.support.archiving import archive_everything, settle
from tests.support.quality import failing, report_of, reprint, rewrite

ARTICLE = "/boc/2020/001/001.html"


@pytest.fixture
def gazette():
    return Gazette([2020], 1, 2)


def test_text_markup_error_pages_and_removals_are_told_apart(archive, site, gazette, cli):
    archive_everything(archive)
    dropped = gazette.article("2020/001/002")
    for change in (
        lambda: gazette.restyle(ARTICLE),
        lambda: site.fail(ARTICLE, faults.ErrorPage()),
        lambda: gazette.unlist(dropped.id),
        lambda: gazette.edit("2020/001/001", "Párrafo añadido."),
        lambda: gazette.remove(ARTICLE),
        gazette.publish,
    ):
        change()
        settle(archive, refresh=True)
    found = cli("diff", "2020/1/1", "--json").json
    assert [each["change"] for each in found["versions"]] == [
        "first version",
        "new markup, same text",
        "error page",
        "same as before",
        "new text",
    ]
    assert found["versions"][-1]["lines"] == [{"sign": "+", "text": "Párrafo añadido."}]
    assert [(each["cause"], each["back_at"]) for each in found["removals"]] == [("HTTP 404", None)]
    gazette.restore(ARTICLE)
    settle(archive, refresh=True)
    assert "removed from the site (HTTP 404), back at" in cli("diff", "2020/1/1").out

    (line,) = cli("diff", "2020/1", "--json").json["versions"][1]["lines"]
    assert line["sign"] == "-" and dropped.title in line["text"]
    assert "+ https://www.gobiernodecanarias.org/boc/2020/002/" in cli("diff", "2020").out
    assert cli("diff", "2020/9/9").code == 1


@pytest.mark.parametrize("database_url", [None])
@pytest.mark.parametrize("gazette", [Gazette([2009], 2, 3, annexes=True, pdf_only=["2009-001"])])
def test_a_change_in_a_pdf_or_in_a_link_to_one_is_a_change(archive, site, gazette, cli):
    archive_everything(archive, pdfs=True)
    annexed = next(each for each in gazette.bulletin("2009-002").articles if each.annex)
    link = re.search(r"anexo-[\d-]+\.pdf", gazette.page(annexed.path).decode())[0]

    def changes(ref):
        return [each["change"] for each in cli("diff", ref, "--json").json["versions"]]

    assert changes(annexed.id) == ["first version", "text added from a PDF"]
    reprint(gazette, "2009/001/002", "en Tacoronte")
    rewrite(gazette, annexed.path, link, "anexo-1-2.pdf")
    settle(archive, refresh=True)

    assert changes("2009/001/002") == ["first version", "new text"]
    assert " en Tacoronte.+}" in cli("diff", "2009/001/002").out
    assert changes("2009/001/001") == ["first version", "new file, same text"]
    assert changes(annexed.id) == ["first version", "new link to an annex"]
    assert failing(report_of(archive))["text_unchanged"] == ["2009/001/002", annexed.id]
