"""The words that the simulated gazette is written with, the commonest first.

Places and State laws are real. Nobody is named: acts are signed by an office.
"""

from typing import NamedTuple


def _list(text: str) -> tuple[str, ...]:
    return tuple(" ".join(item.split()) for item in text.split(","))


class Topic(NamedTuple):
    """A field of government: who speaks for it, and of what."""

    department: str
    unit: str
    staff: tuple[str, ...]
    aims: tuple[str, ...]
    things: tuple[str, ...]


def _topic(department: str, unit: str, staff: str, aims: str, things: str) -> Topic:
    return Topic(department, unit, _list(staff), _list(aims), _list(things))


TOPICS = (
    _topic(
        "Educación y Deportes",
        "Dirección General de Centros",
        "Maestros, Profesores de Música, Inspectores de Educación, Educadores Infantiles",
        "la mejora, la dotación, el fomento, la ampliación",
        """comedores escolares, becas de estudio, escuelas rurales, aulas de idiomas,
        conservatorios, residencias estudiantiles, ciclos formativos, campos de lucha canaria,
        piscinas cubiertas, laboratorios docentes, guarderías, clubes de vela latina""",
    ),
    _topic(
        "Sanidad",
        "Dirección General de Salud Pública",
        "Enfermería, Medicina de Familia, Farmacéuticos, Fisioterapeutas, Matronas",
        "la mejora, el equipamiento, el refuerzo, la acreditación",
        """centros de salud, hospitales comarcales, ambulancias, oficinas de farmacia,
        campañas de vacunación, bancos de sangre, consultorios, unidades de diálisis,
        quirófanos, cuidados paliativos, helicópteros medicalizados, clínicas dentales""",
    ),
    _topic(
        "Agricultura, Ganadería y Pesca",
        "Dirección General de Desarrollo Rural",
        "Ingenieros Agrónomos, Veterinarios, Agentes de Extensión Agraria",
        "la modernización, el fomento, la recuperación, la promoción",
        """explotaciones agrícolas, plataneras, viñedos, queserías artesanales, cultivos de papas,
        cofradías de pescadores, colmenas, invernaderos, molinos de gofio, rebaños caprinos,
        regadíos, bodegas, almendros, salinas, barcos atuneros""",
    ),
    _topic(
        "Hacienda y Presupuestos",
        "Dirección General del Tesoro",
        "Gestión Tributaria, Interventores, Administradores Financieros, Estadísticos",
        "la revisión, el control, la gestión, la simplificación",
        """tributos cedidos, tasas portuarias, fondos europeos, avales, créditos extraordinarios,
        bienes patrimoniales, oficinas liquidadoras, anticipos de caja, fianzas, arbitrios,
        préstamos reintegrables, valoraciones catastrales""",
    ),
    _topic(
        "Obras Públicas, Vivienda y Transportes",
        "Dirección General de Infraestructuras",
        "Arquitectos, Ingenieros de Caminos, Delineantes, Topógrafos",
        "la construcción, la rehabilitación, el mantenimiento, la ampliación",
        """viviendas protegidas, carreteras insulares, estaciones de guaguas, muelles, túneles,
        puentes, paseos marítimos, carriles para bicicletas, rotondas, aparcamientos, diques,
        viviendas de alquiler, helipuertos""",
    ),
    _topic(
        "Empleo, Industria y Comercio",
        "Dirección General de Trabajo",
        "Orientadores Laborales, Ingenieros Industriales, Técnicos de Prevención",
        "el fomento, la creación, la digitalización, la consolidación",
        """pequeñas empresas, cooperativas, talleres de empleo, mercados tradicionales,
        polígonos industriales, contratos de aprendizaje, oficios artesanos, astilleros,
        ferias comerciales, convenios colectivos, viveros de emprendedores""",
    ),
    _topic(
        "Medio Ambiente, Aguas y Energía",
        "Dirección General del Medio Natural",
        "Agentes de Medio Ambiente, Biólogos, Ingenieros de Montes, Geólogos",
        "la protección, la vigilancia, la gestión, la mejora",
        """espacios naturales, parques eólicos, plantas desaladoras, bosques de laurisilva,
        barrancos, galerías de agua, pinares, instalaciones fotovoltaicas, dunas, palmerales,
        depuradoras, tubos volcánicos, colonias de pardelas, acuíferos, sebadales""",
    ),
    _topic(
        "Turismo y Cultura",
        "Dirección General de Patrimonio Cultural",
        "Archiveros, Bibliotecarios, Conservadores de Museos, Inspectores de Turismo",
        "la promoción, la conservación, la difusión, la catalogación",
        """casas rurales, senderos, museos, bibliotecas, yacimientos arqueológicos, miradores,
        cascos históricos, festivales de teatro, romerías, bandas de música, ermitas, faros,
        alojamientos turísticos, grabados rupestres, observatorios astronómicos""",
    ),
    _topic(
        "Derechos Sociales y Juventud",
        "Dirección General de Servicios Sociales",
        "Trabajadores Sociales, Psicólogos, Auxiliares Administrativos, Mediadores",
        "el sostenimiento, el refuerzo, la creación, la evaluación",
        """centros de día, residencias de mayores, albergues juveniles, pisos tutelados,
        servicios de teleasistencia, redes de voluntariado, hogares de acogida, ludotecas,
        prestaciones de dependencia, campamentos, bancos de alimentos""",
    ),
)

