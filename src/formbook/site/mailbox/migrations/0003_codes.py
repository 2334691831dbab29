"""Stores codes where the tables held English, and takes live keys out of quoted links."""

import re
from typing import Any

from django.db import migrations, models

_REASONS = {
    "headers have no end": "endless_headers",
    r"It is malformed(?!: its headers)": "malformed",
    r"It is over \d+ MB": "too_large",
    r"than \d+ parts": "too_many_parts",
    r"than [\d,]+ lines": "too_many_lines",
    "HTML tags": "too_many_tags",
    "Its text is over": "text_too_long",
    "not counting quotes": "too_many_words",
    r"than \d+ results": "too_many_results",
    "failed to read it": "site_error",
    "was not set up": "not_set_up",
    "Its club is not clear": "unclear_club",
    "Its game is not clear": "unclear_game",
    "Its subject and its text": "subject_differs",
    "No result was found": "no_result",
    "automatic or list mail": "automatic",
    "names no sender": "no_sender",
    "No player or officer": "unknown_sender",
    "such came in one hour": "too_many_strangers",
    "altered copy": "altered_copy",
    "may be forged": "unproved",
}
_QUESTIONS = {
    "Mail counts only for": "not_theirs",
    "Someone has reported this": "other_length",
    "Too many reports": "throttled",
    "Attachments are not read": "attached",
}
_CLUB_SOURCES = {
    "the address that you wrote to": "address",
    "named in your message": "text",
    "your usual club": "usual",
}
_KEY = re.compile(r"(?:-2D|%(?:25)*2[Dd]|-)(?:(?:=?\n[> ]*)?[0-9a-f]){28}")


def store_codes(apps: Any, _: Any) -> None:
    for email in apps.get_model("mailbox", "InboundEmail").objects.iterator():
        email.reasons = [code for said, code in _REASONS.items() if re.search(said, email.reason)]
        email.questions = [[line, _code(question)] for line, question in email.questions]
        email.club_source = _CLUB_SOURCES.get(email.club_source, "")
        email.text, email.lines = _KEY.sub("…", email.text), _KEY.sub("…", email.lines)
        email.save()
    # Each task runs again as the site starts, and finds any fault afresh.
    apps.get_model("mailbox", "PeriodicTask").objects.update(error_detail="")


def _code(question: str) -> str:
    return next((code for said, code in _QUESTIONS.items() if question.startswith(said)), "unclear")


class Migration(migrations.Migration):
    dependencies = [("mailbox", "0002_plain_names")]

    operations = [
        migrations.RenameField("InboundEmail", "why_club", "club_source"),
        migrations.AddField("InboundEmail", "reasons", models.JSONField(default=list)),
        migrations.AddField(
            "InboundEmail", "sender_check", models.CharField(blank=True, max_length=20)
        ),
        migrations.RenameField("PeriodicTask", "error_text", "error_detail"),
        migrations.AddField("PeriodicTask", "error", models.CharField(blank=True, max_length=20)),
        migrations.RunPython(store_codes),
    ]
