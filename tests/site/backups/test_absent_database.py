"""What a command says when PostgreSQL is not there."""

import socket

import pytest


def test_the_drivers_words_are_shown_whole(installation):
    pytest.importorskip("psycopg")
    # Bound and not listening, so a connection is refused.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://formbook@127.0.0.1:{closed.getsockname()[1]}/site"
        installation.environment |= {"DATABASE_URL": url, "LC_ALL": "C.UTF-8"}
        done = installation.run("serve", "--port", 0)
    assert (done.code, "refused Is the server running" in done.err) == (1, True), done.err
