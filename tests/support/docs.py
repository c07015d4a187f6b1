"""The examples in the manual, so that tests can run them."""

import re
from pathlib import Path


def example(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]
