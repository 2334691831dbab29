"""Whose word is taken about who is calling."""

import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from formbook.errors import InputError
from formbook.site.proxies import client_address, parse_networks


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.9", "192.0.2.1", "192.0.2.9"),
        ("10.0.0.5", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.5", "", "10.0.0.5"),
        ("10.0.0.5", "unknown", "10.0.0.5"),
        # The caller wrote the first entry.
        ("10.0.0.5", "192.0.2.7, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.5", "192.0.2.7, 192.0.2.1, 10.0.0.6", "192.0.2.1"),
        ("::ffff:10.0.0.5", "192.0.2.1:4711", "192.0.2.1"),
        ("fd00::1", "[2001:db8::1]:4711", "2001:db8::1"),
        ("fd00::1", "2001:db8::1", "2001:db8::1"),
    ],
)
def test_the_caller_is_the_last_address_that_no_trusted_proxy_has(peer, forwarded_for, client):
    assert client_address(peer, forwarded_for, parse_networks("10.0.0.0/24, fd00::1")) == client


@pytest.mark.parametrize("text", ["*", "proxy.example.org", "0.0.0.0/0", "10.0.0.1 ::/0"])
def test_everyone_and_names_are_refused(text):
    with pytest.raises(InputError, match="--trusted-proxy"):
        parse_networks(text)


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a second loopback address.")
def test_a_server_believes_only_its_trusted_proxy(installation):
    installation.environment["FORMBOOK_TRUSTED_PROXY"] = "127.0.0.2"
    (server,) = installation.serve()
    for peer, claimed in (("127.0.0.2", "192.0.2.1"), ("127.0.0.3", "192.0.2.2")):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"csrftoken={'a' * 32}",
            "X-CSRFToken": "a" * 32,
            "X-Forwarded-For": claimed,
        }
        with closing(HTTPConnection("127.0.0.1", server.port, source_address=(peer, 0))) as link:
            link.request("POST", "/sign-in", "username=pat&password=wrong", headers)
            assert link.getresponse().status == 200
    installation.python(
        "from axes.models import AccessAttempt\n"
        "counted = set(AccessAttempt.objects.values_list('ip_address', flat=True))\n"
        "assert counted == {'192.0.2.1', '127.0.0.3'}, counted"
    )
