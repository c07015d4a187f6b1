"""Reading what the checks found."""

from dataclasses import replace

from bocajarro_assets.assets import GRAPH
from bocajarro_assets.boc.addresses import parse_address
from bocajarro_assets.demo.pdf import print_pdf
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


def reprint(gazette, identifier, more):
    """Serves a bulletin's PDF with more words in the title of one article."""
    bulletin = gazette.bulletin(identifier[:8].replace("/", "-"))
    articles = tuple(
        replace(each, headline=each.headline._replace(title=f"{each.title[:-1]} {more}."))
        if each.id == identifier
        else each
        for each in bulletin.articles
    )
    printed = print_pdf(replace(bulletin, articles=articles), parse_address(bulletin.pdf_path))
    gazette.replace(bulletin.pdf_path, printed)
