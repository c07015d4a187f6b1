"""Child processes that can't outlive this one, however it ends."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# Leads the child's process group, and kills all of it when our end of its pipe closes.
_GUARD = ["/bin/sh", "-c", "trap '' HUP INT TERM; echo; read _; kill -KILL 0"]
_STDERR = 2


class Child(NamedTuple):
    process: subprocess.Popen[bytes]
    group: int

    def signal_all(self, number: int) -> None:
        """To the child and its descendants, as a terminal would."""
        os.killpg(self.group, number)

    def ends_within(self, seconds: float) -> bool:
        try:
            self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True


@contextmanager
def tethered(command: Sequence[str], variables: Mapping[str, str], folder: Path) -> Iterator[Child]:
    """Whatever is left of the child and its descendants is killed when the block ends."""
    pipe = subprocess.PIPE
    with subprocess.Popen(_GUARD, stdin=pipe, stdout=pipe, process_group=0) as guard:
        assert guard.stdin and guard.stdout
        guard.stdout.readline()  # From here on it ignores the signals meant for the child.
        with subprocess.Popen(
            command,
            env={**os.environ, **variables},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=_STDERR,
            process_group=guard.pid,
        ) as process:
            try:
                yield Child(process, guard.pid)
            finally:
                guard.stdin.close()
