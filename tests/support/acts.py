"""Articles and their references, written straight into an archive's tables."""

from datetime import date

from sqlalchemy import text

from bocajarro_assets.boc.acts import read_act
from bocajarro_assets.boc.citations import find_citations
from bocajarro_assets.references.tables import cites, reference, reference_rows
from bocajarro_assets.store.tables import article

SOURCE = "2026/003/007"


def add(db, article_id, title, body=None, day=date(2026, 1, 7), issuer="Presidencia", number=None):
    year, bulletin_number = int(article_id[:4]), int(article_id[5:8])
    partition = f"{year}-{bulletin_number:03d}"
    act = read_act(title)
    db.execute(
        article.insert().values(
            id=article_id, year=year, bulletin=bulletin_number, number=number, published_on=day,
            issuer=issuer, unit=act.unit, kind=act.kind, act_number=act.number, act_date=act.date,
            listed=True, text_missing=False, window_key=partition, title=title, body=body,
        )
    )  # fmt: skip
    if rows := reference_rows(partition, article_id, find_citations(title, body, day, (), issuer)):
        db.execute(reference.insert(), rows)


def outcomes(db, source=SOURCE):
    stored = db.scalar(text("SELECT count(*) FROM reference"))
    assert db.scalar(text("SELECT count(*) FROM resolved_reference")) == stored
    return [
        (each.status, each.target_article_id or each.target_bulletin, *each.candidates)
        for each in cites(db, source)
    ]
