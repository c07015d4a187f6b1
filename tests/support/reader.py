"""The reader on a loopback port, and a crawler for it."""

from contextlib import contextmanager

import httpx
from parsel import Selector

from bocajarro_assets.web.serving import serving
from tests.support.dagster_ui import NO_KEEP_ALIVE


@contextmanager
def reading(archive):
    with serving(archive) as url:
        english = {"Accept-Language": "en"}
        with httpx.Client(
            base_url=url, headers=english, trust_env=False, timeout=60, limits=NO_KEEP_ALIVE
        ) as client:
            yield client


def select(response, css):
    return Selector(response.text).css(css)


def text_of(response, css="main"):
    return " ".join("".join(select(response, css).xpath("string()").getall()).split())


def crawl(client, *starts):
    """By path: all that these lead to without a query, and the API's twin of each page."""
    found, waiting = {}, list(starts)
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        response = found[path] = client.get(path)
        if response.headers.get("content-type", "").startswith("text/html"):
            links = select(response, "[href^='/']::attr(href)").getall()
            waiting += [link for link in links if "?" not in link]
            waiting += [] if path == "/" else [f"/api{path}"]
    return found
