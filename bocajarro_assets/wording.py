"""The words of the reader and the quality report, in English and Spanish.

A bar parts a singular from its plural, and backticks mark a command.
"""

from bocajarro_assets.boc.spanish import MONTHS

WORDS = {
    "months": (
        "January February March April May June July August September October November December",
        " ".join(MONTHS),
    ),
    "date": ("{0} {1} {2}", "{0} de {1} de {2}"),
    "undated": ("undated", "sin fecha"),
    "skip": ("Skip to the content", "Saltar al contenido"),
    "menu": ("Main menu", "Menú principal"),
    "trail": ("You are here", "Estás aquí"),
    "paging": ("Pages", "Páginas"),
    "neighbours": ("Previous and next", "Anterior y siguiente"),
    "previous": ("Previous", "Anterior"),
    "next": ("Next", "Siguiente"),
    "page of": ("Page {0} of {1}", "Página {0} de {1}"),
    "credit": (
        "Source: Boletín Oficial de Canarias, Gobierno de Canarias. This is an independent archive "
        "and its text is unofficial: only the gazette's PDFs are official.",
        "Fuente: Boletín Oficial de Canarias, Gobierno de Canarias. Este archivo es independiente "
        "y su texto no es oficial: solo lo son los PDF del boletín.",
    ),
    "for excel": ("Download these results for Excel", "Descargar estos resultados para Excel"),
    "too many to download": (
        "Narrow the search to {0} articles or fewer to download it for Excel.",
        "Acota la búsqueda a {0} artículos o menos para descargarla para Excel.",
    ),
    "search": ("Search", "Buscar"),
    "years": ("Bulletins", "Boletines"),
    "quality": ("Quality", "Calidad"),
    "alerts": ("Alerts", "Alertas"),
    "n articles": ("{0} article|{0} articles", "{0} artículo|{0} artículos"),
    "n bulletins": ("{0} bulletin|{0} bulletins", "{0} boletín|{0} boletines"),
    "n downloads": ("{0} download|{0} downloads", "{0} descarga|{0} descargas"),
    "n withheld": (
        "{0} article withheld for privacy|{0} articles withheld for privacy",
        "{0} artículo retirado por privacidad|{0} artículos retirados por privacidad",
    ),
    # Search
    "query": ("Search the archive", "Buscar en el archivo"),
    "query hint": ("Words, an act or a CVE", "Palabras, norma o CVE"),
    "syntax": (
        'Accents and case don\'t matter. Try `"exact phrase"`, `this OR that`, `-without`, '
        "`subvenc*`, a date, or a name such as `Decreto 29/2020`.",
        'Dan igual las tildes y las mayúsculas. Prueba `"frase exacta"`, `esto OR aquello`, '
        "`-sin`, `subvenc*`, una fecha o un nombre como `Decreto 29/2020`.",
    ),
    "filters": ("Filters", "Filtros"),
    "from": ("From", "Desde"),
    "period hint": ("year or date", "año o fecha"),
    "to": ("To", "Hasta"),
    "section": ("Section", "Sección"),
    "subsection": ("Subsection", "Subsección"),
    "titles alone": ("In titles alone", "Solo en los títulos"),
    "did you mean": ("Did you mean:", "Quizá quisiste decir:"),
    "closest": ("The closest articles", "Los artículos más parecidos"),
    "closest note": (
        "These lack some of your words, so they are not counted.",
        "Les falta alguna de tus palabras, así que no se cuentan.",
    ),
    "published on": ("Published on {0}.", "Publicados el {0}."),
    "published between": ("Published from {0} to {1}.", "Publicados del {0} al {1}."),
    "filters ignored": (
        "The filters were ignored, because they leave out what you named.",
        "Se han ignorado los filtros, porque dejan fuera lo que has nombrado.",
    ),
    "issuer": ("Issuer", "Organismo"),
    "kind": ("Kind", "Tipo"),
    "any": ("Any", "Cualquiera"),
    "apply": ("Apply", "Aplicar"),
    "remove": ("Remove this filter", "Quitar este filtro"),
    "order": ("Order", "Orden"),
    "relevance": ("Most relevant", "Más relevantes"),
    "newest": ("Newest", "Más recientes"),
    "oldest": ("Oldest", "Más antiguos"),
    "by year": ("Results by year", "Resultados por año"),
    "nothing": (
        "Nothing archived matches. Try fewer words or filters.",
        "Nada de lo archivado coincide. Prueba con menos palabras o filtros.",
    ),
    "past the end": ("The results end before this page.", "Los resultados acaban antes."),
    "searched": (
        "Archived in this period: {0} of {1} known bulletins, and the text of {2} of their {3} "
        "articles.",
        "Archivados en este periodo: {0} de {1} boletines conocidos y el texto de {2} de sus {3} "
        "artículos.",
    ),
    "in part": (
        "Lacking an annex, or with scanned pages: {0}.",
        "Sin algún anexo, o con páginas escaneadas: {0}.",
    ),
    "unread": ("Years not yet read: {0}.", "Años aún sin leer: {0}."),
    "behind": (
        "Bulletins that changed since they were indexed: {0}.",
        "Boletines que han cambiado desde que se indexaron: {0}.",
    ),
    # Browsing
    "latest": ("Latest bulletins", "Últimos boletines"),
    "all years": ("By year", "Por año"),
    "empty": (
        "The archive is empty. `bocajarro sync --latest 5` fetches the newest bulletins, and "
        "`bocajarro demo` shows invented ones.",
        "El archivo está vacío. `bocajarro sync --latest 5` descarga los últimos boletines y "
        "`bocajarro demo` muestra unos inventados.",
    ),
    "bulletin": ("BOC no. {0}", "BOC n.º {0}"),
    "extraordinary": ("extraordinary", "extraordinario"),
    "not archived": (
        "This bulletin is not archived yet. `bocajarro sync --bulletin {0}` fetches it.",
        "Este boletín aún no está archivado. `bocajarro sync --bulletin {0}` lo descarga.",
    ),
    "no listing": (
        "Its index is not archived, so it may have more articles than these.",
        "Su índice no está archivado, así que puede tener más artículos que estos.",
    ),
    "only pdf": (
        "Its index lists no articles: its text is in its PDF.",
        "Su índice no enumera artículos: el texto está en su PDF.",
    ),
    "title only": ("title only", "solo el título"),
    # Articles
    "official": ("Official PDF", "PDF oficial"),
    "original": ("Original page", "Página original"),
    "number": ("Number", "Número"),
    "unofficial": ("Unofficial text", "Texto no oficial"),
    "was corrects": ("This text was later corrected", "Este texto se corrigió después"),
    "was modifies": ("This text was later modified", "Este texto se modificó después"),
    "was repeals": (
        "This text was later repealed, in whole or in part",
        "Este texto se derogó después, en todo o en parte",
    ),
    "as published": (
        "Below is the text as published, without these changes.",
        "Abajo figura el texto tal como se publicó, sin estos cambios.",
    ),
    "no text": ("Only the title is archived.", "Solo está archivado el título."),
    "some text": (
        "Part of the text, such as an annex, is missing here.",
        "Aquí falta parte del texto, como un anexo.",
    ),
    "see pdf": ("The official PDF has all of it.", "El PDF oficial lo contiene entero."),
    "from pdf": (
        "Some or all of this text was extracted from a PDF, and its layout may differ.",
        "Este texto se extrajo, en todo o en parte, de un PDF y su formato puede variar.",
    ),
    "unlisted": (
        "The bulletin's index no longer lists this article.",
        "El índice del boletín ya no recoge este artículo.",
    ),
    "outgoing": ("References", "Referencias"),
    "incoming": ("Cited by", "Citado por"),
    "none found": ("Nothing found in this archive.", "Nada encontrado en este archivo."),
    "automatic": (
        "References are detected automatically, in what is archived, and some may be missing.",
        "Las referencias se detectan automáticamente, en lo archivado, y puede faltar alguna.",
    ),
    "cites": ("cites", "cita"),
    "corrects": ("corrects", "corrige"),
    "modifies": ("modifies", "modifica"),
    "repeals": ("repeals", "deroga"),
    "unresolved": ("not found in this archive", "no se encuentra en este archivo"),
    "ambiguous": ("may be one of these", "puede ser uno de estos"),
    "external": ("not of this gazette", "ajeno a este boletín"),
    # Provenance
    "history": ("Versions and provenance", "Versiones y procedencia"),
    "versions": ("Versions", "Versiones"),
    "no versions": ("No page of it is stored.", "No se guarda ninguna página suya."),
    "seen": ("Seen from {0} to {1}", "Vista del {0} al {1}"),
    "first version": ("First version", "Primera versión"),
    "text added from a PDF": ("Text added from a PDF", "Texto añadido desde un PDF"),
    "new link to an annex": ("The link to an annex changed", "Cambió el enlace a un anexo"),
    "new file, same text": ("A new file, the same text", "Otro fichero, el mismo texto"),
    "removed": ("Removed from the site", "Retirada de la web"),
    "back at": ("back on {0}", "volvió el {0}"),
    "not back": ("not seen since", "no ha vuelto a verse"),
    "removed since": (
        "The gazette's site has removed this page: it was first found missing on {0}. "
        "This is the archive's copy.",
        "La web del boletín ha retirado esta página: se echó en falta por primera vez el {0}. "
        "Esta es la copia del archivo.",
    ),
    "imported": ("imported", "importada"),
    "saved file": ("a saved file, imported by hand", "un fichero guardado, importado a mano"),
    "file date": ("Dated", "Fecha"),
    "whole archive": ("the whole archive", "todo el archivo"),
    "state ready": ("ready", "por ejecutar"),
    "state stale": ("stale", "desfasado"),
    "state blocked": ("blocked", "en espera"),
    "state failed": ("failed", "fallido"),
    "state fresh": ("fresh", "al día"),
    "new text": ("The text changed", "El texto cambió"),
    "new markup, same text": ("New markup, same text", "Otro formato, el mismo texto"),
    "same as before": ("Same as before", "Igual que antes"),
    "error page": ("An error page", "Una página de error"),
    "new bytes": ("New bytes", "Otros bytes"),
    "provenance": ("Provenance", "Procedencia"),
    "chain": (
        "The pages that it was made from, and each index that led to them.",
        "Las páginas de las que procede y cada índice que llevó a ellas.",
    ),
    "derived": ("Derived by", "Derivado por"),
    "fetched": ("Fetched by", "Descargado por"),
    "code": ("code", "código"),
    "run": ("run", "ejecución"),
    "used": ("the one used", "la utilizada"),
    "stored page": ("Stored page {0}", "Página guardada {0}"),
    "Root": ("Front page", "Portada"),
    "Robots": ("robots.txt", "robots.txt"),
    "Archive": ("List of years", "Lista de años"),
    "YearIndex": ("Year's index", "Índice del año"),
    "BulletinIndex": ("Bulletin's index", "Índice del boletín"),
    "BulletinArticle": ("Article's page", "Página del artículo"),
    "BulletinPdf": ("Bulletin's PDF", "PDF del boletín"),
    "SummaryPdf": ("Summary's PDF", "PDF del sumario"),
    "ArticlePdf": ("Article's PDF", "PDF del artículo"),
    "AnnexPdf": ("Annex's PDF", "PDF del anexo"),
    "address": ("Address", "Dirección"),
    "downloaded": ("Downloaded", "Descargada"),
    "source": ("Obtained from", "Obtenida de"),
    "site": ("the gazette's site", "la web del boletín"),
    "mirror": ("a mirror", "una réplica"),
    "import": ("an import", "una importación"),
    "size": ("Size", "Tamaño"),
    "same bytes": ("Same bytes as", "Mismos bytes que"),
    "headers": ("Response headers", "Cabeceras de la respuesta"),
    "links": ("Links", "Enlaces"),
    "download": ("Download the stored bytes", "Descargar los bytes guardados"),
    "bytes withheld": (
        "This page's content is not shown, because it may hold or name a withheld article.",
        "No se muestra el contenido de esta página: puede contener o nombrar un artículo retirado.",
    ),
    "alerts note": (
        'Each alert is a saved search with an Atom feed. `bocajarro alert add "words"` saves one.',
        "Cada alerta es una búsqueda guardada con un canal Atom. "
        '`bocajarro alert add "palabras"` guarda una.',
    ),
    # Errors
    "not found": ("Not found", "No encontrado"),
    "not shown": ("This can't be shown", "No se puede mostrar"),
    "no page": ("There is no page at this address.", "No hay ninguna página en esta dirección."),
    "no year": ("No bulletin of that year is known.", "No se conoce ningún boletín de ese año."),
    "no bulletin": ("The archive doesn't know that bulletin.", "El archivo no conoce ese boletín."),
    "no article": (
        "That article is not archived, or it is withheld. `bocajarro show` says which.",
        "Ese artículo no está archivado o está retirado. `bocajarro show` lo aclara.",
    ),
    "no stored page": (
        "No stored page has that number, or it is withheld.",
        "Ninguna página guardada tiene ese número, o está retirada.",
    ),
    "no alert": ("No alert has that name.", "Ninguna alerta tiene ese nombre."),
    "read only": ("The reader only answers GET.", "El lector solo responde a GET."),
    "wrong call": (
        "A filter, or a part of the address, is not valid.",
        "Un filtro, o una parte de la dirección, no es válido.",
    ),
    "no index": (
        "The search index is missing or damaged. `bocajarro sync --offline` builds it.",
        "El índice de búsqueda falta o está dañado. `bocajarro sync --offline` lo construye.",
    ),
    "unreadable": (
        "The archive can't be read just now. `bocajarro status` and `bocajarro verify` say why.",
        "Ahora no se puede leer el archivo. `bocajarro status` y `bocajarro verify` dicen por qué.",
    ),
    # The quality report. Each check brings its own title and rule.
    "title": ("Quality report", "Informe de calidad"),
    "gazette": (
        "An archive of the Boletín Oficial de Canarias",
        "Un archivo del Boletín Oficial de Canarias",
    ),
    "whole": ("The whole archive", "Todo el archivo"),
    "dataset named": ("Dataset", "Conjunto de datos"),
    "last download": ("last download", "última descarga"),
    "invented": (
        "This is the demo's archive: every bulletin and article in it is invented.",
        "Este es el archivo de demostración: todos sus boletines y artículos son inventados.",
    ),
    "withheld note": (
        "Withheld articles: {0}. They are counted, and nothing from their bulletins is quoted.",
        "Artículos retirados: {0}. Se cuentan, pero no se cita nada de sus boletines.",
    ),
    "unchecked note": (
        "Bulletins and years whose checks are out of date or have not run: {0}.",
        "Boletines y años con comprobaciones desfasadas o sin ejecutar: {0}.",
    ),
    "bulletins": ("bulletins known", "boletines conocidos"),
    "articles": ("articles in hand, of {0} known", "artículos guardados, de {0} conocidos"),
    "errors": ("errors", "errores"),
    "warnings": ("warnings", "avisos"),
    "severities": (
        "An error means that the archive or a parser is wrong; a warning, that the source is odd.",
        "Un error es un fallo del archivo o de un analizador; un aviso, una rareza de la fuente.",
    ),
    "coverage": ("Coverage", "Cobertura"),
    "coverage note": (
        "A row for each year, a mark for each bulletin, and the share of its articles in hand.",
        "Una fila por año, una marca por boletín y la parte de sus artículos que está guardada.",
    ),
    "no bulletins": ("No bulletin is known yet.", "Aún no se conoce ningún boletín."),
    "map complete": ("complete", "completo"),
    "map warning": ("complete, with warnings", "completo, con avisos"),
    "map partial": ("partly in hand", "guardado en parte"),
    "map refused": ("pages gone or forbidden", "páginas desaparecidas o prohibidas"),
    "map error": ("errors or failed downloads", "errores o descargas fallidas"),
    "map pending": ("not downloaded", "sin descargar"),
    "progress": ("Progress over time", "Evolución"),
    "progress note": ("Daily totals of the whole archive.", "Totales diarios de todo el archivo."),
    "known": ("articles known", "artículos conocidos"),
    "stored": ("articles in hand", "artículos guardados"),
    "checks": ("Checks", "Comprobaciones"),
    "level": ("Level", "Nivel"),
    "examined": ("examined", "examinados"),
    "accepted": ("accepted", "aceptados"),
    "field": ("Field", "Campo"),
    "record": ("Record", "Registro"),
    "dataset": ("Dataset", "Conjunto"),
    "time": ("Time", "Tiempo"),
    "field note": (
        "Whether each field has a value, and then whether the values are sound.",
        "Si cada campo tiene valor y, después, si los valores son correctos.",
    ),
    "record note": ("Whether each row is true to its page.", "Si cada fila es fiel a su página."),
    "dataset note": ("Whether each year is whole.", "Si cada año está completo."),
    "time note": ("What was there, and has changed.", "Lo que estaba y ha cambiado."),
    "passed": ("passed", "correcto"),
    "warning": ("warning", "aviso"),
    "error": ("error", "error"),
    "crashed": ("crashed", "abortada"),
    "n/a": ("not applicable", "no aplicable"),
    "on failure": ("on failure: {0}", "si falla: {0}"),
    "figures": ("{0} of {1} passed", "{0} de {1} correctos"),
    "more": ("and {0} more", "y {0} más"),
    "withheld": ("details withheld", "detalles retirados"),
    "accepted because": ("accepted", "aceptado"),
    "failed mark": ("failed", "falla"),
    "report credit": (
        "Source: Boletín Oficial de Canarias, Gobierno de Canarias. This archive is not official: "
        "only the gazette's PDFs are. Made with Bocajarro {0}.",
        "Fuente: Boletín Oficial de Canarias, Gobierno de Canarias. Este archivo no es oficial: "
        "solo lo son los PDF del boletín. Hecho con Bocajarro {0}.",
    ),
}


def say(language: str, key: str, *parts: object) -> str:
    return WORDS[key][language == "es"].format(*parts)
