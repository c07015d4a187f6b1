"""The real scans. `make bench BENCH="--only scans"` has the comparison with Tesseract."""

import pytest

from bocajarro_assets.scans.engine import read_picture
from bocajarro_assets.store.tables import article
from tests.support.archiving import rows
from tests.support.real_pages import SITE, needs_real_pages
from tests.support.scan_labels import errors, labels, pictures_of

pytestmark = [needs_real_pages, pytest.mark.slow]


def test_98_in_100_words_and_numbers_are_right():
    wrong_words = wrong_numbers = 0
    for label in labels():
        readings = map(read_picture, pictures_of(label))
        words, numbers = errors(label, " ".join(w.text for each in readings for w in each.words))
        wrong_words, wrong_numbers = wrong_words + words, wrong_numbers + numbers
    assert len(labels()) >= 20
    assert wrong_words < 0.02 * sum(each.words.total() for each in labels())
    assert wrong_numbers < 0.02 * sum(each.numbers.total() for each in labels())


@pytest.mark.parametrize("database_url", [None])
def test_a_bulletin_imported_with_the_defaults_lacks_only_its_map(cli, archive, monkeypatch):
    monkeypatch.delenv("BOCAJARRO_READ_SCANS")
    assert cli("import", SITE / "boc/2001/118/boc-2001-118.pdf").code == 0
    [hit] = cli("search", "FEUROCAN", "--json").json["results"]
    [found] = rows(archive, article, id=hit["id"])
    assert "[Texto leído por máquina de las páginas 14050 a 14051]" in found.body
    cells = [row.strip("| ").split(" | ") for row in found.body.splitlines()]
    assert [row[-1] for row in cells if row[0] == "FEUROCAN"] == ["20.000.000", "8.449.000"]
    [with_map] = rows(archive, article, text_missing=True)
    assert with_map.id == "2001/118/053" and "sin texto legible" in with_map.body
    pages = cli("status", "--json").json["scans"]["pages"]
    assert pages == {"read": 13, "partly_read": 1, "illegible": 0, "unread": 0}
