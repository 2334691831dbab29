"""Headers and links in the shapes that hosted providers give them."""

from urllib.parse import quote

import pytest

from formbook.site.mail.receiving import receive
from tests.site.mail.conftest import SITE
from tests.site.mail.emails import ADDRESS, ANN, BOB, SERVER, raw_email
from tests.site.mail.servers import PASSWORD, link_in
from tests.site.support import Page, database

pytestmark = pytest.mark.usefixtures("clock", "club")

RESULTS = "Authentication-Results:"
PASS, FAIL = (f"dmarc={verdict} header.from=one.example" for verdict in ("pass", "fail"))
MX = "phl-mx-07.messagingengine.com"


def fastmail(dmarc=PASS):
    return f"""Received: from phl-mx-07 ([10.0.0.1]) by phl-compute-01.internal (LMTPProxy)
{RESULTS} {MX};
    x-csa=none;
    x-ptr=pass smtp.helo=out.one.example
{RESULTS} {MX};
    bimi=skipped (DMARC Policy is not at enforcement)
{RESULTS} {MX};
    arc=none (no signatures found)
{RESULTS} {MX};
    dkim=pass (2048-bit rsa key sha256) header.d=one.example header.b=Ab/+;
    {dmarc} policy.published-domain-policy=none (p=none,d=none) policy.policy-from=p;
    spf=pass smtp.mailfrom={ANN}
Received: from out.one.example by {MX} (Postfix) with ESMTPS id 1
"""


def icloud(dmarc=f"{RESULTS} dmarc.icloud.com; {PASS}\n"):
    return f"""Received: from out.one.example by p00-icloudmta-smtpin (Postfix) with ESMTPS id 1
{RESULTS} bimi.icloud.com; bimi=skipped reason="insufficient dmarc"
X-ARC-Info: policy=fail; arc=none
{RESULTS} arc.icloud.com; arc=none
{dmarc}{RESULTS} dkim-verifier.icloud.com; dkim=pass header.d=one.example
{RESULTS} spf.icloud.com; spf=pass smtp.mailfrom={ANN}
"""


MICROSOFT = f"{RESULTS} spf=pass smtp.mailfrom=one.example; {PASS};compauth=pass reason=100\n"
SIGNED_IN = "Received: from smtpclient.apple by p00-icloudmta-asmtp (Postfix) with ESMTPSA id 1\n"


def with_head(head, **more):
    return head.encode() + raw_email("I beat Bob", dmarc=None, **more)


@pytest.mark.parametrize(
    ("server", "head"),
    [
        ("messagingengine.com", fastmail()),
        ("mx4.messagingengine.com", fastmail()),
        ("icloud.com", icloud()),
        ("bimi.icloud.com", icloud()),
        # The sender's own provider is further down.
        ("icloud.com", icloud() + SIGNED_IN),
    ],
    ids=range(5),
)
def test_a_provider_proves_a_sender(server, head, settings, played):
    settings.MAIL_AUTHSERV_ID = server
    receive(with_head(head))
    assert played() == [("Ann", "Bob")]


@pytest.mark.parametrize(
    ("server", "head"),
    [
        ("messagingengine.com", fastmail(FAIL) + f"{RESULTS} {MX}; {PASS}\n"),
        ("messagingengine.com", fastmail("iprev=pass") + f"{RESULTS} {MX}; {PASS}\n"),
        ("messagingengine.com", fastmail().replace(MX, "notmessagingengine.com")),
        ("messagingengine.com", f"{RESULTS} {SERVER}; none\n" + fastmail()),
        ("icloud.com", icloud(f"{RESULTS} dmarc.icloud.com; {FAIL}\n") + icloud()),
        ("icloud.com", icloud("") + f"{RESULTS} dmarc.icloud.com; {PASS}\n"),
        # iCloud adds no header to mail from its own users, so these are the sender's.
        ("icloud.com", SIGNED_IN + icloud()),
        ("icloud.com", fastmail()),
        (SERVER, f"{RESULTS} {SERVER}; spf=pass\n{RESULTS} {SERVER}; {PASS}\n"),
        ("spf=pass", MICROSOFT),
        ("", MICROSOFT),
        ("", fastmail()),
    ],
    ids=range(12),
)
def test_a_header_that_could_be_forged_proves_nobody(server, head, settings):
    settings.MAIL_AUTHSERV_ID = server
    assert receive(with_head(head)).email.reasons == ["unproved"]


