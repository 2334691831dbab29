"""Formbook as an operator runs it: in processes of its own, on a data folder."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from django.db import connection

from tests.cli.conftest import Done

_PATIENCE = 120


class Installation(ExitStack):
    def __init__(self, data):
        super().__init__()
        self.data = data
        # What starts Python.
        self.launcher = [sys.executable]
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("FORMBOOK_", "DATABASE_URL", "FORCE_COLOR"))
        }
        if connection.vendor == "postgresql":
            name = connection.settings_dict["NAME"]
            assert name.startswith("test_"), "Only Django's copy of a database may be touched."
            url = urlsplit(os.environ["DATABASE_URL"])
            self.environment["DATABASE_URL"] = f"{url.scheme}://{url.netloc}/{name}?{url.query}"

    def start(self, *arguments, stderr=subprocess.PIPE):
        command = [*self.launcher, "-m", "formbook", *map(str, arguments), "--data", self.data]
        process = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8"
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def run(self, *arguments):
        return finished(self.start(*arguments))

    def python(self, code):
        """Runs code with the site open, and fails if that does."""
        opening = (
            "import sys, pathlib\nfrom formbook.site import boot\n"
            "with boot.site(pathlib.Path(sys.argv[1]), create=False): exec(sys.argv[2])"
        )
        command = [*self.launcher, "-c", opening, self.data, code]
        subprocess.run(command, env=self.environment, check=True, timeout=_PATIENCE)

    def serve(self, count=1):
        """Servers that start at the same moment."""
        processes = [self.start("serve", "--port", 0, stderr=None) for _ in range(count)]
        return [Server(process) for process in processes]


def finished(process):
    out, err = process.communicate(timeout=_PATIENCE)
    return Done(process.returncode, out, " ".join(err.split()))


class Server:
    def __init__(self, process):
        greeting = process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)", greeting)
        assert found, f"The server did not start: {greeting}"
        self.process, self.port = process, int(found[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def call(self, method, path, body=None, headers=None):
        """The status, and the reply: parsed if it is JSON."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE)) as link:
            link.request(method, path, body and json.dumps(body), headers or {})
            reply = link.getresponse()
            text = reply.read().decode()
        return reply.status, json.loads(text) if "json" in reply.headers["Content-Type"] else text

    def get(self, path):
        status, reply = self.call("GET", path)
        assert status == 200, reply
        return reply
