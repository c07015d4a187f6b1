"""Asking each outlet what it shows."""

from xml.etree import ElementTree

from bocajarro_assets.alerts.feeds import feed_path
from bocajarro_assets.search.answers import ArchiveSearch
from bocajarro_assets.store.filters import read_filter

ATOM = "{http://www.w3.org/2005/Atom}"


def found(archive, query, **filters):
    answer = ArchiveSearch(archive).search(query, read_filter(**filters), limit=1000)
    assert answer.total == len(answer.results)
    return [hit.id for hit in answer.results]


def feed(archive, name):
    """The file's entries, as (article id, entry id)."""
    entries = ElementTree.parse(feed_path(archive.settings, name)).findall(f"{ATOM}entry")
    return [(e.find(f"{ATOM}category").get("term"), e.findtext(f"{ATOM}id")) for e in entries]


def in_feed(archive, name):
    return sorted(article for article, _ in feed(archive, name))


def forbid(gazette, *patterns):
    gazette.robots = "User-agent: *\n" + "".join(f"Disallow: {each}\n" for each in patterns)