@pytest.mark.parametrize(
    ("recipient", "to", "state"),
    [
        (ADDRESS, "Results+north@club.example", "done"),
        (ADDRESS, BOB, "unconfirmed"),
        (ADDRESS, "north@two.example", "unconfirmed"),
        ("", ADDRESS, "unconfirmed"),
    ],
)
def test_without_settings_the_site_must_still_be_in_to_or_cc(recipient, to, state, settings):
    settings.MAIL = None
    raw = raw_email("I beat Bob", to=to, Delivered_To=to)
    assert receive(raw, recipient=recipient).email.state == state


def senders(admin):
    page = " ".join(Page(admin.post("/desk/site/test-mail")).text.split())
    return page.partition("Senders")[2].partition("Links")[0].strip()


def test_the_settings_test_judges_real_mail(admin, dovecot, configure, settings):
    configure(IMAP=dovecot.url, PASSWORD=PASSWORD)
    assert senders(admin).startswith("Not shown")
    dovecot.deliver(with_head(MICROSOFT))
    assert senders(admin).startswith("To change")
    assert "names no server" in senders(admin)
    dovecot.deliver(with_head(fastmail()))
    assert "set FORMBOOK_MAIL_AUTHSERV_ID to messagingengine.com." in senders(admin)
    settings.MAIL_AUTHSERV_ID = "messagingengine.com"
    assert senders(admin).startswith("Fine")
    assert dovecot.unread() == 2


def test_with_no_mailbox_it_judges_the_latest_delivery(admin):
    receive(with_head(MICROSOFT))
    assert "names no server" in senders(admin)
    receive(raw_email("I beat Cy"))
    assert senders(admin).startswith("Fine")


def safe_link(link):
    return f"https://eur01.safelinks.protection.outlook.com/?url={quote(link, '')}&data=05%7C02"


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize(
    "rewrite",
    [
        safe_link,
        lambda link: safe_link(safe_link(link)),
        lambda link: (
            "https://urldefense.example/v2/url?u=" + link.replace("-", "-2D").replace("/", "_")
        ),
        lambda link: f"{link[:-14]}\n> {link[-14:]}",
        lambda link: f"{link[:-14]} \n> {link[-14:]}",
    ],
    ids=range(5),
)
def test_a_rewritten_link_leaves_no_key(rewrite, mark, postbox):
    receive(raw_email("I beat Bob"))
    link = SITE + link_in(postbox.collect()[ANN], "mail/results")
    receive(raw_email(f"Is this right?\n{mark}{rewrite(link)}", subject=f"Re: {link}"))
    assert link[-14:] not in str(database())


def test_a_quoted_link_may_be_an_opaque_one_to_a_key():
    own = "https://games.example/replay/81"
    stored = receive(raw_email(f"See {own}\n> https://scanner.example/s/Xy12")).email
    assert stored.text == f"See {own}\n> https://scanner.example/…"


def test_an_answer_below_a_receipt_with_safe_links_is_read(postbox, played):
    receive(raw_email("I beat Bob"))
    receipt = postbox.collect()[ANN]
    stop = SITE + link_in(receipt, "mail/stop")
    quoted = receipt.get_content().replace(stop, safe_link(stop))
    receive(raw_email(f"From: Club\nSent: 15 June 2025 12:00\nTo: Ann\n\n{quoted}\nI beat Cy"))
    assert played() == [("Ann", "Bob"), ("Ann", "Cy")]
