"""Pages, links, bulletins, articles and the ledger."""

import sqlalchemy as sa
from alembic import op

from bocajarro_assets.store.columns import Id, Key, UtcTime

revision = "0001"
down_revision = None

REFUSAL = "pages are never changed or removed"


def upgrade() -> None:
    op.create_table(
        "activity",
        sa.Column("month", sa.Date(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("articles", sa.Integer(), nullable=False),
        sa.Column("articles_12m", sa.Integer(), nullable=False),
        sa.Column("window_key", Key, nullable=False),
        sa.PrimaryKeyConstraint("month", "section", "issuer"),
    )
    op.create_index("activity_by_window", "activity", ["window_key"])
    op.create_table(
        "failure",
        sa.Column("url", Key, nullable=False),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("window_key", Key, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("url", "created_at"),
    )
    op.create_index("failure_by_window", "failure", ["window_key"])
    op.create_table(
        "issuers_snapshot",
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("home", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("created_at"),
    )
    op.create_table(
        "ledger",
        sa.Column("id", Id, nullable=False),
        sa.Column("step", Key, nullable=False),
        sa.Column("window_key", Key, nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("input_fingerprint", sa.Text(), nullable=False),
        sa.Column("code_version", sa.Text(), nullable=False),
        sa.Column("output_fingerprint", sa.Text()),
        sa.Column("facet_fingerprint", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("due_at", UtcTime),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("known", sa.Integer(), nullable=False),
        sa.Column("stored", sa.Integer(), nullable=False),
        sa.Column("forbidden", sa.Integer(), nullable=False),
        sa.Column("gone", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("incomplete", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Text()),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ledger_by_window", "ledger", ["window_key", "step"])
    op.create_table(
        "ledger_head",
        sa.Column("window_key", Key, nullable=False),
        sa.Column("step", Key, nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("input_fingerprint", sa.Text(), nullable=False),
        sa.Column("code_version", sa.Text(), nullable=False),
        sa.Column("output_fingerprint", sa.Text()),
        sa.Column("facet_fingerprint", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("due_at", UtcTime),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("known", sa.Integer(), nullable=False),
        sa.Column("stored", sa.Integer(), nullable=False),
        sa.Column("forbidden", sa.Integer(), nullable=False),
        sa.Column("gone", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("incomplete", sa.Integer(), nullable=False),
        sa.Column("ledger_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("window_key", "step"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "pace",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("last_request", sa.Double(), nullable=False),
        sa.Column("paused_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "page",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", Key, nullable=False),
        sa.Column("window_key", Key, nullable=False),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("shared_content_with_page_id", Id),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("content", sa.LargeBinary()),
        sa.ForeignKeyConstraint(
            ["shared_content_with_page_id"],
            ["page.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("page_by_window", "page", ["window_key", "url", "created_at"])
    op.create_table(
        "request",
        sa.Column("step", Key, nullable=False),
        sa.Column("first_key", Key, nullable=False),
        sa.Column("last_key", Key, nullable=False),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.PrimaryKeyConstraint("step", "first_key", "last_key"),
    )
    op.create_table(
        "unfinished_refresh",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("started_at", UtcTime, nullable=False),
        sa.PrimaryKeyConstraint("scope"),
    )
    op.create_table(
        "article",
        sa.Column("id", Key, nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("bulletin", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer()),
        sa.Column("number", sa.Integer()),
        sa.Column("published_on", sa.Date(), nullable=False),
        sa.Column("section", sa.Text()),
        sa.Column("section_label", sa.Text()),
        sa.Column("subsection", sa.Text()),
        sa.Column("issuer", sa.Text()),
        sa.Column("issuer_label", sa.Text()),
        sa.Column("unit", sa.Text()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("act_number", sa.Text()),
        sa.Column("act_date", sa.Date()),
        sa.Column("url", Key),
        sa.Column("pdf_url", Key),
        sa.Column("cve", sa.Text()),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("page_id", Id),
        sa.Column("index_page_id", Id),
        sa.Column("pdf_page_ids", sa.JSON(none_as_null=True)),
        sa.Column("text_source", sa.Text()),
        sa.Column("text_missing", sa.Boolean(), nullable=False),
        sa.Column("missing_pdfs", sa.JSON(none_as_null=True)),
        sa.Column("window_key", Key, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text()),
        sa.ForeignKeyConstraint(
            ["index_page_id"],
            ["page.id"],
        ),
        sa.ForeignKeyConstraint(
            ["page_id"],
            ["page.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("article_by_bulletin", "article", ["year", "bulletin", "number"])
    op.create_index("article_by_window", "article", ["window_key"])
    op.create_table(
        "bulletin",
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column(
            "published_on",
            sa.Date(),
            sa.Computed("coalesce(printed_on, listed_on)", persisted=True),
        ),
        sa.Column("extraordinary", sa.Boolean()),
        sa.Column(
            "pdf_url",
            sa.Text(),
            sa.Computed("coalesce(printed_pdf_url, listed_pdf_url)", persisted=True),
        ),
        sa.Column("listing_page_id", Id),
        sa.Column("listed_on", sa.Date()),
        sa.Column("listed_pdf_url", sa.Text()),
        sa.Column("page_id", Id),
        sa.Column("printed_on", sa.Date()),
        sa.Column("printed_pdf_url", sa.Text()),
        sa.ForeignKeyConstraint(
            ["listing_page_id"],
            ["page.id"],
        ),
        sa.ForeignKeyConstraint(
            ["page_id"],
            ["page.id"],
        ),
        sa.PrimaryKeyConstraint("year", "number"),
    )
    op.create_table(
        "link",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("page_id", Id, nullable=False),
        sa.Column("url", Key, nullable=False),
        sa.Column("created_at", UtcTime, nullable=False),
        sa.Column("window_key", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["page_id"],
            ["page.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("link_by_window", "link", ["window_key"])
    op.execute("INSERT INTO pace VALUES (1, 0, 0)")
    _make_pages_append_only()


def _make_pages_append_only() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION refuse_page_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION '{REFUSAL}'; END $$"
        )
        op.execute(
            "CREATE TRIGGER page_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON page "
            "EXECUTE FUNCTION refuse_page_change()"
        )
        # Already zstd: don't let the server try to compress it again.
        op.execute("ALTER TABLE page ALTER content SET STORAGE EXTERNAL")
        return
    for name, moment in {
        "update": "UPDATE ON page",
        "delete": "DELETE ON page",
        # INSERT OR REPLACE deletes without firing the delete trigger.
        "replace": "INSERT ON page WHEN EXISTS (SELECT 1 FROM page WHERE id = NEW.id)",
    }.items():
        op.execute(
            f"CREATE TRIGGER page_refuses_{name} BEFORE {moment} "
            f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
        )
