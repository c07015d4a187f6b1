"""What Python programs may rely on. Import these from `bocajarro_assets` itself."""

from bocajarro_assets.boc.acts import KINDS as KINDS
from bocajarro_assets.boc.addresses import parse_address as parse_address
from bocajarro_assets.boc.names import parse_name as parse_name
from bocajarro_assets.boc.pages import parse_pdf as parse_pdf
from bocajarro_assets.errors import BocajarroError as BocajarroError
from bocajarro_assets.library.opening import OpenArchive as OpenArchive
from bocajarro_assets.library.opening import open_archive as open_archive
from bocajarro_assets.library.records import ArticleRecord as ArticleRecord
from bocajarro_assets.library.records import RemovedArticle as RemovedArticle
from bocajarro_assets.references.tables import Reference as Reference
from bocajarro_assets.references.tables import cited_by as cited_by
from bocajarro_assets.references.tables import cites as cites
from bocajarro_assets.search.answers import ArchiveSearch as ArchiveSearch
from bocajarro_assets.settings import load_settings as load_settings
from bocajarro_assets.store.archive import Archive as Archive
from bocajarro_assets.store.filters import read_filter as read_filter
from bocajarro_assets.store.lookup import find_acts as find_acts
