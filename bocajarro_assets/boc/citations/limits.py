"""The words that keep a repeal from being whole: exceptions, conditions and reprieves."""

import re

from bocajarro_assets.boc.acts import NUMBER_SIGN
from bocajarro_assets.boc.provisions.numerals import CARDINAL

PART = (
    r"(?:art[íi]culos?|arts?\.|articulado|(?:sub)?apartados?|párrafos?|letras?|números?|puntos?"
    r"|incisos?|epígrafes?|cap[íi]tulos?|t[íi]tulos?|secci[óo]n(?:es)?|anexos?|preceptos?|bases?"
    r"|disposici[óo]n(?:es)? (?:adicional|transitoria|final|derogatoria)\w*|cláusulas?|resuelvo"
    r"|denominación|rúbrica|redacción|preámbulo|modificaciones|tarifas?|reglas?|contenido|libros?)(?!\w)"
)
"""The words for a piece of an act."""
ADJECTIVES = (
    r"(?:(?:nuev|primer|segund|tercer|cuart|quint|últim|penúltim|determinad|divers|vari|citad"
    r"|mencionad|referid|restant|siguient|actual|vigent|anterior)[oae]?s? ){0,2}"
)
ARTICLE = rf"(?:(?:el|la|los|las|una?|{CARDINAL}|send[oa]s|sus?|aquell[oa]s|del?|al|a|en) ){{0,3}}"
_EXCEPT = r"\b(?:salvo|salvedad|excepto|excepci[óo]n|exceptu\w+|exclu(?:sión|yendo|id\w+))\b"
EXCEPTION = re.compile(_EXCEPT, re.IGNORECASE)
OPENING_EXCEPTION = re.compile(rf"(?i)(?:con (?:la )?|a )?{_EXCEPT}")
_ONE_ITEM = rf"(?:puesto|plaza|lote|parcela|finca|línea)s?(?: de trabajo)? {NUMBER_SIGN}?\d+"
_CONDITION = re.compile(
    r"(?i)\b(?:en (?:todo )?(?:lo|cuanto|aquello|tanto|parte|la parte|la medida|aquell[oa]s?)"
    r"|(?<=, )en l[oa]s (?:aspectos|extremos|materias|partes|supuestos|casos)"
    r"|(?<=, )en (?:el|l[oa]s) \w+ (?:(?:en )?que|relativ\w+|refer\w+|concerniente\w*)"
    r"|(?<=, )(?:siempre (?:y cuando|que)|(?:allí )?donde|cuando|una vez|a medida que|con relación)"
    r"|(?:(?<=^, )|(?<=Canarias, ))en (?:materia|el ámbito)(?![^.;]*,)"
    r"|(?<=, )(?:(?:referid|limitad|circunscrit|ceñid)[oa]s? al?|en el sentido)"
    r"|(?:(?:(?:refer|relativ|correspond|concern)\w+|en relación) (?:al?|con) (?:el |l[ao]s? )?"
    rf"|(?<=\()){_ONE_ITEM}"
    r"|(?<!modifica )(?<!modifican )parcialmente"
    r"|parcial(?= del? (?:la )?$)|únicamente|s[óo]lo|solamente"
    r"|(?:temporal|provisional|cautelar|transitoria)mente"
    r"|(?<=, )(?:durante|hasta|mientras)"
    r"|exclusivamente|respecto|por lo que|(?<=, )(?:en relación|a (?:los )?efectos|para (?:el"
    r"|l[ao]s?))"
    r"|se opon\w+|contra(?:di|v[ei]n)\w+|contrari[oa]s? a|incompatibles?"
    r"|siguientes?(?: \w+)? ?(?=:)"
    rf"|(?:en|sus?) {ARTICLE}{ADJECTIVES}(?!modificaciones|redacción){PART}"
    r"|mant[ie]\w+(?=.{0,40}vig[eo])|(?:continu|conserv|permanec|sig|segu)\w+ (?:en |su )?vig\w+"
    r"|vigencia de|subsist\w+)\b"
)
WITHOUT_PREJUDICE = re.compile(
    r"(?i)(?:sin perjuicio de|con los efectos|en los términos|conforme a|de acuerdo con)"
    r"(?![^,;]*vig[eo])[^,;]*transitori[^,;]*"
)
STILL_APPLIES = re.compile(
    r"(?i)(?:mant[ie]|continu|continú|conserv|seguir|sigue|permanec|subsist|qued|declar)\w*,? "
    r"[^.]{0,40}(?:vig[eo]|aplica)|se (?:except[uú]a|excluye)|exceptuad[oa]s|a salvo"
    r"|no (?:se \w+|afect|alcanz|result|qued)|^(?:no obstante|sin embargo)"
)
_FINITE = r"(?:\w+rán?|(?:mantiene|recobra|recupera|conserva|continúa|sigue|permanece|pasa)n?)\b"
_PREDICATE = re.compile(rf"^(?:(?!\b(?:que|cual(?:es)?)\b).)*\b{_FINITE}|, (?:se )?{_FINITE}")


def has_exception(words: str) -> bool:
    return EXCEPTION.search(words) is not None


def is_limited(words: str) -> bool:
    """Whether the words confine a repeal, as "salvo el artículo 5" or "en lo que se oponga" do."""
    words = WITHOUT_PREJUDICE.sub("", words)
    return has_exception(words) or _CONDITION.search(words) is not None


def has_predicate(words: str) -> bool:
    """Whether they say something of their own. An act's name has only the verbs of its title."""
    return _PREDICATE.search(words) is not None
