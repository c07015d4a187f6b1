"""What search knows about Spanish and about the Canary Islands, as lists of words."""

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

_ACRONYMS = {
    "AEAT": "Agencia Estatal de Administración Tributaria",
    "AIEM": "Arbitrio sobre Importaciones y Entregas de Mercancías",
    "APMUN": "Agencia de Protección del Medio Urbano y Natural",
    "ATC": "Agencia Tributaria Canaria",
    "BIC": "Bien de Interés Cultural",
    "BOE": "Boletín Oficial del Estado",
    "CAC": "Comunidad Autónoma de Canarias",
    "CEIP": "Centro de Educación Infantil y Primaria, Colegio de Educación Infantil y Primaria",
    "COTMAC": "Comisión de Ordenación del Territorio y Medio Ambiente de Canarias",
    "DNI": "Documento Nacional de Identidad",
    "EBAU": "Evaluación de Bachillerato para el Acceso a la Universidad",
    "EOI": "Escuela Oficial de Idiomas, Escuelas Oficiales de Idiomas",
    "ERTE": "Expediente de Regulación Temporal de Empleo",
    "FDCAN": "Fondo de Desarrollo de Canarias",
    "FEDER": "Fondo Europeo de Desarrollo Regional",
    "FP": "Formación Profesional",
    "FSE": "Fondo Social Europeo",
    "HUC": "Hospital Universitario de Canarias",
    "IAC": "Instituto de Astrofísica de Canarias",
    "IBI": "Impuesto sobre Bienes Inmuebles",
    "ICAP": "Instituto Canario de Administración Pública",
    "ICAVI": "Instituto Canario de la Vivienda",
    "ICCA": "Instituto Canario de Calidad Agroalimentaria",
    "ICFEM": "Instituto Canario de Formación y Empleo",
    "ICI": "Instituto Canario de Igualdad",
    "ICIA": "Instituto Canario de Investigaciones Agrarias",
    "IES": "Instituto de Educación Secundaria, Instituto de Enseñanza Secundaria",
    "IGIC": "Impuesto General Indirecto Canario",
    "IRPF": "Impuesto sobre la Renta de las Personas Físicas",
    "ISTAC": "Instituto Canario de Estadística",
    "ITC": "Instituto Tecnológico de Canarias",
    "ITP": "Impuesto sobre Transmisiones Patrimoniales",
    "ITV": "Inspección Técnica de Vehículos",
    "OEP": "Oferta de Empleo Público",
    "OPE": "Oferta de Empleo Público, Oferta Pública de Empleo",
    "PCI": "Prestación Canaria de Inserción",
    "PGO": "Plan General de Ordenación",
    "PGOU": "Plan General de Ordenación Urbana",
    "PNC": "pensión no contributiva, pensiones no contributivas",
    "POSEI": "Programa Comunitario de Apoyo a las Producciones Agrarias de Canarias",
    "PYME": "pequeña y mediana empresa, pequeñas y medianas empresas",
    "REF": "Régimen Económico y Fiscal, Régimen Económico Fiscal",
    "RIC": "Reserva para Inversiones en Canarias",
    "RPT": "relación de puestos de trabajo, relaciones de puestos de trabajo",
    "RTVC": "Radiotelevisión Canaria",
    "SCE": "Servicio Canario de Empleo",
    "SCS": "Servicio Canario de la Salud, Servicio Canario de Salud",
    "TSJC": "Tribunal Superior de Justicia de Canarias",
    "ULL": "Universidad de La Laguna",
    "ULPGC": "Universidad de Las Palmas de Gran Canaria",
    "VPO": "vivienda de protección oficial, viviendas de protección oficial, vivienda protegida, "
    "viviendas protegidas",
    "ZEC": "Zona Especial Canaria, Zona Especial de Conservación, Zonas Especiales de Conservación",
    "ZEPA": "Zona de Especial Protección para las Aves",
}
ACRONYMS = {short.lower(): _phrases(names) for short, names in _ACRONYMS.items()}
