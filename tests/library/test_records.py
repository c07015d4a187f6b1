"""The Python API's record names its fields by hand, so that editors know them."""

from typing import get_type_hints

from bocajarro_assets import ArticleRecord
from bocajarro_assets.export.formats import COLUMNS
from bocajarro_assets.store.tables import ARTICLE_COLUMNS


def test_it_has_the_columns_of_an_export_in_order_and_with_their_types():
    nullable = {column.name for column in ARTICLE_COLUMNS if column.nullable}
    columns = [(name, kind | None if name in nullable else kind) for name, kind in COLUMNS.items()]
    assert list(get_type_hints(ArticleRecord).items()) == columns
