import pytest

from bocajarro_assets.boc.issuers import IssuersError, parse_issuers
from bocajarro_assets.errors import UsageError
from bocajarro_assets.store.tables import activity, article
from tests.support.archiving import archive_everything, rows, settle

ENTRY = '[[issuer]]\nname = "Consejería de Prueba"\nspellings = ["{}"]\n'


def renamed(archive):
    return rows(archive, article, issuer="Consejería de Prueba")


def test_an_edit_reruns_only_the_partitions_inside_its_dates(archive, site, gazette):
    archive_everything(archive)
    bulletin = gazette.bulletin("2019-002")
    printed, day = bulletin.articles[0].issuer, bulletin.published_on
    file = archive.settings.issuers_file
    file.write_text(f"\ufeff{ENTRY.format(printed.upper())}from = {day}\nuntil = {day}\n", "utf-8")
    site.reset()
    ran = settle(archive)
    assert [key for asset, key in ran if asset == "articles"] == ["2019-002"]
    months = sorted(key for asset, key in ran if asset == "activity")
    assert f"{day:%Y-%m}" == months[0] and months[-1] < f"2020-{day:%m}"
    assert {row.issuer_label for row in renamed(archive)} == {printed}
    assert rows(archive, activity, issuer="Consejería de Prueba")
    assert site.count() == 0

    before = rows(archive, article)
    file.write_text("[[issuer]]\nname = 3\n")
    with pytest.raises(UsageError, match=r"issuers\.toml: the entry at line 1 needs name"):
        settle(archive)
    assert rows(archive, article) == before

    file.unlink()
    settle(archive)
    assert renamed(archive) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[issuer]]\nname = "sin cerrar\n', "line 2"),
        ('\n[issuer]\nname = "A"\n', "line 2: .* start each entry with"),
        ("[[issuers]]\n", '"issuers" is out of place'),
        (
            ENTRY.format("A") + "\n" + ENTRY.format("B") + "hasta = 1\n",
            'line 5 has the key "hasta"',
        ),
        (ENTRY.format("A") + 'from = "01/02/1990"\n', "write a date as"),
        (ENTRY.format("A") + "from = 1999-01-01\nuntil = 1990-01-01\n", "before it starts"),
        (ENTRY.format(""), "needs spellings"),
        (ENTRY.format("C.A") + ENTRY.format("c. a").replace("Prueba", "Otra"), "line 4 .* line 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(IssuersError, match=message):
        parse_issuers(text)
