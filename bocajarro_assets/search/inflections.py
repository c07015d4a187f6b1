"""The other forms of a Spanish word: its number, its gender and its conjugation.

A stemmer would also join plaza to plazo, and paro to para. These rules add an ending only where
it seldom makes another word. Most forms that they give do not exist, and so match nothing.
"""

import re
from functools import lru_cache

from bocajarro_assets.search.vocabulary import FUNCTION_WORDS, word_set

_SHORTEST = 3
_SHORTEST_SAFE_STEM = 5
"""A shorter stem with a bare vowel is too often some other word: caso, libro, sola."""

# Each looks like a form of another word, and is not. They keep their own plural.
_APART = word_set("""
    acera aguilar altar alzada armada auditoria auditorio barrera bazar bebida cabrera caldera
    calzada calzado camara camino cantera carrera carretera cartera casa casino collar comida
    corrida destino ejercito entrada escobar escolar estado estrada familiar frontera ganado genero
    grada grado helada herrera hogar jornada juzgado lugar lunar madera manera manzana mariano
    medida medina mercado militar molino montero morada motor mujer numero oficina ordenador palmar
    palmera papelera parada partida partido pescado pilar pinar placer polar portada posada prado
    rivera romero rosario salida salina sentido solar taller telar temporada termino titular vestido
""")
_NOT_VERBS = _APART | word_set("""
    acerca articular articulo auxiliar causa cautelar celular circular conciencia conforme costa
    curricular ejemplar embargo espectacular estandar figura forma genero insular media modulo
    nombre obra parte particular peninsular persona presente programa publico
""")
_NO_PLURAL = word_set("bien inter sed")
"""Bienes, interés and sedes are not theirs."""
_NOT_PLURALS = word_set("marcos martes tias tomas")
"""Tomás, Marcos and Tías would be lost among each toma, marco and tía."""
_GENDERED = word_set("""
    abuel adjunt adult ajen alumn amig antigu arquitect autonom candidat cieg complet concret direct
    expert fij gratuit hij huerfan indirect maestr maxim minim ministr niet niñ nuev perit previ
    propi segund sobrin soci suegr ultim unic viud
""")
"""Stems that take both genders, though no ending shows it."""
_BOTH_GENDERS = re.compile(r".{2,}(?:ad|id|ari|ori|iv|os|eñ|olog|graf)|.{3,}(?:er|ic|an|in)")
_AGENT = re.compile(r"(.{2,}[dts]or|señor|español|juez|concejal|aleman|colegial)a?")
_IRREGULAR = [
    ("alcalde", "alcaldesa"), ("presidente", "presidenta"), ("jefe", "jefa"),
    ("vicepresidente", "vicepresidenta"), ("actor", "actriz"), ("primer", "primero", "primera"),
    ("tercer", "tercero", "tercera"),
]  # fmt: skip
_ENDINGS = {
    "ar": ("a", "ando", "ad", "aron"),
    "er": ("e", "iendo", "id", "ieron"),
    "ir": ("e", "iendo", "id", "ieron"),
}
_CONJUGATED = re.compile(r"(.{3,}?)(?:([aei]r)(?:se|an|on|a|(?<!er)ia|ian)?|(ando|iendo|ieron))")
_STRESSED = {
    "aprob": "aprueb", "comprob": "comprueb", "acord": "acuerd", "resolv": "resuelv",
    "devolv": "devuelv", "renov": "renuev", "promov": "promuev", "requer": "requier",
    "transfer": "transfier", "confer": "confier", "refer": "refier", "advert": "adviert",
    "deneg": "denieg", "arrend": "arriend", "cerr": "cierr", "comenz": "comienz", "atend": "atiend",
    "extend": "extiend", "eleg": "elig", "correg": "corrig", "ped": "pid", "exped": "expid",
    "imped": "impid", "adquir": "adquier", "inclu": "incluy", "exclu": "excluy",
    "constitu": "constituy", "sustitu": "sustituy", "atribu": "atribuy", "constru": "construy",
    "distribu": "distribuy", "instru": "instruy", "conclu": "concluy", "convert": "conviert",
}  # fmt: skip
_UNSTRESSED = {stressed: stem for stem, stressed in _STRESSED.items()}
_MOST_ENYES = 4


