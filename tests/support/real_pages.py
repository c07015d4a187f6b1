"""The real pages, which live outside the project because they name real people."""

import os
from pathlib import Path

import pytest

SITE = Path(__file__).resolve().parents[3] / "shared" / "boc" / "site"

needs_real_pages = pytest.mark.skipif(
    not SITE.is_dir() and not os.environ.get("CI"), reason="../shared/boc/site is absent"
)
