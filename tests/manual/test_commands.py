"""Each page's commands are typed in order, in a folder that has the examples."""

import json
import re
import shutil
import subprocess
import sysconfig
from contextlib import contextmanager, nullcontext

import pytest

from tests.conftest import cannot_run
from tests.manual.samples import PAGES, ROOT, samples
from tests.manual.terminal import Terminal
from tests.site.mail.emails import raw_email
from tests.site.mail.servers import PASSWORD, Dovecot, Postbox, eventually, free_port

INSTALLING = "installation/test_installed.py::test_it_rates"
HOSTING = "site/backups/test_hosting.py::test_the_site_works_behind_caddy"
WITH_UV = "installation/test_hosting.py::test_one_line_starts_a_room"
# How a sample begins, and the test that covers it in place of typing it.
NOT_TYPED = {
    "pip install ": INSTALLING,
    "uvx ": WITH_UV,
    # tests/postgres.sh runs this one with such a variable.
    "DATABASE_URL=postgresql:": "site/test_commands.py::test_from_a_file_to_a_served_site",
    'results: "|': "site/mail/test_processes.py::test_the_command_needs_no_settings",
    '{"detail": ': "manual/test_commands.py::test_the_apis_error_is_as_shown",
    "log.csv, ": "cli/test_questions.py::test_a_terminal_asks_confirms_and_prints_the_command",
    '{"source": ': "cli/test_questions.py::test_a_script_gets_the_arguments_for_each_answer",
    "echo FORMBOOK_DOMAIN=": HOSTING,
    # These need a container engine. The steps that it would run are tested without one.
    "docker compose ": "installation/test_hosting.py::test_the_containers_steps",
    # Not commands: a receipt, and a file of aliases.
    "│ Sunday": None,
    "Jon,Jon Doe": None,
    "Johnny,Jon Doe": None,
}
STAND_INS = {
    # One runs this very suite, as CI does. The other takes minutes, so a test below runs a part.
    "make test": f"make --dry-run --directory '{ROOT}' test",
    "make bench": f"make --dry-run --directory '{ROOT}' bench",
    # A test listens on loopback alone, and opens no browser.
    "formbook serve --room": "env BROWSER=true formbook serve --room --host 127.0.0.1",
    " results.csv": " examples/club.csv",
}


@contextmanager
def a_served_club(terminal):
    (terminal.folder / "north.csv").write_text("winner,loser,length\n" + "Ann,Cy,5\n" * 11)
    terminal.run("formbook site import north.csv --club North")
    terminal.stand_ins["http://127.0.0.1:8000"] = address = terminal.serve("formbook serve")
    yield address
    assert json.loads(terminal.run('curl "$API/matches"'))["total"] == 11


@contextmanager
def a_mailbox(terminal):
    dovecot, postbox = terminal.enter_context(Dovecot()), terminal.enter_context(Postbox())
    terminal.stand_ins |= {
        "imaps://imap.gmail.com": f"imaps://127.0.0.1:{dovecot.tls_port}",
        "smtps://smtp.gmail.com": postbox.url,
        "an app password": PASSWORD,
    }
    terminal.variables["SSL_CERT_FILE"] = str(dovecot.authority.file)
    terminal.run("formbook site import examples/club.csv --club North")
    dovecot.deliver(raw_email("Ibis beat Avocet"))
    yield
    eventually(lambda: dovecot.unread() == 0)


@contextmanager
def a_repository(terminal):
    terminal.run(
        "git config --global user.name Test; git config --global user.email test@example.org\n"
        "git init --bare host.git; git clone host.git public"
    )
    yield
    assert "Heron" in terminal.run("git -C host.git show HEAD:index.html")


@contextmanager
def a_cluster(terminal):
    port = free_port()
    on_loopback = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0"
    terminal.stand_ins |= {
        "SCHEDULER:8786": f"127.0.0.1:{port}",
        "dask scheduler": f"dask scheduler --port {port} {on_loopback}",
        "dask worker": f"dask worker --no-nanny {on_loopback}",
    }
    yield


@contextmanager
def a_log_of_doubles(terminal):
    rows = "length,WO,WD,LO,LD\n41 min,Ann,Bob,Cy,Di\n12 min,Ann,Cy,Bob,Di\n"
    (terminal.folder / "log.csv").write_text(rows)
    yield


# What a page takes its reader to have, and what should come of its commands.
SETTINGS = {
    "api.md": a_served_club,
    "mail.md": a_mailbox,
    "hosting.md": a_repository,
    "forecasting.md": a_cluster,
    "reading.md": a_log_of_doubles,
}


def typed(page):
    return [line for line in samples(page) if not line.startswith(tuple(NOT_TYPED))]


@pytest.fixture
def terminal(tmp_path):
    for program in ("bash", "curl", "git", "make"):
        shutil.which(program) or cannot_run(f"{program} is not installed.")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    with Terminal(tmp_path) as terminal:
        terminal.stand_ins |= STAND_INS
        yield terminal


@pytest.mark.parametrize("page", list(filter(typed, PAGES)), ids=lambda page: page.name)
def test_commands_run_as_written(page, terminal):
    with SETTINGS.get(page.name, nullcontext)(terminal):
        for line in typed(page):
            terminal.type(line)


def test_make_bench_prints_what_it_found(real_data):
    """With this environment, which lacks only the peers. Whether a goal is met is not judged."""
    make = ["make", "--silent", "--ignore-errors", "--assume-old=.venv-bench/bench.done", "bench"]
    variables = [f"BENCH={sysconfig.get_path('scripts')}", "ONLY=command"]
    printed = subprocess.check_output([*make, *variables], cwd=ROOT, text=True)
    assert re.search(
        r"^\| formbook rate, .* ms \| [\d.]+× \| ≤ 2.5× \| (met|MISSED)", printed, re.M
    )


def test_the_apis_error_is_as_shown(terminal):
    (shown,) = (line for line in samples(ROOT / "docs" / "api.md") if line.startswith("{"))
    with a_served_club(terminal) as address:
        reply = terminal.run(
            f"API={address}/api/v1\n"
            'curl --no-fail-with-body "$API/matches" --oauth2-bearer "$(formbook site token)" '
            """--json '{"club": "north", "winner": "Anne", "loser": "Cy"}'"""
        )
    assert json.loads(reply) == json.loads(shown)


@pytest.mark.parametrize(("start", "test"), NOT_TYPED.items(), ids=list(NOT_TYPED))
def test_what_is_not_typed_is_still_in_the_manual_and_still_covered(start, test):
    assert any(line.startswith(start) for page in PAGES for line in samples(page))
    if test:
        file, name = test.split("::")
        assert re.search(rf"^def {name}\(", (ROOT / "tests" / file).read_text("utf-8"), re.M)
