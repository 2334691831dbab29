"""Reading what an officer pastes. Only the services' own addresses are accepted."""

import re
from typing import NamedTuple

from formbook.site.chat.models import Service
from formbook.site.intake.refusals import RefusalError

_ADDRESSES = {
    Service.DISCORD: re.compile(
        r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks/"
        r"(?P<secret>\d{1,20}/[\w-]{20,200})/?(?:\?thread_id=(?P<chat>\d{1,20}))?",
        re.ASCII,
    ),
    Service.SLACK: re.compile(
        r"https://hooks\.slack\.com/services/(?P<secret>T\w{1,30}/B\w{1,30}/\w{10,100})/?", re.ASCII
    ),
    Service.TELEGRAM: re.compile(
        r"(?:https://api\.telegram\.org/bot)?(?P<secret>\d{1,20}:[\w-]{20,100})(?:/\w*)?", re.ASCII
    ),
}
_TELEGRAM_CHAT = re.compile(r"-?\d{1,20}|@[A-Za-z]\w{3,31}", re.ASCII)


class Address(NamedTuple):
    service: Service
    secret: str
    chat: str


def read_address(address: str, chat: str = "") -> Address:
    """Read a webhook's address, or a bot's token and its chat. A refusal never quotes them."""
    for service, pattern in _ADDRESSES.items():
        if not (found := pattern.fullmatch(address)):
            continue
        if service != Service.TELEGRAM:
            return Address(service, found["secret"], found.groupdict().get("chat") or "")
        if not _TELEGRAM_CHAT.fullmatch(chat):
            raise RefusalError(
                "Telegram also needs the group's id, such as -1001234567890, or a public "
                "group's @name. Paste the token again with it.",
                "chat",
            )
        return Address(service, found["secret"], chat)
    raise RefusalError(
        "That is not one of the services' own addresses. Discord's starts with "
        "https://discord.com/api/webhooks/ and Slack's with https://hooks.slack.com/services/. "
        "A Telegram token is a number, a colon and some letters.",
        "address",
    )
