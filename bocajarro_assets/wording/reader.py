"""The words of the reader's pages."""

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
    "unread": (
        "Years whose list of bulletins is not archived: {0}.",
        "Años cuya lista de boletines no está archivada: {0}.",
    ),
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
    "not archived": ("This bulletin is not archived.", "Este boletín no está archivado."),
    "year unknown": (
        "This year's index is not archived, so the archive does not know all its bulletins.",
        "El índice de este año no está archivado, así que no se conocen todos sus boletines.",
    ),
    "year troubled": (
        "This year's index could not be read the last time.",
        "El índice de este año no se pudo leer la última vez.",
    ),
    "n of archived": ("{0} of {1} bulletins archived", "{0} de {1} boletines archivados"),
    "skips": (
        "The bulletins in between are not known to the archive.",
        "El archivo no conoce los boletines intermedios.",
    ),
    "no listing": (
        "Its index is not archived, so it may have more articles than these.",
        "Su índice no está archivado, así que puede tener más artículos que estos.",
    ),
    "title only": ("title only", "solo el título"),
    # Articles
    "official": ("Official PDF", "PDF oficial"),
    "original": ("Original page", "Página original"),
    "number": ("Number", "Número"),
    "unofficial": ("Unofficial text", "Texto no oficial"),
    "was corrects": ("This text was later corrected", "Este texto se corrigió después"),
    "was modifies": ("This text was later modified", "Este texto se modificó después"),
    "was repeals": ("This text was later repealed", "Este texto se derogó después"),
    "was repeals_part": ("This text was partly repealed", "Este texto se derogó en parte"),
    "by repeals": ("repealed by", "derogado por"),
    "by repeals_part": ("partly repealed by", "derogado en parte por"),
    "by modifies": ("changed by", "modificado por"),
    "by corrects": ("corrected by", "corregido por"),
    "was possibly": (
        "A later act may have changed this text, but its words may mean another",
        "Un acto posterior puede haber cambiado este texto, aunque quizá se refiera a otro",
    ),
    "beside repeals": ("Repealed later", "Derogado después"),
    "beside repeals_part": (
        "Repealed later, in whole or in part",
        "Derogado después, en todo o en parte",
    ),
    "beside modifies": ("Changed later", "Modificado después"),
    "beside corrects": ("Corrected later", "Corregido después"),
    "doubtful": (", unless another act is meant", ", salvo que se trate de otro acto"),
    "in this text": ("Where this text says so", "Dónde lo dice este texto"),
    "possibly": ("possibly ", "quizá "),
    "withheld act": ("a later act that is withheld", "un acto posterior retirado de este archivo"),
    "no change": ("no change found", "no se ha encontrado ningún cambio"),
    "looked in": (
        "looked in {0} of {1} later bulletins",
        "se ha buscado en {0} de {1} boletines posteriores",
    ),
    "and in part": (" and in part of {0}", " y en parte de {0}"),
    "nothing later": ("no later bulletin is known", "no se conoce ningún boletín posterior"),
    "up to": (", up to {0:%Y-%m-%d}", ", hasta el {0:%d/%m/%Y}"),
    "no text of": (
        "; articles read by title alone: {0}",
        "; artículos leídos solo por su título: {0}",
    ),
    "years unread": ("; years not read: {0}", "; años sin leer: {0}"),
    "amendments": ("Changes found", "Cambios encontrados"),
    "touched": ("changed later", "con cambios"),
    "contents": ("Contents", "Índice"),
    "call": ("This call, step by step", "Esta convocatoria, paso a paso"),
    "cite as": ("Cite as", "Cómo citarlo"),
    "those that fit": ("Articles of that name", "Artículos con ese nombre"),
    "about act": ("What the archive says of this act", "Lo que el archivo dice de este acto"),
    "absent act": (
        "This act is not archived, or it is withheld. This is what other articles say of it.",
        "Este acto no está archivado o está retirado. Esto es lo que otros artículos dicen de él.",
    ),
    "foreign act": (
        "This act does not seem to be Canarian, so no change to it was looked for.",
        "Este acto no parece canario, así que no se han buscado sus cambios.",
    ),
    "printed in": (
        "A citation places it in bulletin {0}. `bocajarro sync --bulletin {0}` fetches it.",
        "Una cita lo sitúa en el boletín {0}. `bocajarro sync --bulletin {0}` lo descarga.",
    ),
    "no act named": (
        "Name an act, such as `Decreto 29/2020` or `Orden de 13 de agosto de 2001`.",
        "Nombra un acto, como `Decreto 29/2020` u `Orden de 13 de agosto de 2001`.",
    ),
    "no act": (
        "That act is not archived, or it is withheld, and no archived article names it.",
        "Ese acto no está archivado o está retirado, y ningún artículo archivado lo nombra.",
    ),
    "no provision": (
        "No single part of that article has that name. The article lists its provisions.",
        "Ninguna parte de ese artículo tiene ese nombre, o lo tienen varias. Mira su índice.",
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
    "machine read": (
        "Marked passages were read by machine from scanned pages, and may hold mistakes. "
        "Check names and amounts against the picture.",
        "Los pasajes señalados se leyeron por máquina de páginas escaneadas y pueden contener "
        "errores. Coteje los nombres y los importes con la imagen.",
    ),
    "show picture": ("Show the picture", "Ver la imagen"),
    "no picture": ("There is no such picture.", "No existe esa imagen."),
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
    "repeals_part": ("repeals part", "deroga en parte"),
    "unresolved": ("not found in this archive", "no se encuentra en este archivo"),
    "ambiguous": ("may be one of these", "puede ser uno de estos"),
    "external": ("not of this gazette", "ajeno a este boletín"),
    # Alerts
    "alerts note": (
        'Each alert is a saved search with an Atom feed. `bocajarro alert add "words"` saves one.',
        "Cada alerta es una búsqueda guardada con un canal Atom. "
        '`bocajarro alert add "palabras"` guarda una.',
    ),
    "watching since": ("since {0}", "desde el {0}"),
    "feed": ("Atom feed", "Canal Atom"),
    "no matches": ("Nothing has matched yet.", "Aún no ha coincidido nada."),
    "search all": ("Search the whole archive for the same", "Buscar lo mismo en todo el archivo"),
    "not following": (
        "The archive is not following new bulletins, so no alert can fire. "
        "`bocajarro sync --latest 1` starts following them.",
        "El archivo no sigue los boletines nuevos, así que ninguna alerta puede saltar. "
        "`bocajarro sync --latest 1` empieza a seguirlos.",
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
}
