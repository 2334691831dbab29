"""One post to one service, and what its answer means."""

import html
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from formbook import __version__
from formbook.site.chat.models import Fault, Group, Service
from formbook.site.chat.text import Text

ORIGINS = {
    Service.DISCORD: "https://discord.com",
    Service.SLACK: "https://hooks.slack.com",
    Service.TELEGRAM: "https://api.telegram.org",
}
SECONDS_TO_WAIT = 10
# Slack takes a post a second, and a Telegram group 20 a minute. Discord's answers give its limit.
_SECONDS_BETWEEN_POSTS = {Service.DISCORD: 1, Service.SLACK: 1, Service.TELEGRAM: 3}
_SECONDS_IF_NOT_TOLD, _MOST_SECONDS = 60, 24 * 3600
# Discord may block a client that doesn't name itself in this form.
_AGENT = f"DiscordBot (Formbook, {__version__})"
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.")
_NO_SUCH_CHAT = re.compile("chat not found|not enough rights|have no rights", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    # How long the group must be left alone.
    rest: timedelta
    is_sent: bool = False
    # With no fault, a post that was not sent is to be tried again after the rest.
    fault: Fault | None = None
    detail: str = ""
    # Telegram gives a group another id when it becomes a supergroup.
    new_chat: str = ""


def post(group: Group, text: Text) -> Answer:
    import requests

    path, body = _request(group, text)
    try:
        reply = requests.post(
            ORIGINS[Service(group.service)] + path,
            json=body,
            headers={"User-Agent": _AGENT},
            timeout=SECONDS_TO_WAIT,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        # The error's own words hold the address.
        return Answer(timedelta(), fault=Fault.NO_ANSWER, detail=type(error).__name__)
    return _understood(group, reply.status_code, reply.headers, reply.content)


def _request(group: Group, text: Text) -> tuple[str, dict[str, Any]]:
    if group.service == Service.DISCORD:
        # Without `wait`, Discord doesn't say whether it has saved the post.
        query = "?wait=true" + (f"&thread_id={group.chat}" if group.chat else "")
        content = text.written(partial(_MARKDOWN.sub, r"\\\g<0>"), str)
        body = {"content": content, "allowed_mentions": {"parse": []}}
        return f"/api/v10/webhooks/{group.secret}{query}", body
    if group.service == Service.SLACK:
        # Every mention in Slack is written between angle brackets.
        escape = partial(html.escape, quote=False)
        return f"/services/{group.secret}", {"text": text.written(escape, escape), "mrkdwn": False}
    return f"/bot{group.secret}/sendMessage", {
        "chat_id": group.chat,
        "text": text.written(str, str),
    }


def _understood(group: Group, status: int, headers: Mapping[str, str], content: bytes) -> Answer:
    said = _fields(content)
    more = said["parameters"] if isinstance(said.get("parameters"), dict) else {}
    waits: list[float] = [_SECONDS_BETWEEN_POSTS[Service(group.service)]]
    if headers.get("X-RateLimit-Remaining") == "0":
        waits += _seconds(headers.get("X-RateLimit-Reset-After"))
    asked = _seconds(headers.get("Retry-After"), said.get("retry_after"), more.get("retry_after"))
    waits += asked or [_SECONDS_IF_NOT_TOLD * (status == 429)]
    rest = timedelta(seconds=min(max(waits), _MOST_SECONDS))

    if 200 <= status < 300 or status == 429:
        return Answer(rest, is_sent=status != 429)
    if isinstance(moved := more.get("migrate_to_chat_id"), int) and str(moved) != group.chat:
        return Answer(rest, new_chat=str(moved)[:20])
    words = str(said.get("description") or said.get("message") or "")
    if status in (401, 403, 404, 410) or (status == 400 and _NO_SUCH_CHAT.search(words)):
        # A page from a proxy or a firewall says nothing about the address.
        fault = Fault.GONE if words else Fault.DOWN
    else:
        fault = Fault.REFUSED if 400 <= status < 500 and words else Fault.DOWN
    for part in re.split("[/:]", group.secret):
        words = words.replace(part, "…") if len(part) > 3 else words
    words = "".join(filter(str.isprintable, words))
    return Answer(rest, fault=fault, detail=f"{status} {words}".strip()[:200])


def _fields(content: bytes) -> dict[str, Any]:
    """Discord and Telegram answer in JSON, and Slack with a bare code."""
    if re.fullmatch(rb"\w{1,60}", content):
        return {"message": content.decode()}
    with suppress(ValueError):
        if isinstance(found := json.loads(content), dict):
            return found
    return {}


def _seconds(*values: object) -> list[float]:
    return [float(str(each)) for each in values if re.fullmatch(r"[0-9]+\.?[0-9]*", str(each))]
