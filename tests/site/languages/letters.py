"""One of each email that a member can get."""

from formbook.site.mail.receiving import receive
from tests.site.mail.emails import raw_email
from tests.site.support import allow_every_shape


def to_members(postbox):
    """Each email, with the address that it went to."""
    allow_every_shape()
    for text, options in (
        ("I beat Bob 7-3\nAnn & Bob beat Cy & Di\nI drew with Cy\n1st Ann, 2nd Bob, 3rd Cy", {}),
        ("I beat Di w/o\nCy beat Di\nann v di\nI beat Zygmunt\nI beat Bob 7-3 on 3/4", {}),
        ("Ann beat Bob 7-3", {"sender": "bob@two.example"}),
        ("Lovely weather", {}),
        ("I beat Cy\nThe dog ate the dice", {}),
        ("I lost to Cy", {"dmarc": None}),
        ("I lost to Di", {"dmarc": None, "Date": "Mon, 1 Jan 2024 12:00:00 +0000"}),
    ):
        receive(raw_email(text, **options))
        yield from postbox.collect().items()
