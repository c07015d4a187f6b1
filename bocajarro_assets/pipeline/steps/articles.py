"""A bulletin's row, its articles, and what they cite."""

from collections import Counter
from datetime import date

from bocajarro_assets.boc.acts import read_act
from bocajarro_assets.boc.assembly import Article, Bulletin
from bocajarro_assets.boc.citations import find_citations
from bocajarro_assets.boc.issuers import spelling_key
from bocajarro_assets.pipeline.contracts import Counts, Derivation, Source
from bocajarro_assets.store.bulletins import read_bulletin
from bocajarro_assets.store.references import reference_rows
from bocajarro_assets.store.targets import Row


def articles(source: Source) -> Derivation:
    bulletin = read_bulletin(source.shelf, source.window)
    if bulletin.heading is None:
        return Derivation([[], [], []], source.shelf.problems, facet=[])
    day = bulletin.heading.published_on
    names = source.facts.references["issuers.toml"].names_on(day)
    found = sorted(bulletin.articles, key=lambda article: article.id)
    rows = [_article_row(source.window, bulletin, article, day, names) for article in found]
    references = [
        row
        for article in found
        for row in reference_rows(
            source.window,
            article.id,
            find_citations(article.entry.title, article.body or "", day, article.entry.title_links),
        )
    ]
    own_row = {
        "year": bulletin.year,
        "number": bulletin.number,
        "page_id": bulletin.page_id,
        "printed_on": day,
        "printed_pdf_url": bulletin.pdf.url if bulletin.pdf else None,
        "extraordinary": bulletin.heading.extraordinary,
    }
    stored = [article for article in found if article.page_id is not None]
    with_text = sum(article.body is not None for article in found)
    tally = Counter((row["section"] or "", row["issuer"] or "") for row in rows)
    return Derivation(
        [[own_row], rows, references],
        source.shelf.problems,
        facet=sorted(tally.items()),
        counts=Counts(len(rows), len(stored), incomplete=sum(each.text_missing for each in stored)),
        details={
            "published on": day.isoformat(),
            "articles": len(rows),
            "articles with text": with_text,
            "articles with text missing": sum(article.text_missing for article in found),
            "references": len(references),
            "page ids": sorted(
                {bulletin.page_id or 0} | {each.page_id for each in found if each.page_id}
            ),
        },
    )


def _article_row(
    window: str, bulletin: Bulletin, article: Article, day: date, names: dict[str, str]
) -> Row:
    entry = article.entry
    act = read_act(entry.title)
    pdf = entry.pdf or (bulletin.pdf if article.text_source == "bulletin_pdf" else None)
    return {
        "id": article.id,
        "year": bulletin.year,
        "bulletin": bulletin.number,
        "position": article.position,
        "number": entry.number,
        "published_on": day,
        "section": entry.section,
        "section_label": entry.section_label,
        "subsection": entry.subsection,
        "issuer": names.get(spelling_key(entry.issuer or ""), entry.issuer),
        "issuer_label": entry.issuer,
        "unit": act.unit,
        "kind": act.kind,
        "act_number": act.number,
        "act_date": act.date,
        "url": entry.address.url if entry.address else None,
        "pdf_url": pdf.url if pdf else None,
        "cve": entry.cve,
        "listed": article.listed,
        "page_id": article.page_id,
        "index_page_id": article.index_page_id,
        "pdf_page_ids": article.pdf_page_ids or None,
        "text_source": article.text_source.value if article.text_source else None,
        "text_missing": article.text_missing,
        "missing_pdfs": [address.url for address in article.missing_pdfs] or None,
        "window_key": window,
        "title": entry.title,
        "body": article.body,
    }
