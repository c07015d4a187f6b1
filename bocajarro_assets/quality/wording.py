"""The report's own words, in both languages. Each check brings its title and rule."""

from bocajarro_assets.quality.contracts import Words

WORDS = {
    "title": Words("Quality report", "Informe de calidad"),
    "gazette": Words(
        "An archive of the Boletín Oficial de Canarias",
        "Un archivo del Boletín Oficial de Canarias",
    ),
    "whole": Words("The whole archive", "Todo el archivo"),
    "dataset named": Words("Dataset", "Conjunto de datos"),
    "last download": Words("last download", "última descarga"),
    "invented": Words(
        "This is the demo's archive: every bulletin and article in it is invented.",
        "Este es el archivo de demostración: todos sus boletines y artículos son inventados.",
    ),
    "withheld note": Words(
        "Withheld articles: {0}. They are counted, and nothing from their bulletins is quoted.",
        "Artículos retirados: {0}. Se cuentan, pero no se cita nada de sus boletines.",
    ),
    "unchecked note": Words(
        "Bulletins and years whose checks are out of date or have not run: {0}.",
        "Boletines y años con comprobaciones desfasadas o sin ejecutar: {0}.",
    ),
    "bulletins": Words("bulletins known", "boletines conocidos"),
    "articles": Words("articles in hand, of {0} known", "artículos guardados, de {0} conocidos"),
    "errors": Words("errors", "errores"),
    "warnings": Words("warnings", "avisos"),
    "severities": Words(
        "An error means that the archive or a parser is wrong; a warning, that the source is odd.",
        "Un error es un fallo del archivo o de un analizador; un aviso, una rareza de la fuente.",
    ),
    "coverage": Words("Coverage", "Cobertura"),
    "coverage note": Words(
        "A row for each year, a mark for each bulletin, and the share of its articles in hand.",
        "Una fila por año, una marca por boletín y la parte de sus artículos que está guardada.",
    ),
    "no bulletins": Words("No bulletin is known yet.", "Aún no se conoce ningún boletín."),
    "map complete": Words("complete", "completo"),
    "map warning": Words("complete, with warnings", "completo, con avisos"),
    "map partial": Words("partly in hand", "guardado en parte"),
    "map refused": Words("pages gone or forbidden", "páginas desaparecidas o prohibidas"),
    "map error": Words("errors or failed downloads", "errores o descargas fallidas"),
    "map pending": Words("not downloaded", "sin descargar"),
    "progress": Words("Progress over time", "Evolución"),
    "progress note": Words(
        "Daily totals of the whole archive.", "Totales diarios de todo el archivo."
    ),
    "known": Words("articles known", "artículos conocidos"),
    "stored": Words("articles in hand", "artículos guardados"),
    "checks": Words("Checks", "Comprobaciones"),
    "level": Words("Level", "Nivel"),
    "examined": Words("examined", "examinados"),
    "accepted": Words("accepted", "aceptados"),
    "field": Words("Field", "Campo"),
    "record": Words("Record", "Registro"),
    "dataset": Words("Dataset", "Conjunto"),
    "time": Words("Time", "Tiempo"),
    "field note": Words(
        "Whether each field has a value, and then whether the values are sound.",
        "Si cada campo tiene valor y, después, si los valores son correctos.",
    ),
    "record note": Words(
        "Whether each row is true to its page.", "Si cada fila es fiel a su página."
    ),
    "dataset note": Words("Whether each year is whole.", "Si cada año está completo."),
    "time note": Words("What was there, and has changed.", "Lo que estaba y ha cambiado."),
    "passed": Words("passed", "correcto"),
    "warning": Words("warning", "aviso"),
    "error": Words("error", "error"),
    "crashed": Words("crashed", "abortada"),
    "n/a": Words("not applicable", "no aplicable"),
    "on failure": Words("on failure: {0}", "si falla: {0}"),
    "figures": Words("{0} of {1} passed", "{0} de {1} correctos"),
    "more": Words("and {0} more", "y {0} más"),
    "withheld": Words("details withheld", "detalles retirados"),
    "accepted because": Words("accepted", "aceptado"),
    "failed mark": Words("failed", "falla"),
    "credit": Words(
        "Source: Boletín Oficial de Canarias, Gobierno de Canarias. This archive is not official: "
        "only the gazette's PDFs are. Made with Bocajarro {0}.",
        "Fuente: Boletín Oficial de Canarias, Gobierno de Canarias. Este archivo no es oficial: "
        "solo lo son los PDF del boletín. Hecho con Bocajarro {0}.",
    ),
}
