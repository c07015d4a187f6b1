"""What the benchmarks share: a simulator in its own process, and timing a whole command."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

from bocajarro_assets.settings import Settings

LAST_YEAR = 2026
NO_SITE = "http://127.0.0.1:1"
# A child's peak memory starts at its parent's, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of all its processes."""
    megabytes: float = 0
    """The peak of the largest process."""

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f})"


def years(count):
    return range(LAST_YEAR + 1 - count, LAST_YEAR + 1)


@contextmanager
def simulator(span, *options):
    command = [sys.executable, "-m", "bocajarro_assets.demo", "--full-size", *options]
    command += ["--first-year", str(span[0]), "--last-year", str(span[-1])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def settings_for(home, mirror=NO_SITE, **others):
    own = {"rate": 0, "database_url": None, "broker_url": None} | others
    return Settings(home=home, mirror=mirror, **own)


def run(module, *arguments, environment=None, cwd=None):
    """Start-up included. A command that fails ends the benchmark."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    timed = subprocess.run(
        [sys.executable, "-c", STOPWATCH, *command],
        env=os.environ | (environment or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    if timed.returncode:
        sys.exit(f"{command} failed:\n{timed.stderr[-3000:]}")
    seconds, cpu_seconds, peak = map(float, timed.stdout.split())
    return Cost(seconds, cpu_seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def bocajarro(settings, *arguments, cwd=None):
    return run("bocajarro_assets", *arguments, environment=settings.environment(), cwd=cwd)


def best_seconds(times, action):
    def once():
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return min(once() for _ in range(times))


def table(title, *headers):
    print(f"\n## {title}\n\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}", flush=True)
    return lambda *cells: print(f"| {' | '.join(map(str, cells))} |", flush=True)
