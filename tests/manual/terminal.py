"""A reader's terminal: one folder, in which variables and servers last from line to line."""

import os
import re
import signal
import subprocess
import sysconfig
from contextlib import ExitStack
from urllib.parse import urljoin

from tests.conftest import SHARED_ENVIRONMENT
from tests.manual.samples import ROOT
from tests.running import fetch, running, serving

# Nothing else is run, so that a new sample can't install, need root, or call another machine.
_HARMLESS = re.compile(
    r"(export )?\w+=|(env BROWSER=true formbook|formbook|curl|dask|git -C public|make --dry-run) "
)
_OUTSIDE_HOST = re.compile(r"(?<!--url https)://(?!127\.0\.0\.1[:/])")


class Terminal(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        # What the manual says, and what stands for it here.
        self.stand_ins = {}
        self.variables = {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            **SHARED_ENVIRONMENT,
        }
        (folder / ".curlrc").write_text("fail-with-body\n")

    def type(self, line):
        for written, here in self.stand_ins.items():
            line = line.replace(written, here)
        if line == "make run":
            return self.make_run()
        assert _HARMLESS.match(line), f"Give this a stand-in, or list it as not typed: {line}"
        assert not _OUTSIDE_HOST.search(line), f"Give this host a stand-in: {line}"
        if re.search(r"formbook (serve|lab)\b", line):
            return self.serve(line)
        if line.startswith("dask "):
            return self.enter_context(running(["bash", "-c", f"exec {line}"], **self._place))
        return self.run(line)

    def serve(self, line):
        return self._serve(["bash", "-c", f"exec {line} --port 0"])

    def make_run(self):
        """With this environment in place of the one that it would install."""
        make = ["make", "--silent", f"--file={ROOT / 'Makefile'}", "--assume-old=.venv/run.done"]
        variables = [f"BIN={sysconfig.get_path('scripts')}", "OPTIONS=--port 0"]
        # make passes the signal on, waits for the server, and then dies of it.
        return self._serve([*make, "run", *variables], exit_code=-signal.SIGTERM)

    def _serve(self, command, **options):
        address = self.enter_context(serving(command, **options, **self._place))
        assert "</html>" in fetch(urljoin(address, "/explained"))
        return address

    def run(self, script):
        """What it prints. It must succeed."""
        command = ["bash", "-aec", f"{script}\nprintf '\\0'; env -0"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **self._place)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        printed, *variables, _ = done.stdout.split("\0")
        self.variables = dict(variable.split("=", 1) for variable in variables)
        return printed

    @property
    def _place(self):
        return {"cwd": self.folder, "env": self.variables, "stdin": subprocess.DEVNULL}
