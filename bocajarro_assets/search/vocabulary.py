"""What search knows about Spanish and about the Canary Islands, as lists of words."""

from bocajarro_assets.boc.acronyms import FULL_NAMES
from bocajarro_assets.search.analysis import Phrase, words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> list[Phrase]:
    return [words(each) for each in text.split(",")]


TOO_COMMON = word_set("a al con de del e el en la las lo los o para por que se su sus u un una y")
"""An article need not have these, unless they are quoted or alone."""

FUNCTION_WORDS = TOO_COMMON | word_set("""
    algo algun alguna alguno ante antes aqui asi aun aunque bajo cada como contra cual cuales
    cualquier cuando cuanta cuantas cuanto cuantos desde donde durante ella ellas ellos entre era
    eres es esa esas ese eso esos esta estan estar estas este esto estos estoy fue ha han hasta hay
    he le les mas me mi mia mias mio mis mucha muchas mucho muchos muy nada ni no nos nuestra
    nuestro otra otras otro otros pero porque pues quien quienes sea segun ser si sin sobre solo
    somos son soy tambien tan te toda todas todo todos tras tu tus unas unos ya yo
""")
"""They have no inflections, and are no other word's."""

ASKING = FUNCTION_WORDS | word_set("""
    alguien cosa cosas creo da dan dar darme debe deben debo deja dejan dejar den dice dicen existe
    falta gustaria haber hace hacen hacer hago necesita necesitan necesitamos necesito ocurre pasa
    podemos poder podria pone poner pongo puede pueden puedo queremos quiere quieren quiero quisiera
    saber sirve sucede tenemos tener tenga tengo tenia tiene tienen va van vez voy
""")
"""They make a question of its subject, and say nothing about it."""

PLACES = frozenset(
    _phrases("""
    La Palma, Las Palmas, El Hierro, La Gomera, La Graciosa, La Laguna, La Orotava, Los Realejos,
    El Sauzal, La Guancha, Los Cristianos
    """)
)
"""Their article is part of the name: La Palma is not Las Palmas."""
PLACES_IF_CAPITALIZED = frozenset(
    _phrases("""
    El Paso, Los Llanos, El Rosario, La Oliva, El Tanque, Los Silos, La Matanza, La Victoria,
    La Aldea, El Pinar, La Frontera
    """)
)

SUBSECTION_WORDS = {
    "oposiciones": "Oposiciones y concursos",
    "nombramientos": "Nombramientos, situaciones e incidencias",
}
"""People ask for these by their heading, which most of their articles never repeat."""

ACRONYMS = {short: list(map(words, names)) for short, names in FULL_NAMES.items()}
