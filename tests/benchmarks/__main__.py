"""`make bench`: each part prints a Markdown table. See docs/performance.md."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks import (
    interfaces,
    long_ledger,
    peers,
    rate,
    readers,
    scale,
    scans,
    tables,
    years,
)

PARTS = {
    "peers": peers.measure,
    "rate": rate.measure,
    "idle": scale.measure_idle,
    "ledger": long_ledger.measure,
    "interfaces": interfaces.measure,
    "search": interfaces.measure_search,
    "readers": readers.measure,
    "memory": scale.measure_memory,
    "scans": scans.measure,
    "tables": tables.measure,
    "scanned-tables": tables.measure_scanned,
    "years": years.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=3, help="the size; the whole gazette is 47")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bocajarro-bench-") as folder:
        for name in filter(arguments.only.__contains__, PARTS):
            PARTS[name](Path(folder), arguments.years)