@lru_cache(maxsize=4096)
def inflections(word: str) -> tuple[str, ...]:
    """Without the word itself. An n may be an ñ, for keyboards that have none."""
    if not word.isalpha() or len(word) < _SHORTEST or word in FUNCTION_WORDS:
        return ()
    forms: list[str] = []
    for spelling in (word, *with_enye(word)):
        singulars = [spelling, *_singulars(spelling)]
        own = [each for each in singulars if each in _APART]
        if not own:
            singulars += [form for each in singulars for form in _genders(each)]
        singulars = [each for each in singulars if each in own or each not in _APART]
        forms += [*singulars, *map(_plural, singulars)]
        if spelling not in _NOT_VERBS:
            forms += (each for each in _conjugation(spelling) if each not in _NOT_VERBS)
    return tuple(
        each for each in dict.fromkeys(forms) if each != word and each not in FUNCTION_WORDS
    )


def with_enye(word: str) -> list[str]:
    places = [found.start() for found in re.finditer(r"(?<=[aeiou])n(?=[aeiou])", word)]
    return [f"{word[:at]}ñ{word[at + 1 :]}" for at in places[:_MOST_ENYES]]


def _plural(word: str) -> str:
    if len(word) < _SHORTEST or word in _NO_PLURAL:
        return word
    if word.endswith("z"):
        return word[:-1] + "ces"
    return word + ("es" if word[-1] in "djlnrsxy" else "s")


def _singulars(word: str) -> list[str]:
    """Those whose plural it could be: "bases" may be of base or of bas."""
    guesses = () if word in _NOT_PLURALS else (word[:-1], word[:-2], word[:-3] + "z")
    return [each for each in guesses if _plural(each) == word and each not in FUNCTION_WORDS]


def _genders(singular: str) -> list[str]:
    stem, vowel = singular[:-1], singular[-1]
    if agent := _AGENT.fullmatch(singular):
        return [agent[1], agent[1] + "a"]
    if irregular := next((forms for forms in _IRREGULAR if singular in forms), None):
        return list(irregular)
    if vowel in "ao" and (stem in _GENDERED or _BOTH_GENDERS.fullmatch(stem)):
        return [stem + "o", stem + "a"]
    return []


def _conjugation(word: str) -> list[str]:
    """The third persons, which are those that a gazette uses, and the forms with no person."""
    if found := _CONJUGATED.fullmatch(word):
        stem, infinitive, other = found.groups()
        # "enfermera", "funcionaria" and "ganadería" are far likelier than any tense.
        if not _genders(word):
            classes = [infinitive] if infinitive else ["ar"] if other == "ando" else ["er", "ir"]
            return [form for each in classes for form in _verb(stem, each, participles=True)]
    # "convoca" is a verb, but "licencia" is not, and must not lead to "licenciado".
    present = re.fullmatch(r"(.{5,})([ae])n?", word)
    if not present or _genders(word) or word.endswith("eria"):
        return []
    stem = _UNSTRESSED.get(present[1], present[1])
    classes = ["ar"] if present[2] == "a" else ["er", "ir"]
    forms = (form for each in classes for form in _verb(stem, each, participles=False))
    return [form for form in forms if form != f"{stem}era"]  # "financie" is not "financiera".


def _verb(stem: str, ending: str, *, participles: bool) -> list[str]:
    vowel, gerund, participle, past = _ENDINGS[ending]
    infinitive, stressed = stem + ending, _STRESSED.get(stem, stem)
    forms = [infinitive + each for each in ("", "se", "a", "an")]
    forms += [stressed + vowel, stressed + vowel + "n", stem + gerund, stem + past]
    if participles:
        singulars = {stem + participle + each for each in "oa"} - _NOT_VERBS
        forms += sorted([*singulars, *map(_plural, singulars)])
        if len(stem) >= _SHORTEST_SAFE_STEM:
            preterite, subjunctive = ("o", "e") if ending == "ar" else ("io", "a")
            # The subjunctive's singular is too often a noun: importe, informe, trámite.
            forms += [stem + preterite, stressed + subjunctive + "n"]
    return forms
