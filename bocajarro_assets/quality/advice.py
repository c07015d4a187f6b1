"""What a failure of each check means, and what to do about it, for someone who is no programmer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from bocajarro_assets.quality.contracts import Words
from bocajarro_assets.store.targets import Row

OF_ANNEXES = "annexes_in_hand"
_NAMED, _MENDED = 5, 12
_THE_REST = Words(
    "That command covers the first {0} bulletins; `--year` in place of `--bulletin` takes a year.",
    "Esa orden abarca los {0} primeros boletines; `--year` en vez de `--bulletin` toma un año.",
)
_OF_A_BULLETIN = re.compile(r"(\d{4})[-/](\d{3})")


class Remedy(Enum):
    """Backticks mark a command. `{place}` is a sync's option, and `{first}` one that failed."""

    FETCH = Words(
        "Ask for what is missing with `bocajarro sync {place}`. If it stays, "
        "`bocajarro why {first}` gives the cause.",
        "Pide lo que falta con `bocajarro sync {place}`. Si sigue faltando, "
        "`bocajarro why {first}` da la causa.",
    )
    FETCH_PDF = Words(
        "Download the PDF with `bocajarro sync {place} --pdfs`. If robots.txt forbids it, save it "
        "from a browser and give it to `bocajarro import`.",
        "Descarga el PDF con `bocajarro sync {place} --pdfs`. Si robots.txt lo prohíbe, guárdalo "
        "desde un navegador y pásaselo a `bocajarro import`.",
    )
    READ_SCANS = Words(
        "Where no PDF is lacking, scanned pages may be yet to be read: `bocajarro status` says "
        "what they wait for.",
        "Donde no falta ningún PDF, pueden quedar páginas escaneadas por leer: `bocajarro status` "
        "dice a qué esperan.",
    )
    REFRESH = Words(
        "Download the pages again with `bocajarro sync {place} --refresh`. If nothing changes, "
        "compare them with the official PDF, and report it to Bocajarro's maintainers if the "
        "archive is the one that is wrong.",
        "Vuelve a descargar las páginas con `bocajarro sync {place} --refresh`. Si nada cambia, "
        "compáralas con el PDF oficial y, si el error es del archivo, avisa a quienes mantienen "
        "Bocajarro.",
    )
    POLL = Words(
        "Run `bocajarro sync`, or leave `bocajarro ui` running. If no bulletin comes, "
        "`bocajarro doctor` tests whether the site has changed.",
        "Ejecuta `bocajarro sync` o deja `bocajarro ui` en marcha. Si no llega ningún boletín, "
        "`bocajarro doctor` comprueba si la web ha cambiado.",
    )
    REPORT = Words(
        "Rely on the official PDF meanwhile, and report it to Bocajarro's maintainers. The "
        "downloads are kept, so a corrected version mends it by itself.",
        "Usa entretanto el PDF oficial y avisa a quienes mantienen Bocajarro. Las descargas se "
        "conservan, así que una versión corregida lo arreglará sola.",
    )
    ACCEPT = Words(
        "Compare it with the official PDF. If the gazette itself is like that, nothing can mend "
        "it, and `bocajarro defects accept {check} {first} --reason WHY` stops one being reported.",
        "Compáralo con el PDF oficial. Si el propio boletín es así, no tiene arreglo, y "
        "`bocajarro defects accept {check} {first} --reason MOTIVO` hace que uno deje de "
        "señalarse.",
    )
    REVIEW = Words(
        "The archive keeps every version, and `bocajarro diff {first}` shows them. If personal "
        "data was taken down, `bocajarro withhold ID` hides the article here too. Then `bocajarro "
        "defects accept {check} {first} --reason WHY` stops one being reported.",
        "El archivo conserva todas las versiones, y `bocajarro diff {first}` las muestra. Si se "
        "han retirado datos personales, `bocajarro withhold ID` oculta también aquí el artículo. "
        "Después, `bocajarro defects accept {check} {first} --reason MOTIVO` hace que uno deje de "
        "señalarse.",
    )


class Advice(NamedTuple):
    remedy: Remedy
    problem: Words

    @property
    def mendable(self) -> bool:
        """Whether a command of the user's may put it right."""
        return self.remedy not in (Remedy.REPORT, Remedy.ACCEPT, Remedy.REVIEW)


