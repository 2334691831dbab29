"""Authentication-Results, in the grammar of RFC 8601."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbook.site.mail.authentication import check_sender

PASS = "dmarc=pass header.from=one.example"


def dmarc_passed(header, server, domain):
    return check_sender([("authentication-results", header)], server, domain) == "passed"


@pytest.mark.parametrize(
    "header",
    [
        f"mx.example; {PASS}",
        f"MX.Example 1; {PASS.upper()};",
        f'"mx.example"; {PASS}',
        f"mx.example (a (nested) \\) comment); {PASS}",
        'mx.example; dmarc/1 = pass reason="fine; yes" header.from=one.example',
        # In the shape that Gmail gives it.
        "mx.example; dkim=pass header.i=@one.example header.s=s1 header.b=Mg1+TF/=; "
        "arc=pass (i=1 spf=pass dmarc=pass fromdomain=one.example); spf=pass (example: domain of "
        'a@one.example designates 192.0.2.1 as permitted sender) smtp.mailfrom="a=b@one.example"; '
        "dmarc=pass (p=NONE sp=QUARANTINE dis=NONE) header.from=one.example",
    ],
)
def test_a_pass(header):
    assert dmarc_passed(header, "mx.example", "one.example")


@pytest.mark.parametrize(
    "header",
    [
        "",
        "mx.example; none",
        PASS,
        f"spf=pass smtp.mailfrom=one.example; {PASS}",
        f"other.example; {PASS}",
        f"mx.example.other.example; {PASS}",
        f"other.example (mx.example); {PASS}",
        f"mx.example 2; {PASS}",
        "mx.example; dmarc=pass",
        "mx.example; dmarc=fail header.from=one.example",
        "mx.example; dmarc=passable header.from=one.example",
        "mx.example; dmarc=bestguesspass header.from=one.example",
        "mx.example; dmarc=pass header.from=two.example",
        "mx.example; dmarc=pass header.from=one.example.two.example",
        "mx.example; dmarc=pass header.from=sub.one.example",
        "mx.example; dmarc=pass (header.from=one.example) header.from=two.example",
        "mx.example; dmarc=pass header.from=two.example header.from=one.example",
        "mx.example; dmarc=pass header.from=two.example; dkim=pass header.from=one.example",
        "mx.example; spf=pass smtp.mailfrom=one.example; dkim=pass header.d=one.example",
        f"mx.example; x-{PASS}",
        f"mx.example; spf=pass {PASS}",
        f"mx.example; spf=fail (; {PASS};)",
        f"mx.example; spf=fail ((a); {PASS};)",
        f"mx.example; spf=fail (a\\); {PASS};)",
        f'mx.example; spf=fail smtp.mailfrom="; {PASS};"@two.example',
        f'mx.example; spf=fail reason="\\"; {PASS};"',
        f'mx.example; spf=pass (domain of "a); {PASS}; x=y (b"@two.example)',
        f"mx.example; {PASS}; dmarc=fail header.from=one.example",
        f"mx.example; {PASS}; (unclosed",
        f'mx.example; {PASS}; x="unclosed',
    ],
)
def test_anything_else(header):
    assert not dmarc_passed(header, "mx.example", "one.example")


def test_with_no_server_configured_nothing_passes():
    assert not dmarc_passed(f'""; {PASS}', "", "one.example")


@given(st.lists(st.sampled_from([PASS, ";", "(", ")", '"', "\\", " ", "="])).map("".join))
def test_nothing_that_a_server_quotes_makes_a_pass(text):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    header = f'mx.example; spf=pass smtp.mailfrom="{quoted}"@two.example; dkim=none'
    assert not dmarc_passed(header, "mx.example", "one.example")
