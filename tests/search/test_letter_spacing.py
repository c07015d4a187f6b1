import pytest

from bocajarro_assets.boc.spanish import close_up
from tests.support.indexing import IndexedTexts, article_row


@pytest.mark.parametrize(
    ("printed", "closed"),
    [
        ("En su virtud,\nR E S U E L V O:", "En su virtud,\nRESUELVO:"),
        ("R e s u e l v o", "Resuelvo"),
        ("A N E X O I I I", "ANEXO III"),
        ("A N E X O  B", "ANEXO B"),
        ("A N E X O Ú N I C O", "ANEXO ÚNICO"),
        ("H E C H O S P R O B A D O S", "HECHOS PROBADOS"),
        ("LA O R D E N A N Z A DE", "LA ORDENANZA DE"),
        ("los grupos A B C D", "los grupos A B C D"),
        ("A y B o C", "A y B o C"),
        ("A\tE\tI\tO", "A\tE\tI\tO"),
    ],
)
def test_closing_up(printed, closed):
    assert close_up(printed) == closed


def test_a_letter_spaced_word_is_found_however_it_is_typed(tmp_path):
    spaced = article_row("2020/001/001", "R E S U E L V O:\nAprobar.\nA N E X O I I")
    with IndexedTexts(tmp_path, [spaced, article_row("2020/001/002", "Anexo I")]) as texts:
        for query in "resuelvo", '"anexo II"', "R E S U E L V O":
            assert texts.ids(query) == ["2020/001/001"]