_PROBLEMS = {
    Remedy.FETCH: {
        "links_served": (
            "The gazette links to a page that could not be downloaded.",
            "El boletín enlaza una página que no se ha podido descargar.",
        ),
    },
    Remedy.FETCH_PDF: {
        "annexes_in_hand": (
            "Part of the text, such as an annex, is missing, so a search can't find it.",
            "Falta parte del texto, como un anexo, y las búsquedas no pueden encontrarla.",
        ),
        "pdf_bulletin_read": (
            "The bulletin is only a PDF, and none of its articles is in the archive.",
            "El boletín es solo un PDF, y ninguno de sus artículos está en el archivo.",
        ),
    },
    Remedy.REFRESH: {
        "links_accounted": (
            "A page should have been downloaded, and the archive has neither it nor a reason.",
            "Una página debería haberse descargado, y el archivo no la tiene ni sabe por qué.",
        ),
        "title_present": ("An article has no title.", "Un artículo no tiene título."),
        "body_present": (
            "An article's page is archived, and it gave no text.",
            "La página de un artículo está archivada y no ha dado ningún texto.",
        ),
        "date_plausible": (
            "A bulletin's date is outside its year, or its articles bear another.",
            "La fecha de un boletín no es de su año, o sus artículos llevan otra.",
        ),
        "cve_agrees": (
            "An article bears another article's verification code (CVE).",
            "Un artículo lleva el código de verificación (CVE) de otro.",
        ),
        "page_identity": (
            "The site sent an error page, or another page than the one asked for.",
            "La web envió una página de error, u otra distinta de la que se pidió.",
        ),
        "year_page_identity": (
            "A year's list of bulletins can't be read, so some of them may be unknown.",
            "La lista de boletines de un año no se puede leer, así que puede faltar alguno.",
        ),
        "rows_derived": (
            "One of a bulletin's pages or PDFs can't be read, so its articles may lack text.",
            "Una página o un PDF de un boletín no se puede leer, así que puede faltar texto.",
        ),
        "pages_distinct": (
            "The site sent the same page for two articles, so one has the wrong text.",
            "La web envió la misma página para dos artículos, así que uno tiene un texto ajeno.",
        ),
        "bulletins_consecutive": (
            "The year's list of bulletins skips this number.",
            "La lista de boletines del año se salta este número.",
        ),
        "volume_in_line": (
            "The year has far more, or far fewer, articles than the years beside it.",
            "El año tiene muchos más artículos, o muchos menos, que los años vecinos.",
        ),
    },
    Remedy.POLL: {
        "bulletins_keep_coming": (
            "No bulletin has arrived for over a week.",
            "Hace más de una semana que no llega ningún boletín.",
        ),
    },
    Remedy.REPORT: {
        "entries_parsed": (
            "A bulletin's index lists more articles than the archive has read from it.",
            "El índice de un boletín enumera más artículos de los que el archivo ha leído.",
        ),
        "body_keeps_text": (
            "The archived text lacks words that the gazette's page shows.",
            "Al texto archivado le faltan palabras que la página del boletín muestra.",
        ),
        "parser_loses_nothing": (
            "This version of Bocajarro reads less from a page than an earlier one did.",
            "Esta versión de Bocajarro lee de una página menos que una anterior.",
        ),
    },
    Remedy.ACCEPT: {
        "heading_sound": (
            "A page's heading has a misprinted date or number, which the archive does not use.",
            "La cabecera de una página tiene una errata en la fecha o en el número, y el archivo "
            "no la usa.",
        ),
        "contents_sound": (
            "A PDF's contents differ from an article's own heading, which the archive follows.",
            "El sumario de un PDF difiere de la cabecera del artículo, que es la que sigue el "
            "archivo.",
        ),
        "act_precedes_publication": (
            "An act is dated after its publication, so its date is probably misprinted.",
            "Un acto lleva una fecha posterior a su publicación, así que quizá sea una errata.",
        ),
        "number_present": ("An article has no number.", "Un artículo no tiene número."),
        "section_present": (
            "An article has no section, so a filter by section misses it.",
            "Un artículo no tiene sección, así que no aparece al filtrar por sección.",
        ),
        "issuer_present": (
            "An article has no issuer, so a filter by issuer misses it.",
            "Un artículo no tiene organismo, así que no aparece al filtrar por organismo.",
        ),
        "cve_present": (
            "An article has no verification code (CVE).",
            "Un artículo no tiene código de verificación (CVE).",
        ),
        "weekday_matches": (
            "A bulletin's weekday is not that of its date, so one of the two is misprinted.",
            "El día de la semana de un boletín no es el de su fecha: uno de los dos es una errata.",
        ),
        "no_replacement_characters": (
            "A letter could not be read, so a search may miss its word.",
            "Una letra no se ha podido leer, así que una búsqueda puede no dar con su palabra.",
        ),
        "no_mojibake": (
            "Accented letters are garbled, so a search may miss their words.",
            "Hay letras acentuadas mal escritas, así que una búsqueda puede no dar con ellas.",
        ),
        "no_markup": (
            "Pieces of a web page's code show in the text.",
            "En el texto se ven trozos del código de una página web.",
        ),
        "section_known": (
            "An article is in a section that the gazette does not usually have.",
            "Un artículo está en una sección que el boletín no suele tener.",
        ),
        "agrees_with_index": (
            "An article's page and the bulletin's index disagree. The archive follows the index.",
            "La página de un artículo y el índice no coinciden. El archivo sigue al índice.",
        ),
        "dates_in_order": (
            "A bulletin is dated earlier than the one before it.",
            "Un boletín tiene una fecha anterior a la del que le precede.",
        ),
        "articles_consecutive": (
            "The articles' numbers skip or repeat, so one may be missing from the gazette's site.",
            "La numeración salta o se repite, así que puede faltar un artículo en la web.",
        ),
        "mix_in_line": (
            "The year's sections have very different shares from those of the years beside it.",
            "Los artículos del año se reparten entre secciones de otro modo que en los vecinos.",
        ),
    },
    Remedy.REVIEW: {
        "still_served": (
            "A page that is archived can no longer be had from the gazette's site.",
            "Una página archivada ya no se puede obtener de la web del boletín.",
        ),
        "still_allowed": (
            "The site's robots.txt now forbids a page that is archived.",
            "El robots.txt de la web prohíbe ahora una página archivada.",
        ),
        "text_unchanged": (
            "The site has changed an article since it was first archived.",
            "La web ha cambiado un artículo desde que se archivó por primera vez.",
        ),
        "entries_kept": (
            "A bulletin's index no longer lists an article.",
            "El índice de un boletín ya no recoge un artículo.",
        ),
        "bulletins_kept": (
            "A year's index no longer lists a bulletin.",
            "El índice de un año ya no recoge un boletín.",
        ),
    },
}
ADVICE = {
    name: Advice(remedy, Words(*problem))
    for remedy, problems in _PROBLEMS.items()
    for name, problem in problems.items()
}
"""By the check's name."""
CRASHED = Advice(
    Remedy.REPORT,
    Words(
        "The check itself broke down, so nothing is known about what it examines.",
        "La propia comprobación ha fallado, así que no se sabe nada de lo que examina.",
    ),
)


