"""The peer of `sync`: a Scrapy spider that keeps gzipped pages, links and articles' text.

python -m tests.benchmarks.spider MIRROR DATABASE YEAR...
"""

import gzip
import re
import sqlite3
import sys

import scrapy
from scrapy.crawler import CrawlerProcess

SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE page (id INTEGER PRIMARY KEY, url TEXT, content BLOB);
CREATE TABLE link (page_id INTEGER, url TEXT);
CREATE TABLE article (url TEXT PRIMARY KEY, page_id INTEGER, heading TEXT, title TEXT, body TEXT);
"""
BULLETIN = re.compile(r"/boc/\d{4}/\d{3}/(index\.html)?$")
ARTICLE = re.compile(r"/boc/\d{4}/\d{3}/\d+\.html$")


class Boc(scrapy.Spider):
    name = "boc"

    def __init__(self, mirror, database, years):
        super().__init__()
        self.start_urls = [f"{mirror}/boc/archivo/"]
        self.wanted_year = re.compile(rf"/({'|'.join(years)})/$")
        self.database = sqlite3.connect(database)
        self.database.executescript(SCHEMA)

    def store(self, response):
        row = response.url, gzip.compress(response.body, 6)
        return self.database.execute("INSERT INTO page VALUES (NULL, ?, ?)", row).lastrowid

    def follow_index(self, response, pattern, callback):
        page_id = self.store(response)
        links = dict.fromkeys(filter(pattern.search, response.xpath("//a/@href").getall()))
        self.database.executemany("INSERT INTO link VALUES (?, ?)", [(page_id, u) for u in links])
        self.database.commit()
        return [response.follow(url, callback) for url in links]

    def parse(self, response):
        return self.follow_index(response, self.wanted_year, self.parse_year)

    def parse_year(self, response):
        return self.follow_index(response, BULLETIN, self.parse_bulletin)

    def parse_bulletin(self, response):
        return self.follow_index(response, ARTICLE, self.parse_article)

    def parse_article(self, response):
        content = response.xpath('//div[@class="conten"]')
        heading, title = (content.xpath(f"normalize-space(.//{tag})").get() for tag in ("h5", "h3"))
        body = "\n".join(content.xpath("h3/following-sibling::*//text()").getall())
        row = response.url, self.store(response), heading, title, body
        self.database.execute("INSERT INTO article VALUES (?, ?, ?, ?, ?)", row)

    def closed(self, reason):
        self.database.commit()


if __name__ == "__main__":
    crawler = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": 8,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
            "DOWNLOAD_DELAY": 0,
            "ROBOTSTXT_OBEY": True,
            "COOKIES_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "LOG_LEVEL": "ERROR",
        }
    )
    crawler.crawl(Boc, sys.argv[1], sys.argv[2], sys.argv[3:])
    crawler.start()
