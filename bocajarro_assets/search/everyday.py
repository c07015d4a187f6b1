"""What people say, and what the gazette calls it. Only the closest articles are found this way."""

from functools import cache

from bocajarro_assets.search.analysis import words
from bocajarro_assets.search.inflections import inflections

_OFFICIAL = """
    alquiler alquilar alquilo: arrendamiento alquiler
    inquilino: arrendatario
    casero: arrendador
    casa piso apartamento chalet: vivienda
    dueño: propietario titular
    okupa: ocupación
    terreno finca solar: suelo parcela
    construir: edificación construcción
    derribar derribo: demolición
    reformar: rehabilitación renovación
    hotel: alojamiento hotelero
    bar restaurante cafetería: restauración hostelería
    tienda negocio: comercio establecimiento
    mercadillo: ambulante
    comprar compra compro: adquisición
    vender vendo: venta enajenación transmisión
    cliente: consumidor usuario
    precio: tarifa importe
    dinero: fondos importe cuantía
    gratis: gratuito gratuidad
    pagar pago: abonar pago
    cobrar cobro: percibir
    paga: prestación pensión
    sueldo salario nómina: retribuciones
    ayuda: subvención prestación
    impuesto: tributo
    desgravar: deducción
    hacienda: tributaria
    heredar herencia: sucesiones herederos
    regalar: donación
    multa multar: sanción infracción multa
    castigo castigar: sanción
    ilegal: infracción
    permiso: autorización licencia
    papeles: documentación
    pedir pido: solicitud
    apuntarse apuntarme: inscripción
    queja quejarse quejarme quejo: reclamación queja
    recurrir: recurso
    contestar respuesta: silencio resolución
    acabar terminar: finalizar plazo
    empezar: inicio
    tardar: plazo
    cerrar: cierre clausura
    abrir: apertura
    hora: horario
    quitar: retirada revocación
    echar: cese expulsión desahucio
    despedir despido: cese
    elegir: elección designación
    votar: votación sufragio electores
    mandar: órganos
    vigilar controlar: inspección control
    paro parado: desempleo desempleados
    trabajo trabajar: empleo
    jubilarse jubilarme: jubilación
    oposición: selectivas
    examen: prueba ejercicio
    nota: calificación
    profesor maestro profe: docente profesorado
    estudiante: alumnado alumno
    colegio cole escuela instituto: docente educativo
    guardería: infantil
    estudiar: enseñanza estudios
    niño hijo crío bebé: menor infancia
    joven: juventud juvenil
    anciano abuelo viejo: mayores
    marido esposa: cónyuge pareja
    discapacitado minusválido: discapacidad minusvalía
    ciego: visual
    sordo: auditiva
    pobre pobreza: exclusión vulnerabilidad
    inmigrante: extranjero migrante
    maltrato maltratar pegar: violencia
    vecino: residente vecinal
    pueblo ciudad: municipio
    ayuntamiento: municipio municipal
    político: cargos
    médico: sanitario facultativo
    hospital ambulatorio: sanitario
    enfermo: paciente
    medicina pastilla: medicamento
    morir muere: fallecimiento muerte
    droga drogadicto: drogodependencia
    fumar: tabaco
    beber borracho: alcohólicas
    ludopatía ludópata: juego adicción
    coronavirus pandemia: covid
    perro gato mascota: animal
    vaca cabra oveja cerdo: ganado ganadería
    granja: explotación ganadera
    cultivar plantar huerta: agrícola cultivo
    cazar cacería: caza cinegética
    pescar pescador: pesca pesquero
    árbol bosque: forestal monte
    playa: costa litoral
    basura: residuos
    tirar: vertido abandono
    ruido: acústica
    luz: eléctrica
    fuego: incendio
    volcán lava: erupción volcánica
    coche moto: vehículo
    guagua autobús: transporte viajeros
    barco: embarcación buque
    aparcar: estacionamiento aparcamiento
    móvil antena: telecomunicaciones
    internet online: electrónico telemático
    anuncio propaganda: publicidad
    concierto fiesta: espectáculo
    sindicato: sindical
    patronal: empresarial
    ong: lucro voluntariado
    secreto privacidad: confidencialidad intimidad
"""


def official_words(word: str) -> tuple[str, ...]:
    return _by_form().get(word, ())


@cache
def _by_form() -> dict[str, tuple[str, ...]]:
    lines = (line.partition(":") for line in _OFFICIAL.strip().splitlines())
    listed = {word: words(official) for said, _, official in lines for word in words(said)}
    return {form: listed[word] for word in listed for form in inflections(word)} | listed
