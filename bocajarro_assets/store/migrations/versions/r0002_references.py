"""References between articles, and the views that resolve them.

Resolution is written here alone. It happens on reading, so it can't matter whether an article or
its target was archived first. `docs/references.md` states the rules in words.
"""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Key

revision = "0002"
down_revision = "0001"


def _is_candidate(a: str) -> str:
    """Whether article `a` answers to reference `r`. Each branch has an index on both sides."""
    return f"""{a}.id <> r.article_id AND (
        (r.act_number = {a}.act_number AND r.act_kind = {a}.kind
            AND (r.jurisdiction IN ('canarian', 'unknown') OR r.act_kind LIKE 'real %'
                OR r.act_kind = 'ley orgánica')
            AND (r.act_kind NOT IN ('ley', 'decreto') OR NOT {_is_foreign(a)}))
        OR (r.year = {a}.year AND r.bulletin = {a}.bulletin
            AND (r.address = {a}.id OR r.number = {a}.number OR {_is_described(a)}))
        OR (r.bulletin_date = {a}.published_on AND r.bulletin IS NULL AND {_is_described(a)}))"""


def _is_foreign(a: str) -> str:
    """The gazette also prints the State's laws and the decrees of islands and towns."""
    issuers = ("jefatura del estado", "cortes generales", "ayuntamiento", "cabildo")
    tests = (f"lower(coalesce({a}.issuer, '')) LIKE '%{issuer}%'" for issuer in issuers)
    return f"({' OR '.join(tests)})"


def _is_described(a: str) -> str:
    return f"""(r.form = 'bulletin' AND r.act_kind = {a}.kind
        AND (r.act_date = {a}.act_date OR (r.act_date IS NULL AND {_words(a)} > 0)))"""


def _words(a: str) -> str:
    """How many halves of the reference's subject the title repeats, and 1 more for the whole."""
    half = "length(r.subject) / 2"
    parts = ("r.subject", f"substr(r.subject, 1, {half})", f"substr(r.subject, {half} + 1)")
    tests = (
        f"CASE WHEN replace({a}.title, {part}, '') <> {a}.title THEN 1 ELSE 0 END" for part in parts
    )
    return f"({' + '.join(tests)})"


def _fit(a: str) -> str:
    """How well a candidate fits. One with 0 is never the target."""
    return f"""CASE
        WHEN r.form = 'act' THEN CASE
            WHEN r.act_date = {a}.act_date THEN 2
            WHEN r.jurisdiction <> 'unknown' AND (r.act_date IS NULL OR {a}.act_date IS NULL) THEN 1
            ELSE 0 END
        WHEN r.form = 'bulletin' THEN 1 + 4 * {_words(a)} + CASE
            WHEN r.relation = 'cites' THEN 0
            ELSE (SELECT CASE WHEN s.issuer = {a}.issuer THEN 1 ELSE 0 END
                    + CASE WHEN s.issuer = {a}.issuer AND s.unit = {a}.unit THEN 1 ELSE 0 END
                  FROM article s WHERE s.id = r.article_id) END
        ELSE 1 END"""


# The target is the candidate that fits best, unless the best two tie.
_IS_TARGET = f"""{_is_candidate("a")} AND {_fit("a")} > 0 AND NOT EXISTS (
    SELECT 1 FROM article rival
    WHERE {_is_candidate("rival")} AND rival.id <> a.id AND {_fit("rival")} >= {_fit("a")})"""
# Negating the above would nest two searches, which PostgreSQL prices so high that it spends a
# fifth of a second compiling each lookup.
_NO_ARTICLE = f"""coalesce((
    SELECT count(*)
    FROM (SELECT {_fit("a")} AS fit FROM article a WHERE {_is_candidate("a")}) candidates
    WHERE fit > 0 GROUP BY fit ORDER BY fit DESC LIMIT 1), 0) <> 1"""

_ANY_CANDIDATE = f"EXISTS (SELECT 1 FROM article a WHERE {_is_candidate('a')})"
_IS_NAMED_BULLETIN = """((b.year = r.year AND b.number = r.bulletin)
    OR (b.year = r.year AND r.bulletin IS NULL AND b.published_on = r.bulletin_date))"""
