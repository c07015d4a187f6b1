"""`sync` under a rate limit, from a site that takes 300 ms to answer."""

from bisect import bisect_left

from bocajarro_assets.demo.gazette import Gazette
from bocajarro_assets.demo.server import serve
from tests.benchmarks.bench import bocajarro, settings_for, table

SPAN_SECONDS = 10


def measure(folder, size):
    row = table(
        "Under a rate limit",
        "Limit",
        "Pages",
        "Requests",
        "Share of the limit",
        f"Most in any {SPAN_SECONDS} s",
    )
    for rate, bulletins in ((2, 6), (10, 24)):
        gazette = Gazette([2020], bulletins, articles_per_bulletin=24)
        with serve(gazette, latency=0.3) as site:
            bocajarro(
                settings_for(folder / f"rate{rate}", site.url, rate=rate), "sync", "--year", 2020
            )
        times = sorted(request.time for request in site.requests)
        share = (len(times) - 1) / (times[-1] - times[0]) / rate
        most = max(bisect_left(times, start + SPAN_SECONDS) - n for n, start in enumerate(times))
        row(f"{rate}/s", len(list(gazette.paths())), len(times), f"{share:.1%}", most)