def bulletin_of(subject: str) -> str | None:
    found = _OF_A_BULLETIN.search(subject)
    return f"{found[1]}-{found[2]}" if found else None


def advice_for(check: str, crashed: bool, seen: Sequence[object] = ()) -> Advice:
    """An article that lacks text and names no PDF has them all, so no download can help."""
    if crashed:
        return CRASHED
    has_its_pdfs = check == OF_ANNEXES and list(seen) == [""]
    return ADVICE[check]._replace(remedy=Remedy.READ_SCANS) if has_its_pdfs else ADVICE[check]


def what_to_do(check: str, failures: Iterable[tuple[str, Advice]], language: str = "en") -> str:
    """From each failure's subject and advice. Its commands ask for no other bulletin."""
    subjects = defaultdict(list)
    for subject, advice in failures:
        subjects[advice.remedy].append(subject)
    remedies = (each for each in Remedy if each in subjects)
    return " ".join(_filled(each, check, subjects[each], language) for each in remedies)


def _filled(remedy: Remedy, check: str, subjects: Sequence[str], language: str) -> str:
    places = list(dict.fromkeys(bulletin_of(subject) or subject[:4] for subject in subjects))
    bulletins = [place.replace("-", "/") for place in places if "-" in place]
    option = f"--bulletin {','.join(bulletins[:_MENDED])}" if bulletins else ""
    first = bulletins[0] if subjects[0] == bulletin_of(subjects[0]) else subjects[0]
    template = remedy.value.say(language)
    text = template.format(place=option or f"--year {','.join(places)}", check=check, first=first)
    is_partial = len(bulletins) > _MENDED and "{place}" in template
    return f"{text} {_THE_REST.say(language).format(_MENDED)}" if is_partial else text


def summarize(findings: Iterable[Row]) -> str:
    """A paragraph for each failing check.

    The ledger and Dagster keep it for good, so it quotes no article: any may be withheld later.
    """
    groups: dict[tuple[str, bool], dict[str, Advice]] = defaultdict(dict)
    for row in findings:
        group = row["check_name"], row["crashed"]
        groups[group][row["subject"]] = advice_for(*group, row["seen"])
    paragraphs = []
    for (check, crashed), failures in groups.items():
        named = list(failures)[:_NAMED]
        if (more := len(failures) - _NAMED) > 0:
            named.append(f"and {more:,} more")
        problem, remedy = advice_for(check, crashed).problem, what_to_do(check, failures.items())
        paragraphs.append(f"{problem.en} Where: {', '.join(named)}. {remedy}")
    return "\n\n".join(paragraphs) or "Every check passed."
