"""Importing pages as people save them."""

import os

import pytest

from bocajarro_assets.pipeline.saved_files import import_saved


@pytest.fixture
def database_url():
    return None


def save(path, content="A", time=1000):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    os.utime(path, (time, time))
    return path


def test_a_page_that_went_back_to_earlier_bytes_is_a_new_version(archive, tmp_path):
    path = tmp_path / "boc/2020/062/001.html"
    saves = [("A", 10), ("A", 20), ("B", 30), ("A", 20), ("A", 5), ("A", 40), ("A", 40)]
    added = [import_saved(archive, save(path, *each)).added for each in saves]
    assert added == [1, 0, 1, 0, 0, 1, 0]
