"""The requests a second that one `formbook serve` holds under wrk, on loopback."""

import re
import shutil
import subprocess
import sys

from benchmarks import logs
from benchmarks.site import serving

PATHS = ("/clubs/bench", "/players/1", "/api/v1/ratings?limit=100")
WRK = ("wrk", "--threads", "1", "--connections", "16", "--duration", "8s")


def main() -> str | None:
    if not shutil.which("wrk"):
        return "This needs wrk on PATH."
    print("| Matches | Page | Requests a second |\n|--:|---|--:|")
    for log in (logs.duels(3000, players=70), logs.duels(1_000_000)):
        with serving(log.with_columns(length=5)) as server:
            for path in PATHS:
                address = f"http://127.0.0.1:{server.connection.port}{path}"
                report = subprocess.check_output([*WRK, address], text=True)
                if "Non-2xx" in report or "Socket errors" in report:
                    return report
                rate = float(re.search(r"Requests/sec:\s+(\S+)", report)[1])
                print(f"| {len(log):,} | `{path}` | {rate:.0f} |", flush=True)
    return None


if __name__ == "__main__":
    sys.exit(main())
