"""One bulletin, as its stored pages give it."""

from functools import lru_cache

from bocajarro_assets.boc.addresses import Address, PageKind, bulletin_address, split_bulletin_key
from bocajarro_assets.boc.assembly import Bulletin, StoredIndex, StoredPage, assemble
from bocajarro_assets.boc.supplements import StoredPdf, supplement
from bocajarro_assets.store.shelf import Shelf


def read_bulletin(shelf: Shelf, *, with_pdfs: bool = True) -> Bulletin:
    """What could not be read or matched is added to `shelf.problems`."""
    year, number = split_bulletin_key(shelf.key)
    indexes = shelf.history(bulletin_address(year, number))
    pages = shelf.all_newest(PageKind.BULLETIN_ARTICLE)
    bulletin = assemble(
        year,
        number,
        [StoredIndex(version.id, record) for version, record in indexes],
        [StoredPage(version.id, version.address, record) for version, record in pages],
    )

    @lru_cache(maxsize=2)
    def read_pdf(address: Address) -> StoredPdf | None:
        found = shelf.newest(address) if with_pdfs else None
        return StoredPdf(found.version.id, found.record) if found else None

    shelf.problems.extend(supplement(bulletin, shelf.addresses(PageKind.ARTICLE_PDF), read_pdf))
    return bulletin
