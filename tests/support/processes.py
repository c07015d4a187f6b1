"""The processes under a command that `commands.start` began, which has a session of its own."""

import os
import signal
from contextlib import suppress
from pathlib import Path


def family(process):
    """The command line of each living one, by id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            pid = int(folder.name)
            if os.getsid(pid) == process.pid and (line := (folder / "cmdline").read_bytes()):
                found[pid] = line.replace(b"\0", b" ").decode(errors="replace")
    return found


def kill(pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def kill_family(process):
    while pids := family(process):
        kill(pids)
    process.wait()
