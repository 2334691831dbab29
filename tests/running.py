"""Programs that run until they are stopped."""

import re
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


@contextmanager
def serving(command, exit_code=0, **options):
    """The address that `formbook serve` or `formbook lab` prints. It must then stop cleanly."""
    with running(command, stdout=subprocess.PIPE, **options) as process:
        found = re.search(r"http://127\.0\.0\.1:\d+\S*", process.stdout.readline())
        assert found, f"This did not start: {command}"
        yield found[0]
    assert process.returncode == exit_code


def fetch(address, **headers):
    """An error status raises."""
    with build_opener(ProxyHandler({})).open(
        Request(address, headers=headers), timeout=120
    ) as reply:
        return reply.read().decode(errors="replace")
