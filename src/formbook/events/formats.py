"""Every format, by the name under which it is stored."""

from formbook.events.event import Event
from formbook.events.knockout import DoubleKnockout, Knockout
from formbook.events.open_play import OpenPlay
from formbook.events.round_robin import RoundRobin
from formbook.events.swiss import Swiss

FORMATS: dict[str, type[Event]] = {
    each.name: each for each in (OpenPlay, Knockout, DoubleKnockout, RoundRobin, Swiss)
}
