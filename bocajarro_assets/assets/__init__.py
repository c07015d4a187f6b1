"""The asset graph. Nothing here imports Dagster, so commands that only read start quickly."""

from bocajarro_assets.assets import (
    activity,
    alerts,
    archive,
    articles,
    bulletins,
    checks,
    deliveries,
    scans,
    search,
    years,
)
from bocajarro_assets.engine.assets import Graph

GRAPH = Graph(
    archive.robots,
    archive.archive_page,
    archive.year_links,
    years.year_page,
    years.bulletin_links,
    bulletins.bulletin_page,
    bulletins.article_links,
    bulletins.article_pages,
    bulletins.pdfs,
    articles.articles,
    checks.bulletin_checks,
    checks.year_checks,
    activity.activity,
    search.search_index,
    alerts.alert_matches,
    alerts.feeds,
    deliveries.deliveries,
    scans.scans,
)
