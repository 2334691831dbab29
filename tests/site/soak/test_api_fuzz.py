"""Schemathesis makes requests from the API's own description."""

import subprocess
import sys
from pathlib import Path

from tests.site.soak.conftest import IS_FULL, assert_sound


def test_no_request_brings_a_server_error(site, tmp_path):
    (server,) = site.serve()
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", f"http://127.0.0.1:{server.port}/api/v1/openapi.json"),
        *("--header", "Authorization: " + site.bearer["Authorization"]),
        *("--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"),
        *("--max-examples", "300" if IS_FULL else "8", "--no-color"),
        *("--phases", "coverage,fuzzing,stateful" if IS_FULL else "fuzzing"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout[-500:])
    assert_sound(site)
