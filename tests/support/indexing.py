"""An archive that holds given texts and their index, and nothing else: no pages and no sync."""

from datetime import date
from itertools import groupby

from bocajarro_assets.boc.acts import read_act
from bocajarro_assets.boc.markdown import escape
from bocajarro_assets.search.index import index_folder, update_index
from bocajarro_assets.search.searcher import EVERYTHING, Searcher
from bocajarro_assets.settings import Settings
from bocajarro_assets.store.archive import Archive
from bocajarro_assets.store.ledger import fingerprint
from bocajarro_assets.store.tables import article, ledger_head


def article_row(identifier, body="", title="Anuncio", **others):
    year, bulletin, item = map(int, identifier.split("/"))
    act = read_act(title)
    return {
        "id": identifier, "window_key": f"{year}-{bulletin:03d}", "year": year,
        "bulletin": bulletin, "position": item, "published_on": date(year, 1, 1),
        "section": None, "subsection": None, "issuer": None, "unit": act.unit, "kind": act.kind,
        "act_number": act.number, "act_date": act.date, "listed": True, "text_missing": False,
        "title": title, "body": "\n\n".join(map(escape, filter(None, body.split("\n")))),
    } | others  # fmt: skip


class IndexedTexts:
    """`rows` come from `article_row`, with each bulletin's together."""

    def __init__(self, home, rows=None):
        self.archive = Archive(Settings(home=home, database_url=None))
        self.folder = index_folder(self.archive.settings)
        self.searcher = Searcher(self.folder)
        if rows is not None:
            self.store(rows)
            self.index()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.archive.close()

    def store(self, rows):
        counts = {each.name: 0 for each in ledger_head.c if not each.nullable}
        with self.archive.write() as connection:
            for key, own in groupby(rows, lambda row: row["window_key"]):
                own = list(own)
                connection.execute(article.insert(), own)
                head = {"window_key": key, "step": "articles", "outcome": "done", "known": len(own)}
                head["output_fingerprint"] = fingerprint(key)
                connection.execute(ledger_head.insert(), counts | head)

    def index(self):
        with self.archive.read() as connection:
            update_index(connection, self.folder)

    def search(self, query, chosen=EVERYTHING, **options):
        with self.archive.read() as connection:
            return self.searcher.search(connection, query, chosen, **options)

    def ids(self, query, chosen=EVERYTHING):
        return [hit.id for hit in self.search(query, chosen, limit=1000, excerpts=False).results]
