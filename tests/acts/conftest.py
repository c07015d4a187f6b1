"""A few invented acts that repeal, change and follow one another, imported from their pages."""

from datetime import date
from html import escape

import pytest

from bocajarro_assets.backup.saved_files import import_saved
from bocajarro_assets.boc.spanish import MONTHS, WEEKDAYS
from tests.support.archiving import settle
from tests.support.html_pages import in_furniture

CALL = "pruebas selectivas para ingresar en el Cuerpo de {}"
CALLED = f"las {CALL}, convocadas por Orden de 4 de marzo de 2019"
DAYS = {
    "1999/036": date(1999, 3, 24),
    "2019/050": date(2019, 3, 13),
    "2019/090": date(2019, 5, 13),
    "2021/120": date(2021, 6, 14),
}
ARTICLES = {
    "1999/036/001": ("LEY 2/1999, de 4 de marzo, de Faros de Canarias.", "Artículo 1.\nHay faros."),
    "1999/036/002": (
        "LEY 3/1999, de 4 de marzo, de Boyas de Canarias.",
        """Artículo 1.- Objeto.
        Esta ley regula las boyas.
        Artículo 2.- Color.
        Las boyas son <b>rojas</b>.
        Artículo 3.- Amarre.
        Las boyas se amarran con cadena.
        Disposición final.
        Esta ley rige desde mañana.""",
    ),
    "1999/036/003": (
        "DECRETO 5/1999, de 4 de marzo, por el que se aprueba el Reglamento de Torres.",
        """Artículo único.
        Se aprueba el Reglamento.
        ANEXO
        Artículo 1.- Altura.
        Las torres son altas.
        Artículo 2.- Escaleras.
        Las torres tienen escaleras.""",
    ),
    "2019/050/001": (
        f"ORDEN de 4 de marzo de 2019, por la que se convocan {CALL.format('Torreros')}.",
        "Primero.- Convocar dos plazas.",
    ),
    "2019/050/002": (
        f"ORDEN de 4 de marzo de 2019, por la que se convocan {CALL.format('Buzos')}.",
        "Primero.- Convocar una plaza.",
    ),
    "2019/090/001": (
        "CORRECCIÓN de errores de la Orden de 4 de marzo de 2019, que convoca "
        f"{CALL.format('Torreros')} (BOC nº 50, de 13.3.19).",
        "En el apartado primero, donde dice «dos», debe decir «tres».",
    ),
    "2019/090/002": (
        "Dirección General de Faros.- Resolución de 2 de mayo de 2019, por la que se aprueba la "
        f"lista de admitidos en {CALLED.format('Torreros')}.",
        "Primero.- Aprobar la lista.",
    ),
    "2021/120/001": (
        "LEY 4/2021, de 9 de junio, de torres costeras.",
        """PREÁMBULO
        Se ajusta a la Ley 39/2015, de 1 de octubre, y al Decreto 5/1999, de 4 de marzo.
        Artículo 1.
        El artículo 2 de la Ley 3/1999, de 4 de marzo, queda redactado así:
        «Artículo 2.- Color.
        Las boyas son verdes.»
        Disposición derogatoria única.
        Quedan derogadas las siguientes normas:
        a) La Ley 2/1999, de 4 de marzo, de Faros de Canarias.
        b) El artículo 3 de la Ley 3/1999, de 4 de marzo, de Boyas de Canarias.
        c) El Decreto 8/2005, de 1 de febrero (BOC nº 27, de 8.2.05).
        d) La Orden de 7 de julio de 2003, por la que se regula el alumbrado.""",
    ),
    "2021/120/002": (
        "ORDEN de 1 de junio de 2021, por la que se nombra a los aspirantes seleccionados.",
        f"Terminadas {CALLED.format('Torreros')}, se hace el nombramiento.",
    ),
    "2021/120/003": (
        "ORDEN de 2 de junio de 2021, por la que se deroga la Orden de 4 de marzo de 2019.",
        "Así se dispone.",
    ),
}


def _page(identifier, title, body):
    day, number = DAYS[identifier[:8]], int(identifier[9:])
    when = f"{WEEKDAYS[day.weekday()]} {day.day} de {MONTHS[day.month - 1]} de {day.year}"
    paragraphs = "".join(f"<p>{escape(line.strip())}</p>" for line in body.split("\n"))
    return in_furniture(
        f"<h2>BOC Nº {identifier[5:8]}. {when} - {number}</h2>"
        "<h5>I. DISPOSICIONES GENERALES - Consejería de Faros</h5>"
        f"<h3>{number} - {title}</h3>{paragraphs}"
    )


@pytest.fixture
def laws(archive, tmp_path):
    for identifier, (title, body) in ARTICLES.items():
        path = tmp_path / "saved" / "boc" / f"{identifier}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_page(identifier, title, body))
    import_saved(archive, tmp_path / "saved")
    settle(archive, offline=True)
    return archive
