"""What one `formbook serve` needs as its matches grow to ten million."""

import time

from benchmarks import logs
from benchmarks.measure import peak_megabytes
from benchmarks.site import Server, medians, serving

SIZES = (1_000_000, 5_000_000, 10_000_000)


def _row(matches: int) -> str:
    with serving(logs.duels(matches).with_columns(length=5)) as server:
        server.table(0)
        start_up = time.perf_counter() - server.started
        (table,), (report,), (correction,) = (
            medians(work, [server], 9)
            for work in (Server.table, Server.report, Server.correct_the_first_match)
        )
        waits = " | ".join(f"{wait * 1e3:,.0f} ms" for wait in (table, report, correction))
        memory = peak_megabytes(server.process.pid) / 1000
        return f"| {matches:,} | {start_up:.0f} s | {waits} | {memory:.1f} GB |"


if __name__ == "__main__":
    print("| Matches | Start to first page | Table | Report | Correction | Peak memory |")
    print("|--:|--:|--:|--:|--:|--:|")
    for size in SIZES:
        print(_row(size), flush=True)
