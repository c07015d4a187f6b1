"""What a text does to the acts that it names. All of it is invented."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocajarro_assets.boc.citations import find_citations

TITLE = "LEY 4/2021, de 9 de junio, de torres costeras."
A = "Ley 1/1999, de 4 de marzo, de faros"
B = "Ley 2/2001, de 5 de abril, de boyas"
C = "Decreto 3/2002, de 6 de mayo, por el que se regulan las balizas"
ORDER = "Orden de 7 de julio de 2003, por la que se regula el alumbrado"
REPEAL = "Disposición derogatoria única.\n\n"
NAMES = {"1/1999": "A", "2/2001": "B", "3/2002": "C", None: "O"}


def stated(body, title=TITLE, **more):
    """Each change, as "relation act provision…"."""
    found = find_citations(title, body, date(2021, 6, 20), **more)
    changes = (
        " ".join([each.relation, NAMES[each.act_number], *each.provisions])
        for each in found
        if each.relation != "cites"
    )
    return "; ".join(dict.fromkeys(changes)).replace("articulo-", "").replace("disposicion-", "")


REPEALS = {
    f"Queda derogada la {A}.": "repeals A",
    f"Queda expresamente derogada, en su totalidad, la {A}.": "repeals A",
    f"La {A}, queda derogada.": "repeals A",
    f"Esta ley deroga la {A}.": "repeals A",
    f"A la entrada en vigor de esta ley quedarán derogados la {A}, el {C}, y la {ORDER}.": (
        "repeals A; repeals C; repeals O"
    ),
    f"Quedan derogadas la {A} y la {B}, así como cuantas normas se opongan a esta ley.": (
        "repeals A; repeals B"
    ),
    f"Se derogan cuantas normas se le opongan y, en particular, la {A}.": "repeals A",
    f"Quedan derogadas las disposiciones que se opongan a esta ley y, expresamente, el {C}.": (
        "repeals C"
    ),
    f"Quedan derogadas todas las normas en lo que la contradigan y, en especial:\n\n- La {A}.": (
        "repeals A"
    ),
    f"Sin perjuicio de la disposición transitoria primera, queda derogado el {C}.": "repeals C",
    f"Queda derogado el {C}, sin perjuicio de lo dicho en la disposición transitoria.": "repeals C",
    f"Queda derogado el Reglamento de la {A}, aprobado por {C}.": "repeals C",
    f"Queda derogada la {ORDER} en los puertos.": "repeals O",
    f"Queda derogada la {A}, modificada por la {B}.": "repeals A",
    f"Queda derogada la Ley 1/1999, de 4 de marzo, por la que se modifica la {B}.": "repeals A",
    f"Se derogan la Ley 1/1999, de 4 de marzo, por la que se modifican la {B}, y el {C}.": (
        "repeals A"
    ),
    f"Se derogan la Ley 1/1999, de 4 de marzo, de reforma de la {B}, y del {C}.": "repeals A",
    f"Quedan derogadas:\n\n1\\. {A}.\n\n2\\. {C}.\n\n3\\. Las referencias a la {B} subsisten.": (
        "repeals A; repeals C"
    ),
    "Quedan derogados los Decretos 3/2002, de 6 de mayo, y 1/1999, de 4 de marzo.": (
        "repeals C; repeals A"
    ),
    # In part.
    f"Se derogan los artículos 4 a 6 y 9 bis, y el anexo II de la {A}.": (
        "repeals_part A 4 5 6 9-bis anexo-2"
    ),
    f"Se derogan el artículo 4 de la {A}, y la {B}.": "repeals_part A 4; repeals B",
    f"Se derogan la {A}, y la disposición final segunda del {C}.": (
        "repeals A; repeals_part C final-2"
    ),
    f"El artículo 4 de la {A}, queda derogado.": "repeals_part A 4",
    f"Queda derogada la {A}, en sus artículos 4 y 7.": "repeals_part A 4 7",
    f"La {A}, queda derogada en sus artículos 4 y 7.": "repeals_part A 4 7",
    f"Queda derogada parcialmente la {A}.": "repeals_part A",
    f"Queda parcialmente derogada la {A}.": "repeals_part A",
    f"Queda derogada la {A}, salvo su artículo 12.": "repeals_part A",
    f"Salvo su artículo 12, queda derogada la {A}.": "repeals_part A",
    f"Queda derogada, con excepción de su título II, la {A}.": "repeals_part A",
    f"Queda derogada la {A} (excepto el anexo), y la {B}.": "repeals_part A; repeals B",
    f"Queda derogada la {A}, en lo relativo a las torres.": "repeals_part A",
    f"Quedan derogadas la {A}, y la {B}, en cuanto se opongan a esta ley.": (
        "repeals_part A; repeals_part B"
    ),
    f"Quedan derogadas, en lo que se opongan a esta ley:\n\na) La {A}.": "repeals_part A",
    f"Quedan derogados los preceptos de la {A}, que regulan las torres.": "repeals_part A",
    f"Queda derogada la {A}. No obstante, su artículo 3 seguirá en vigor.": "repeals_part A",
    f"1. Queda derogada la {A}.\n\n2. Se mantiene vigente el anexo de la Ley 1/1999.": (
        "repeals_part A"
    ),
    f"Queda derogada la {A}.\n\nSe exceptúa de lo anterior el título II.": "repeals_part A",
    f"Se derogan los siguientes preceptos de la {A}:\n\na) El artículo 4.\n\nb) El anexo.": (
        "repeals_part A; repeals_part A 4; repeals_part A anexo"
    ),
    f"Se derogan los siguientes preceptos:\n\na) De la {A}, el artículo 4.": "repeals_part A 4",
    f"Quedan derogados:\n\na) {A}: artículos 4 y 5.\n\nb) {B}.": "repeals_part A 4 5; repeals B",
    f"Queda derogada la {A}, salvo:\n\na) El artículo 4.": "repeals_part A",
    f"Queda derogado el artículo 9 del Reglamento de Torres, aprobado por {C}.": (
        "repeals_part C anexo-9"
    ),
    f"Se deja sin efecto el nombramiento efectuado por {ORDER}.": "repeals_part O",
    # Not at all.
    f"Quedan derogadas cuantas normas se opongan a esta ley, salvo la {A} y la {B}.": "",
    f"Quedan derogadas todas las normas anteriores, excepto las siguientes:\n\na) La {A}.": "",
    f"Quedan derogadas las normas dictadas en desarrollo de la {A}.": "",
    f"Quedan derogadas las disposiciones que se opongan a la {A}.": "",
    f"No queda derogada la {A}.": "",
    f"Esta ley no deroga la {A}.": "",
    f"Cuando se apruebe el reglamento quedará derogado el {C}.": "",
    f"El Gobierno podrá derogar el {C}.": "",
    f"Quedan sin efecto las licencias dadas conforme a la {A}.": "",
    f"El artículo 3 de la {A}, dispone que las licencias quedan sin efecto.": "",
    f"Se deroga la {A}.\n\nSeguirán en vigor:\n\na) El {C}.": "repeals A",
    f"Se derogan:\n\na) La {A}.\n\nSeguirán en vigor:\n\na) El {C}.": "repeals A",
    f"Quedan derogadas, en cuanto se opongan a esta ley, la {A} y la {B}.": (
        "repeals_part A; repeals_part B"
    ),
    f"Se deroga la {A}. Se mantiene, no obstante, la vigencia de su artículo 4.": "repeals_part A",
    f"Se deroga la {A} de Canarias, en materia de sanciones.": "repeals_part A",
    f"Se deroga la {A}, en los aspectos regulados por esta ley.": "repeals_part A",
    f"Queda derogada, para el personal docente, la {ORDER}.": "repeals_part O",
    f"Se deroga el artículo 4 de la {A} y de la {B}.": "repeals_part A 4; repeals_part B 4",
    f"Se derogan los artículos 4 de la {A} y 5 de la {B}.": "repeals_part A 4; repeals_part B 5",
    f"Se derogan:\n\n1.º La {A}.\n\n2.º De la {B}, el artículo 9.": "repeals A; repeals_part B 9",
    f"Se derogan cuantas normas se le opongan. En particular, la {A}.": "repeals A",
    f"Se derogan cuantas normas se le opongan.\n\nEn particular:\n\na) La {A}.": "repeals A",
    f"1. Se derogan:\n\na) La {A}.\n\n2. La {B}, es supletoria.": "repeals A",
    f"Se derogan:\n\n- La {A}.\n\nEntretanto regirán:\n\n- El {C}.": "repeals A",
    f"Se derogan:\n\n- La {A}.\n\nEl {C}, se aplicará un año más.": "repeals A",
    f"Se aplicará la {A}, por la que se crean faros y se deroga la {B}.": "",
    f"La {A}, queda derogada por la {B}.": "",
    f"La {A}, regirá los faros y quedan derogadas las normas que se le opongan.": "",
    f"Quedan derogadas las normas contrarias a esta ley y a la {A}.": "",
    f"Se derogan los reglamentos de desarrollo de las siguientes leyes:\n\na) La {A}.": "",
    f"Quedan sin efecto las licencias otorgadas al amparo de:\n\na) La {A}.": "",
    # A second clause is no second object.
    f"Se deroga la {A}, y la {B} recobra su vigencia.": "repeals A",
    f"Se deroga la {A}, y el {C}, se aplicará a las torres.": "repeals A",
    # What stands around a repeal may limit it.
    f"Para el personal docente queda derogada la {A}.": "repeals_part A",
    f"Una vez aprobado el reglamento, quedará derogada la {A}.": "repeals_part A",
    f"Se deroga la {A}. Se excluye de la derogación el artículo 5.": "repeals_part A",
    f"Se deroga la {A}.\n\nQuedan a salvo sus artículos 3 y 4.": "repeals_part A",
    f"Se deroga la {A}.\n\nSe declara vigente el anexo de dicha ley.": "repeals_part A",
    f"Se deroga la {A}.\n\nNo obstante, se aplicará su artículo 3.": "repeals_part A",
    f"Se deroga la {A}.\n\nEsta derogación no alcanza al régimen sancionador.": "repeals_part A",
    f"Se deroga la {A}.\n\nEsta derogación no afecta a los derechos adquiridos.": "repeals A",
    f"Se deroga la {A}, y sus modificaciones posteriores.": "repeals A",
    f"Queda derogado lo dispuesto en el artículo 5 de la {A}.": "repeals_part A 5",
    f"Queda derogada a la entrada en vigor de la presente Ley la {A}.": "repeals A",
    f"Se derogan cuantas normas se opongan a esta ley, así como la {A}.": "repeals A",
    f"Se derogan cuantas normas se opongan a esta ley, así como a la {A}.": "",
    f"Derogación parcial de la {A}.": "repeals_part A",
    f"Queda provisionalmente sin efecto la {A}.": "repeals_part A",
    f"Durante el año 2022 queda sin efecto la {A}.": "repeals_part A",
    f"Se deroga la {ORDER}, relativa a los puestos de trabajo.": "repeals O",
    f"Se deroga la {A}, del Excmo. Sr. Presidente, salvo su anexo.": "repeals_part A",
    # An exception around a list may be to any of its acts, unless it says which.
    f"Se derogan la {A} y la {B}, salvo su artículo 3.": "repeals_part A; repeals_part B",
    f"Se derogan, salvo sus anexos, la {A} y la {B}.": "repeals_part A; repeals_part B",
    f"Se derogan la {A} y la {B}, salvo el anexo de esta última.": "repeals A; repeals_part B",
    f"Se derogan la {A} y la {B}, salvo el anexo de la Ley 2/2001.": "repeals A; repeals_part B",
    f"Se derogan la {A} y la {B}, salvo el anexo de la Ley 1/1999.": (
        "repeals_part A; repeals_part B"
    ),
    f"Se derogan la {A}; la {B}, salvo su artículo 3.": "repeals A; repeals_part B",
    f"Se deroga la {A}, y cuantas normas se opongan, salvo su artículo 3.": "repeals_part A",
    f"Se deroga la {A}, y cuantas normas se opongan, salvo el anexo de la {B}.": "repeals A",
    f"Se derogan:\n\na) La {A}.\n\nb) La {B}, salvo su anexo.": "repeals A; repeals_part B",
    f"Se derogan:\n\na) La {A}.\n\nb) La {B}, salvo, en ambos casos, sus anexos.": (
        "repeals_part A; repeals_part B"
    ),
    f"Se derogan:\n\na) La {A}.\n\nb) La {B}.\n\nSalvo sus anexos.": (
        "repeals_part A; repeals_part B"
    ),
    f"Se derogan:\n\na) La {A}.\n\nb) La {B}.\n\nExcepto el anexo de la Ley 1/1999.": (
        "repeals_part A; repeals B"
    ),
    # Lists.
    f"Se derogan las siguientes normas: la {A}; la {B}.": "repeals A; repeals B",
    f"Se derogan las siguientes normas: a) La {A}. b) La {B}.": "repeals A; repeals B",
    f"Se derogan las siguientes normas.\n\nI. La {A}.\n\nII. La {B}.": "repeals A; repeals B",
    f"Se derogan los siguientes artículos:\n\n- {A}: 4 y 5.": "repeals_part A",
    f"Se derogan los artículos que se indican:\n\na) {A}.": "repeals_part A",
    f"Se derogan:\n\na) {A}.\n\n- Artículo 4.\n\nb) {B}.": "repeals_part A; repeals B",
    f"Se derogan:\n\na) {A}. Artículos 4 y 5.": "repeals_part A",
    f"Se derogan:\n\na) {A}; artículos 4 y 5.": "repeals_part A",
    f"Se derogan:\n\na) La {A}.\n\nb) El artículo 4 del Plan de Torres.": "repeals A",
    f"Se derogan:\n\na) La {A}.\n\nTodo ello en lo que se oponga a esta ley.": "repeals_part A",
    f"Se derogan:\n\n1. Parcialmente:\n\na) La {A}.\n\n2. Totalmente:\n\na) La {B}.": (
        "repeals_part A; repeals B"
    ),
    f"Se derogan:\n\na) La {A}.\n\nNormas vigentes:\n\na) La {B}.": "repeals A",
    f"Se derogan:\n\na) La {A}.\n\nLa {B}, tiene carácter supletorio.": "repeals A",
}  # fmt: skip


@pytest.mark.parametrize("clause", REPEALS, ids=range(len(REPEALS)))
def test_repeal_clauses(clause):
    assert stated(REPEAL + clause) == REPEALS[clause], clause


AMENDMENTS = {
    f"Se modifica el apartado 2 del artículo 7 de la {A}, que queda así:": "modifies A 7",
    f"El artículo 7.2 de la {A}, queda redactado así:": "modifies A 7",
    f"El artículo séptimo de la {A}, pasa a tener la siguiente redacción:": "modifies A 7",
    f"Se da nueva redacción a la disposición adicional vigésima cuarta de la {A}:": (
        "modifies A adicional-24"
    ),
    f"Se añade un nuevo artículo 7 bis a la {A}, con este texto:": "modifies A 7-bis",
    f"Se añade a la {A}, un artículo 7 bis:": "modifies A 7-bis",
    f"En el artículo 7 de la {A}, se añade un párrafo:": "modifies A 7",
    f"Se introducen las siguientes modificaciones en la {A}:\n\nUno. Se suprime el artículo 3.": (
        "modifies A; modifies A 3"
    ),
    f"Con efectos desde el 1 de enero de 2022, se modifica la {A}, así:": "modifies A",
    f"Modificación de la {A}.\n\nUno. El artículo 4 queda así:\n\n«Se deroga la {B}.»\n\n"
    "Dos. Se deroga el artículo 5.": "modifies A; modifies A 4; repeals_part A 5",
    f"Se modifica el artículo 4 y se deroga el artículo 5 de la {A}.": (
        "modifies A 4; repeals_part A 5"
    ),
    f"Se modifica el Reglamento de Torres, aprobado por {C}:\n\n1. Se modifica el artículo 2:": (
        "modifies C; modifies C anexo-2"
    ),
    f"Se modifican las siguientes leyes:\n\na) La {A}.\n\nb) La {B}.": "modifies A; modifies B",
    f"Se modifica la {A}:\n\n1. Se modifica el artículo 2 de la Ley de Costas.": "modifies A",
    f"Se crea el registro previsto en el artículo 5 de la {A}.": "",
    f"Se da la siguiente redacción al artículo 5 de la {A}:": "modifies A 5",
    f"Se crea un capítulo IV en la {A}, con este contenido:": "modifies A capitulo-4",
    f"Adición de un artículo 5 bis a la {A}.": "modifies A 5-bis",
    f"Reforma de la {A}.\n\nUno. El artículo 4 queda así:": "modifies A; modifies A 4",
    f"{A}.\n\nSe modifica el artículo 4, que queda así:": "modifies A 4",
    f"Se modifica la plantilla conforme al artículo 5 de la {A}.": "",
    f"Modificación de los planes previstos en la {A}.": "",
    f"Se incorpora al derecho canario la {A}.": "",
    f"Se autoriza al Gobierno para modificar el anexo de la {A}.": "",
    f"Las ayudas del artículo 5 de la {A}, quedan suprimidas.": "",
    f"El artículo 3 de la {A}, queda así:": "modifies A 3",
    f"El artículo 3 de la {A}, queda del siguiente modo:": "modifies A 3",
    f"El artículo 3 de la {A}, quedará en los siguientes términos:": "modifies A 3",
    f"El artículo 3 de la {A}, recibe la siguiente redacción:": "modifies A 3",
    f"Se añaden cuatro nuevos apartados al artículo 3 de la {A}:": "modifies A 3",
    f"Se añade una frase al final del artículo 3 de la {A}:": "modifies A 3",
    f"Se sustituye la expresión «faro» por «torre» en el artículo 3 de la {A}.": "modifies A 3",
    f"Se modifican las cuantías del anexo de la {A}.": "modifies A anexo",
    f"Se introduce en la {A}, un nuevo artículo 3 bis:": "modifies A 3-bis",
    # New wording with no quotation marks.
    f"El artículo 9 de la {A}, queda redactado así:\n\nSe deroga la {B}.": "modifies A 9",
    f"Se suprime el artículo 9 de la {A}, que dice: Se deroga la {B}.": "modifies A 9",
    f"\n\n1. El artículo 9 de la {A}, queda redactado así:\n\nHay faros.\n\n2. Se deroga la {B}.": (
        "modifies A 9; repeals B"
    ),
}  # fmt: skip


@pytest.mark.parametrize("clause", AMENDMENTS, ids=range(len(AMENDMENTS)))
def test_amending_provisions(clause):
    assert stated("Disposición final primera. " + clause) == AMENDMENTS[clause], clause


def test_only_the_enacting_part_changes_anything():
    clause = f"Se deroga la {A}."
    assert stated(f"PREÁMBULO\n\n{clause}\n\nArtículo 1. Objeto.") == ""
    assert stated(f"{clause}\n\nDISPONGO:\n\nPrimero.- Encender.") == ""
    assert stated(f"ANTECEDENTES\n\nPrimero.- {clause}\n\nRESUELVO:\n\nPrimero.- Encender.") == ""
    assert stated(f"RESUELVO:\n\nPrimero.- Encender.\n\nANEXO\n\n{clause}") == ""
    assert stated(f"R E S U E L V O:\n\nPrimero.- Dejar sin efecto la {ORDER}.") == "repeals O"


@pytest.mark.parametrize(
    "title",
    [
        "ANUNCIO por el que se somete a información pública el anteproyecto de Ley de torres.",
        "Resolución de 9 de junio de 2021, por la que se publica el fallo de una sentencia.",
        f"ORDEN de 9 de junio de 2021, por la que se inicia expediente para la derogación del {C}.",
        f"Anuncio por el que se da trámite de audiencia sobre la derogación del {C}.",
        "EDICTO de 9 de junio de 2021, sobre torres.",
        "CORRECCIÓN de errores (BOC nº 9, de 8.5.21).",
    ],
)
def test_a_text_that_prints_anothers_clause_only_cites(title):
    assert "repeals" not in stated(f"{REPEAL}Queda derogada la {A}.", title)


def test_a_title_does_not_make_a_partial_repeal_whole():
    title = f"LEY 4/2021, de 9 de junio, por la que se deroga la {A}."
    assert stated("Artículo único.\n\nSe deroga.", title) == "repeals A"
    assert (
        stated(f"Artículo único.\n\nSe deroga la {A}, salvo su anexo.", title) == "repeals_part A"
    )
    assert stated("", f"LEY 4/2021, de 9 de junio, de derogación parcial de la {A}.") == (
        "repeals_part A"
    )
    heading = f"Artículo 1. Derogación de la {A}.\n\nSe deroga dicha ley, salvo su artículo 2."
    assert stated(heading) == "repeals_part A"


def test_a_title_may_leave_one_post_of_an_order_without_effect():
    title = f"ORDEN de 9 de junio de 2021, por la que se deja sin efecto la {ORDER}"
    assert stated("", f"{title}.") == "repeals O"
    assert stated("", f"{title}, referida al puesto 5.") == "repeals_part O"


def test_a_clause_that_names_no_act_is_about_the_titles():
    title = f"DECRETO 9/2021, de 9 de junio, por el que se modifica el {C}."
    body = "Artículo 1. Objeto.\n\nArtículo 2.- El *artículo 8* queda redactado así:"
    change = find_citations(title, body, None)[-1]
    assert (change.act_number, change.provisions) == ("3/2002", ("articulo-8",))
    assert (change.passage, change.wording) == ("articulo-2", "El artículo 8 queda redactado así:")
    assert body[change.position :].startswith("El *artículo 8")


def test_a_correction_says_where():
    title = f"CORRECCIÓN de errores del {C}."
    body = f"Advertido error en el {C}, se corrige:\n\n"
    body += "En el artículo 5, donde dice «mar», debe decir «sal»."
    assert stated(body, title) == "corrects C; corrects C 5"


def test_an_authority_changes_only_its_own_acts():
    body = f"{REPEAL}Se derogan la Ley 1/1999 y el Decreto 3/2002."
    for issuer, whose in (
        ("Presidencia", "canarian"), ("Jefatura del Estado", "state"),
        ("Cabildo de Tinamar", "other"),
    ):  # fmt: skip
        assert {each.jurisdiction for each in find_citations(TITLE, body, None, (), issuer)} == {
            whose
        }


LIMITS = [
    ", salvo su artículo 2", ", excepto el anexo", " (a excepción del título I)",
    ", en lo que se oponga a esta ley", ", en cuanto afecte a las torres", ", sólo para las boyas",
    ", manteniéndose en vigor su anexo", ", en su capítulo II",
    ", en las disposiciones que afecten a las torres", ", en el extremo referido a las torres",
    ", con relación a las torres", ", siempre que contravenga esta ley",
    ", cuando se apruebe el reglamento", ", durante el año 2022", ", referida al puesto 5",
    " relativa a la plaza nº 3", " (lote 2)", ", en el sentido de excluir las torres",
]  # fmt: skip


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(["Quedan derogadas ", "Se derogan ", "Quedan sin efecto "]),
    st.permutations([f"la {A}", f"la {B}", f"el {C}", f"la {ORDER}"]),
    st.integers(0, 3),
    st.sampled_from(LIMITS),
    st.sampled_from([", ", ", y ", "; ", ", así como ", ".\n\n- "]),
)
def test_a_limited_repeal_never_reads_as_whole(verb, acts, index, limit, joint):
    name = {A: "A", B: "B", C: "C", ORDER: "O"}[acts[index][3:]]
    acts[index] += limit
    opening = "las siguientes normas:\n\n- " if "\n" in joint else ""
    changes = stated(f"{REPEAL}{verb}{opening}{joint.join(acts)}.")
    assert f"repeals {name}" not in changes
    assert f"repeals_part {name}" in changes
