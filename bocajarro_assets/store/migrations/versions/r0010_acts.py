"""What a reference changes, and the views again, so that they resolve acts with no number.

Resolution is written here alone. It happens on reading, so it can't matter whether an article or
its target was archived first. `docs/references.md` states the rules in words.
"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

# A list of keywords is a run of LIKE patterns, each of this width. Neither database can split a
# text in a way that the other understands.
_WIDTH = 6
_OFFSETS = ", ".join(f"({_WIDTH * index})" for index in range(30))


def _is_candidate(a: str) -> str:
    """Whether article `a` answers to reference `r`. Each branch has an index on both sides."""
    return f"""{a}.id <> r.article_id AND (
        (r.act_number = {a}.act_number AND r.act_kind = {a}.kind
            AND (r.jurisdiction IN ('canarian', 'unknown') OR r.act_kind LIKE 'real %'
                OR r.act_kind = 'ley orgánica')
            AND (r.act_kind NOT IN ('ley', 'decreto') OR NOT {_is_foreign(a)}))
        OR (r.sought_date = {a}.act_date AND r.act_kind = {a}.kind
            AND (r.act_number IS NULL OR {a}.act_number IS NULL)
            AND (r.jurisdiction <> 'other' OR {_closeness(a)} > 0)
            AND {_share("r.subject_words", f"{a}.title")} >= 50
            AND {_share("r.issuer_words", _signer(a))} >= 50)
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
        AND (r.act_date = {a}.act_date OR (r.act_date IS NULL AND {_verbatim(a)} > 0)))"""


def _signer(a: str) -> str:
    return f"coalesce({a}.issuer_label, {a}.issuer, '') || ' ' || {a}.title"


def _share(words: str, text: str) -> str:
    """The percentage of the keywords that the text has. With none, it lacks none."""
    return f"""CASE WHEN {words} IS NULL THEN 100 ELSE (
        SELECT count(*) FROM (VALUES {_OFFSETS}) w WHERE w.column1 < length({words})
            AND lower({text}) LIKE '%' || substr({words}, w.column1 + 1, {_WIDTH}) || '%'
        ) * {100 * _WIDTH} / length({words}) END"""


def _verbatim(a: str) -> str:
    """How many halves of the reference's subject the title repeats, and 1 more for the whole."""
    half = "length(r.subject) / 2"
    parts = ("r.subject", f"substr(r.subject, 1, {half})", f"substr(r.subject, {half} + 1)")
    tests = (
        f"CASE WHEN replace({a}.title, {part}, '') <> {a}.title THEN 1 ELSE 0 END" for part in parts
    )
    return f"({' + '.join(tests)})"


def _closeness(a: str) -> str:
    """1 if the citing article has the same issuer, and 2 if it has the same unit too."""
    return f"""(SELECT CASE WHEN s.issuer = {a}.issuer THEN
            CASE WHEN coalesce(s.unit, '') = coalesce({a}.unit, '') THEN 2 ELSE 1 END ELSE 0 END
        FROM article s WHERE s.id = r.article_id)"""


def _fit(a: str) -> str:
    """How well a candidate fits. One with 0 is never the target."""
    subject = _share("r.subject_words", f"{a}.title")
    is_own_business = "(r.relation <> 'cites' OR r.follows)"
    return f"""CASE
        WHEN r.form = 'act' AND r.act_number = {a}.act_number THEN CASE
            -- The State may have a law of the same number and day, under another name.
            WHEN r.act_date = {a}.act_date THEN CASE
                WHEN r.jurisdiction <> 'unknown' OR r.act_kind <> 'ley' OR {subject} > 0 THEN 9999
                ELSE 0 END
            WHEN r.jurisdiction <> 'unknown' AND (r.act_date IS NULL OR {a}.act_date IS NULL) THEN 1
            ELSE 0 END
        WHEN r.form NOT IN ('act', 'bulletin') THEN 1
        -- The only archived act of a day need not be the one meant: many are never published.
        WHEN r.form = 'act' AND NOT CASE
            WHEN r.subject_words IS NOT NULL
            THEN {subject} >= CASE WHEN r.relation = 'repeals' THEN 90 ELSE 80 END
            WHEN r.act_kind = 'resolución' AND NOT coalesce({is_own_business}, FALSE) THEN FALSE
            WHEN r.issuer_words IS NOT NULL THEN TRUE
            ELSE {_closeness(a)} > CASE WHEN r.act_kind = 'resolución' THEN 1 ELSE 0 END END THEN 0
        ELSE 1 + 16 * {subject} + 4 * {_verbatim(a)}
            + CASE WHEN {is_own_business} THEN {_closeness(a)} ELSE 0 END END"""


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
_ADDED = "r.provisions, r.passage, r.wording, r.follows"

# One branch for each sort of target, so that a filter on the target's columns reaches an index.
_RESOLVED_REFERENCE = f"""CREATE VIEW resolved_reference AS
SELECT {_COLUMNS}, CAST('resolved' AS TEXT) AS status,
    a.id AS target_article_id, a.year AS target_year, a.bulletin AS target_bulletin, {_ADDED}
FROM reference r JOIN article a ON {_IS_TARGET}
UNION ALL
SELECT {_COLUMNS}, CAST(CASE WHEN {_ANY_CANDIDATE} THEN 'ambiguous' ELSE 'resolved' END AS TEXT),
    CAST(NULL AS TEXT), b.year, b.number, {_ADDED}
FROM reference r JOIN bulletin b ON {_IS_TARGET_BULLETIN}
WHERE {_NO_ARTICLE}
UNION ALL
SELECT {_COLUMNS}, CAST({_STATUS_WITH_NO_TARGET} AS TEXT),
    CAST(NULL AS TEXT), CAST(NULL AS INTEGER), CAST(NULL AS INTEGER), {_ADDED}
FROM reference r
WHERE {_NO_ARTICLE} AND NOT EXISTS (SELECT 1 FROM bulletin b WHERE {_IS_TARGET_BULLETIN})"""

_REFERENCE_CANDIDATE = f"""CREATE VIEW reference_candidate AS
SELECT r.article_id, r.ordinal, a.id AS candidate_id, {_fit("a")} AS fit, r.relation
FROM reference r JOIN article a ON {_is_candidate("a")}"""


def upgrade() -> None:
    op.execute("DROP VIEW resolved_reference")
    op.execute("DROP VIEW reference_candidate")
    for name in ("provisions", "passage", "wording", "subject_words", "issuer_words"):
        op.add_column("reference", sa.Column(name, sa.Text()))
    op.add_column("reference", sa.Column("sought_date", sa.Date()))
    op.add_column("reference", sa.Column("follows", sa.Boolean()))
    op.drop_index("reference_by_act", "reference")
    op.create_index("reference_by_act", "reference", ["act_number", "act_kind", "relation"])
    op.create_index("reference_by_act_date", "reference", ["sought_date", "act_kind", "relation"])
    op.create_index("article_by_act_date", "article", ["act_date", "kind"])
    op.execute(sa.text(_RESOLVED_REFERENCE))
    op.execute(sa.text(_REFERENCE_CANDIDATE))
