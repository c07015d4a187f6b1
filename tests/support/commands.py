"""Running `bocajarro`, in this process or as a user would."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

from bocajarro_assets.cli.main import main


class Outcome(NamedTuple):
    code: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def json(self):
        return json.loads(self.raw)


def run_here(capsysbinary, *arguments):
    capsysbinary.readouterr()
    code = 0
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as exit:
        code = exit.code or 0
    captured = capsysbinary.readouterr()
    return Outcome(code, captured.out, captured.err.decode())


def start(settings, *arguments, **popen):
    """In a process group of its own, so that a test can signal all of it and nothing else."""
    command = [sys.executable, "-m", "bocajarro_assets", *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | popen
    environment = os.environ | settings.environment()
    return subprocess.Popen(command, env=environment, start_new_session=True, **streams)


def run_apart(settings, *arguments, timeout=300):
    process = start(settings, *arguments)
    out, err = process.communicate(timeout=timeout)
    return Outcome(process.returncode, out, err.decode())
