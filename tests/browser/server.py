"""A real `formbook serve`, on a free port."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path


@dataclass(frozen=True)
class Server:
    printed: str

    def find(self, pattern):
        return re.findall(pattern, self.printed)[0]

    @property
    def address(self):
        return self.find(r"http://[\d.:]+")

    def link(self, kind):
        return self.find(rf"http://\S+/{kind}/\S+")


@contextmanager
def serving(*arguments, verb="serve"):
    command = [Path(sys.executable).with_name("formbook"), verb, "--port", "0", *arguments]
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stdout))
            assert " is at " in printed, f"The site did not start. It printed: {printed}"
            yield Server(printed)
        finally:
            process.terminate()
