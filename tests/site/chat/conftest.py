from threading import Event

import pytest

from formbook.site.chat import services
from formbook.site.chat.models import Group
from formbook.site.chat.sending import send_what_is_due
from tests.site.chat.stand_in import ADDRESSES, StandIn


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with StandIn() as server:
        monkeypatch.setattr(services, "ORIGINS", dict.fromkeys(services.ORIGINS, server.origin))
        yield server


@pytest.fixture
def connect(clock, officer, chat):
    def connect(service="slack", gets=("results",), **more):
        form = ADDRESSES[service] | {f"gets_{each}": "on" for each in gets} | {"recap_hour": 33}
        reply = officer.post("/desk/clubs/north/chat", form | more)
        assert reply.status_code == 302, reply.text
        return Group.objects.latest("pk")

    return connect


@pytest.fixture
def wait(clock):
    """Lets time pass, and then gives the sender a round."""

    def wait(**span):
        clock.advance(**span)
        send_what_is_due(Event())

    return wait
