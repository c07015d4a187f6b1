"""Reading what the checks found."""

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.quality.reporting import archive_report


def report_of(archive, *years, **options):
    with archive.read() as connection:
        return archive_report(archive, connection, GRAPH, years, **options)


def failing(report):
    """The subjects of each check that failed or crashed."""
    return {
        each.check.name: [example.subject for example in each.failing]
        for each in report.checks
        if each.failing
    }


def rewrite(gazette, path, old, new):
    page = gazette.page(path).decode()
    assert old in page, (path, old)
    gazette.replace(path, page.replace(old, new))
