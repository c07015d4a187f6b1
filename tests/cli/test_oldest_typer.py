"""Older releases of Typer take whichever Click is newest, and break on it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("CI"), reason="it installs a package, so only CI runs it")
def test_help_and_mistakes_work_on_the_oldest_typer_allowed(tmp_path):
    root = Path(__file__).parents[2]
    oldest = re.search(r'"typer>=([\d.]+)"', (root / "pyproject.toml").read_text())[1]
    install = ["pip", "install", "--quiet", "--target", tmp_path, f"typer=={oldest}"]
    subprocess.run([sys.executable, "-m", *install], check=True)
    for arguments, code, said in [
        (["--help"], 0, "sync"),
        (["show", "--help"], 0, "An id"),
        (["export"], 2, "Missing option"),
    ]:
        done = subprocess.run(
            [sys.executable, "-m", "bocajarro_assets", *arguments],
            env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{root}"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code and said in done.stdout + done.stderr, done.stderr