PLACES = _list(
    """Las Palmas de Gran Canaria, Santa Cruz de Tenerife, La Laguna, Telde, Arona, Arrecife,
    Güímar, Puerto del Rosario, Agüimes, La Orotava, Gáldar, Adeje, Los Llanos de Aridane, Arucas,
    Teguise, Valverde, San Sebastián de La Gomera, Icod de los Vinos, Mogán, Pájara, Candelaria,
    Tacoronte, Ingenio, La Oliva, Teror, Yaiza, Tías, Garachico, Agaete, Tazacorte, Haría, Tuineje,
    Vallehermoso, Tegueste, Firgas, Moya, Tinajo, Arico, Fasnia, Arafo, Hermigua, Agulo, Alajeró,
    Garafía, Tijarafe, Puntagorda, Barlovento, Fuencaliente, Tejeda, Artenara, Valleseco,
    Betancuria, Vilaflor, Breña Alta, La Frontera, El Sauzal, Los Silos, Puntallana"""
)
FEMININE = _list(
    """solicitud, subvención, documentación, convocatoria, propuesta, memoria, ayuda, actuación,
    autorización, justificación, inversión, valoración, licencia, notificación, inscripción,
    declaración, concesión, certificación, financiación, evaluación, garantía, factura, obra,
    liquidación, prórroga, inspección, alegación, sanción, auditoría, cuantía, oferta, tarifa,
    renuncia, reclamación, adjudicación, encuesta, parcela, consulta, fianza, delegación, nómina,
    indemnización, permuta, servidumbre, expropiación, homologación, campaña, cláusula, medición,
    amortización, bonificación, exención, tasación, denuncia, acreditación, transferencia"""
)
MASCULINE = _list(
    """expediente, proyecto, informe, procedimiento, plazo, presupuesto, programa, gasto, importe,
    contrato, requisito, convenio, plan, certificado, crédito, registro, pago, estudio, recurso,
    baremo, calendario, trámite, acuerdo, inventario, dictamen, reintegro, anticipo, censo, pliego,
    protocolo, permiso, catálogo, suministro, balance, depósito, deslinde, itinerario, canon,
    diagnóstico, formulario, compromiso, mérito, sorteo, traslado, plano, aval, arrendamiento,
    ensayo, muestreo, remanente, justificante, cronograma, peritaje, desglose, sondeo"""
)
ADJECTIVES = _list(
    """técnico, anual, definitivo, provisional, económico, correspondiente, inicial, previo,
    complementario, preceptivo, insular, municipal, específico, ordinario, detallado, vigente,
    ambiental, conjunto, urgente, trimestral, simplificado, actualizado, parcial, obligatorio,
    plurianual, individual, electrónico, motivado, favorable, pendiente, adicional, sectorial,
    autonómico, comarcal, preliminar, periódico, excepcional, voluntario, supletorio, vinculante,
    razonado, íntegro, abreviado, transitorio, homologado, bienal, accesorio, pericial"""
)
ACTORS = _list(
    """el órgano instructor, la entidad beneficiaria, la persona interesada, el ayuntamiento,
    la comisión de valoración, el cabildo insular, el centro directivo, el tribunal calificador,
    la empresa adjudicataria, la intervención delegada, el consejo asesor, la mesa de contratación,
    el servicio de inspección, la oficina gestora, el consorcio, la mancomunidad, el patronato"""
)
VERBS = _list(
    """presentar, aprobar, revisar, comprobar, publicar, remitir, tramitar, examinar, valorar,
    aportar, acreditar, elaborar, conservar, notificar, autorizar, justificar, completar, evaluar,
    actualizar, registrar, supervisar, subsanar, verificar, formalizar, solicitar, comunicar,
    custodiar, ratificar, archivar, cotejar, fiscalizar, coordinar, suspender, recabar, difundir,
    incorporar, determinar, detallar, impulsar, validar, analizar, redactar, exhibir, rectificar"""
)
OPENINGS = _list(
    """En todo caso, A tal efecto, Asimismo, Con carácter general, Cuando proceda, No obstante,
    Una vez concluida la instrucción, Antes de cada ejercicio, Si hubiera crédito suficiente,
    De forma excepcional, Previa audiencia, Por razones de interés público, En su defecto,
    Salvo causa de fuerza mayor, Oídos los sectores afectados, Durante el periodo de ejecución"""
)
ENDINGS = _list(
    """en el plazo de diez días hábiles, a través de la sede del departamento, antes de fin de año,
    con cargo a sus propios fondos, en el plazo de un mes, sin coste para los vecinos,
    conforme a criterios de publicidad y concurrencia, por orden de entrada, cada seis meses,
    atendiendo a la lejanía y a la doble insularidad, dejando constancia por escrito,
    con arreglo al modelo normalizado, en sesión pública, bajo su responsabilidad"""
)
ORDINALS = _list("Primero, Segundo, Tercero, Cuarto, Quinto, Sexto, Séptimo, Octavo, Noveno")
STATE_LAWS = (
    (1958, "la Ley de Procedimiento Administrativo"),
    (1985, "la Ley 7/1985, de 2 de abril, reguladora de las Bases del Régimen Local"),
    (1988, "la Ley 22/1988, de 28 de julio, de Costas"),
    (2003, "la Ley 38/2003, de 17 de noviembre, General de Subvenciones"),
    (2006, "la Ley Orgánica 2/2006, de 3 de mayo, de Educación"),
    (2015, "la Ley 40/2015, de 1 de octubre, de Régimen Jurídico del Sector Público"),
    (2017, "la Ley 9/2017, de 8 de noviembre, de Contratos del Sector Público"),
)
NAME_PARTS = (
    _list("Ta, Gua, Ti, Che, Ben, A, Te, Ma, Chi, Ar, Ten, Je, I, Tin, Fa, Gui, Yu, Bu, Tam, E"),
    _list("ma, ra, gi, na, si, da, ga, me, re, ni, ba, chi, jo, ca, so, mi, fe, la, ya, de, bu"),
    _list("da, ra, fe, te, che, que, go, ya, gua, ma, se, nte, ro, je, za, co, mo, sa, to"),
    _list(", ne, ra, do, l, gue"),
)
"""Syllables that make up the names of estates, ravines and firms."""