_IS_TARGET_BULLETIN = f"""r.form = 'bulletin' AND {_IS_NAMED_BULLETIN}
    AND coalesce(b.published_on = r.bulletin_date, TRUE)
    AND (r.bulletin IS NOT NULL OR NOT EXISTS (
        SELECT 1 FROM bulletin twin
        WHERE twin.year = b.year AND twin.published_on = b.published_on
            AND twin.number <> b.number))"""

_STATUS_WITH_NO_TARGET = f"""CASE
    WHEN r.jurisdiction NOT IN ('canarian', 'unknown') THEN 'external'
    WHEN r.jurisdiction = 'unknown' AND r.act_date IS NULL THEN 'ambiguous'
    WHEN r.jurisdiction = 'unknown' AND NOT EXISTS (
        SELECT 1 FROM article a
        WHERE {_is_candidate("a")} AND coalesce(a.act_date = r.act_date, TRUE))
    THEN CASE
        WHEN (r.act_kind = 'ley' OR r.act_kind LIKE 'decreto%') AND {_ANY_CANDIDATE} THEN 'external'
        ELSE 'unresolved' END
    WHEN r.form = 'bulletin' AND (
        r.year IS NULL OR EXISTS (SELECT 1 FROM bulletin b WHERE {_IS_NAMED_BULLETIN}))
    THEN 'ambiguous'
    WHEN {_ANY_CANDIDATE} THEN 'ambiguous'
    ELSE 'unresolved' END"""

_COLUMNS = """r.article_id, r.ordinal, r.field, r.position, r.text, r.relation, r.form,
    r.jurisdiction, r.act_kind, r.act_number, r.act_date, r.year, r.bulletin"""

# One branch for each sort of target, so that a filter on the target's columns reaches an index.
_RESOLVED_REFERENCE = f"""CREATE VIEW resolved_reference AS
SELECT {_COLUMNS}, CAST('resolved' AS TEXT) AS status,
    a.id AS target_article_id, a.year AS target_year, a.bulletin AS target_bulletin
FROM reference r JOIN article a ON {_IS_TARGET}
UNION ALL
SELECT {_COLUMNS}, CAST(CASE WHEN {_ANY_CANDIDATE} THEN 'ambiguous' ELSE 'resolved' END AS TEXT),
    CAST(NULL AS TEXT), b.year, b.number
FROM reference r JOIN bulletin b ON {_IS_TARGET_BULLETIN}
WHERE {_NO_ARTICLE}
UNION ALL
SELECT {_COLUMNS}, CAST({_STATUS_WITH_NO_TARGET} AS TEXT),
    CAST(NULL AS TEXT), CAST(NULL AS INTEGER), CAST(NULL AS INTEGER)
FROM reference r
WHERE {_NO_ARTICLE} AND NOT EXISTS (SELECT 1 FROM bulletin b WHERE {_IS_TARGET_BULLETIN})"""

_REFERENCE_CANDIDATE = f"""CREATE VIEW reference_candidate AS
SELECT r.article_id, r.ordinal, a.id AS candidate_id, {_fit("a")} AS fit
FROM reference r JOIN article a ON {_is_candidate("a")}"""


def upgrade() -> None:
    op.create_table(
        "reference",
        sa.Column("article_id", Key, primary_key=True),
        sa.Column("ordinal", sa.Integer(), primary_key=True),
        sa.Column("window_key", Key, nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("jurisdiction", sa.Text(), nullable=False),
        sa.Column("act_kind", sa.Text()),
        sa.Column("act_number", sa.Text()),
        sa.Column("act_date", sa.Date()),
        sa.Column("year", sa.Integer()),
        sa.Column("bulletin", sa.Integer()),
        sa.Column("bulletin_date", sa.Date()),
        sa.Column("address", Key),
        sa.Column("number", sa.Integer()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text()),
    )
    op.create_index("reference_by_window", "reference", ["window_key"])
    op.create_index("reference_by_act", "reference", ["act_number", "act_kind"])
    op.create_index("reference_by_bulletin", "reference", ["year", "bulletin"])
    op.create_index("reference_by_date", "reference", ["bulletin_date", "bulletin"])
    op.create_index("article_by_act", "article", ["act_number", "kind"])
    op.create_index("article_by_day_and_kind", "article", ["published_on", "kind"])
    op.execute(sa.text(_RESOLVED_REFERENCE))
    op.execute(sa.text(_REFERENCE_CANDIDATE))
