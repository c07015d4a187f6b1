"""The core tables. `docs/tables.md` describes them; migrations create them.

A derived table's `window_key` is the partition that owns each row. A table marked `KEPT` holds what
users decided, which no page can give back, so backups carry it. Its key must mean the same in any
archive.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Computed,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)

from bocajarro_assets.store.columns import Id, Key, UtcTime

metadata = MetaData()
KEPT = {"kept": True}
INTERNAL = {"internal": True}

# As text, because SQLite uses a partial index only for a query that repeats its very condition.
IS_LANDMARK = text(
    "(shared_content_with_page_id IS NULL OR source = 'import' OR ordered_at IS NOT NULL)"
)
"""Any download but a plain repeat, of which a page may have any number."""
_IS_REPEAT = text("shared_content_with_page_id IS NOT NULL")

page = Table(
    "page",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("url", Key, nullable=False),
    Column("window_key", Key, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("shared_content_with_page_id", Id, ForeignKey("page.id")),
    Column("sha256", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("status", Integer, nullable=False),
    Column("source", Text, nullable=False),
    Column("headers", JSON, nullable=False),
    Column("content", LargeBinary),
    Column("ordered_at", UtcTime),
    Index("page_by_window", "window_key", "url", "created_at"),
    Index("page_landmarks", "window_key", sqlite_where=IS_LANDMARK, postgresql_where=IS_LANDMARK),
    Index(
        "page_repeats",
        *("shared_content_with_page_id", "status", "created_at"),
        sqlite_where=_IS_REPEAT,
        postgresql_where=_IS_REPEAT,
    ),
)

failure = Table(
    "failure",
    metadata,
    Column("url", Key, primary_key=True),
    Column("created_at", UtcTime, primary_key=True),
    Column("name", Text, nullable=False),
    Column("window_key", Key, nullable=False),
    Column("kind", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("ordered_at", UtcTime),
    Index("failure_by_window", "window_key"),
    info=KEPT,
)

link = Table(
    "link",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("type", Text, nullable=False),
    Column("page_id", Id, ForeignKey("page.id"), nullable=False),
    Column("url", Key, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("window_key", Key, nullable=False),
    Index("link_by_window", "window_key"),
)

# Two assets know about a bulletin. Each owns its columns, so their order can't matter.
bulletin = Table(
    "bulletin",
    metadata,
    Column("year", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("published_on", Date, Computed("coalesce(printed_on, listed_on)", persisted=True)),
    Column("extraordinary", Boolean),
    Column("pdf_url", Text, Computed("coalesce(printed_pdf_url, listed_pdf_url)", persisted=True)),
    Column("listing_page_id", Id, ForeignKey("page.id")),
    Column("listed_on", Date),
    Column("listed_pdf_url", Text),
    Column("page_id", Id, ForeignKey("page.id")),
    Column("printed_on", Date),
    Column("printed_pdf_url", Text),
)

article = Table(
    "article",
    metadata,
    Column("id", Key, primary_key=True),
    Column("year", Integer, nullable=False),
    Column("bulletin", Integer, nullable=False),
    Column("position", Integer),
    Column("number", Integer),
    Column("published_on", Date, nullable=False),
    Column("section", Text),
    Column("section_label", Text, info=INTERNAL),
    Column("subsection", Text),
    Column("issuer", Text),
    Column("issuer_label", Text, info=INTERNAL),
    Column("unit", Text),
    Column("kind", Text, nullable=False),
    Column("act_number", Text),
    Column("act_date", Date),
    Column("cve", Text),
    Column("title", Text, nullable=False),
    Column("url", Key),
    Column("pdf_url", Key),
    Column("listed", Boolean, nullable=False, info=INTERNAL),
    Column("page_id", Id, ForeignKey("page.id"), info=INTERNAL),
    Column("index_page_id", Id, ForeignKey("page.id"), info=INTERNAL),
    Column("pdf_page_ids", JSON(none_as_null=True), info=INTERNAL),
    Column("missing_pdfs", JSON(none_as_null=True), info=INTERNAL),
    Column("window_key", Key, nullable=False, info=INTERNAL),
    Column("text_source", Text),
    Column("text_missing", Boolean, nullable=False),
    Column("machine_read", Boolean, nullable=False, server_default=false()),
    Column("first_page", Integer),
    Column("last_page", Integer),
    Column("pdf_page", Integer),
    Column("misprint", Text, info=INTERNAL),
    Column("body", Text),
    Index("article_by_window", "window_key"),
    Index("article_by_bulletin", "year", "bulletin", "number"),
)
ARTICLE_COLUMNS = [column for column in article.c if not column.info.get("internal")]
"""What the exports and the API give, in the order of the exports. `body` stays last."""

activity = Table(
    "activity",
    metadata,
    Column("month", Date, primary_key=True),
    Column("section", Text, primary_key=True),
    Column("issuer", Text, primary_key=True),
    Column("articles", Integer, nullable=False),
    Column("articles_12m", Integer, nullable=False),
    Column("window_key", Key, nullable=False),
    Index("activity_by_window", "window_key"),
)


def _attempt_columns() -> list[Column[Any]]:
    return [
        Column("outcome", Text, nullable=False),
        Column("input_fingerprint", Text, nullable=False),
        Column("code_version", Text, nullable=False),
        Column("output_fingerprint", Text),
        Column("facet_fingerprint", Text),
        Column("reason", Text),
        Column("due_at", UtcTime),
        Column("streak", Integer, nullable=False),
        *(
            Column(count, Integer, nullable=False)
            for count in ("known", "stored", "forbidden", "gone", "failed", "incomplete")
        ),
    ]


ledger = Table(
    "ledger",
    metadata,
    Column("id", Id, primary_key=True),
    Column("step", Key, nullable=False),
    Column("window_key", Key, nullable=False),
    *_attempt_columns(),
    Column("run_id", Text),
    Column("created_at", UtcTime, nullable=False),
    Column("details", JSON, nullable=False),
    Index("ledger_by_window", "window_key", "step"),
)

# The last ledger row of each partition, so that planning costs nothing for a long history.
ledger_head = Table(
    "ledger_head",
    metadata,
    Column("window_key", Key, primary_key=True),
    Column("step", Key, primary_key=True),
    *_attempt_columns(),
    Column("ledger_id", Id, nullable=False),
    sqlite_with_rowid=False,
)

request = Table(
    "request",
    metadata,
    Column("step", Key, primary_key=True),
    Column("first_key", Key, primary_key=True),
    Column("last_key", Key, primary_key=True),
    Column("created_at", UtcTime, nullable=False),
    info=KEPT,
)

unfinished_refresh = Table(
    "unfinished_refresh",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("started_at", UtcTime, nullable=False),
)

issuers_snapshot = Table(
    "issuers_snapshot",
    metadata,
    Column("created_at", UtcTime, primary_key=True),
    Column("home", Text, nullable=False),
    Column("content", Text, nullable=False),
    info=KEPT,
)

pace = Table(
    "pace",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("last_request", Double, nullable=False),
    Column("paused_until", Double, nullable=False),
)
