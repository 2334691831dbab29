"""An event at North, run through the site's services by players' names."""

from uuid import uuid4

import formbook as fb
from formbook.site.actions import event_moves, events, openings, undoing
from formbook.site.backups.check_events import event_faults
from formbook.site.clubs.models import Club, Game, Player
from formbook.site.clubs.roles import Actor
from formbook.site.events import draws
from formbook.site.events.models import Event
from formbook.site.intake.pairing_report import report_pairing
from formbook.site.intake.report import report
from formbook.site.ledger.models import Change, Revision, State
from formbook.site.ledger.results import Result
from tests.site.support import id_of

ADMIN = Actor(is_admin=True)
# In order of rating.
NAMES = [
    "Ann",
    "Bob",
    "Cy",
    "Di",
    "Ed",
    "Flo",
    "Gus",
    "Hal",
    "Ivy",
    "Jo",
    "Kit",
    "Lou",
    "Max",
    "Nan",
]


def north():
    return Club.objects.get(slug="north")


def phone():
    return Actor(member_of=frozenset({north().pk}), device=uuid4().hex)


def add_members():
    table = {
        name: fb.Fibs().rating(1900 - 30 * rank, experience=500) for rank, name in enumerate(NAMES)
    }
    openings.set_openings(ADMIN, Game.objects.earliest("pk"), north(), table, {})


def counted():
    return Revision.objects.current().filter(state=State.COUNTED).count()


def send(actor, winner, loser, *, answer=None, club=None, game=None, places=(1, 2), **facts):
    """A result from the ordinary form, which knows nothing of pairings."""
    sides = (id_of(winner),), (id_of(loser),)
    result = Result(facts.pop("date", north().today()), sides, places, 5, **facts)
    game = game or Game.objects.earliest("pk")
    return report(actor, game, club or north(), result, answer=answer)


def undo(change):
    undoing.undo(ADMIN, getattr(change, "pk", change))
    assert list(event_faults()) == []


def last_change():
    return Change.objects.latest("pk")


class Night:
    def __init__(self, format, players, *, drawn=True, fields=None, **settings):
        if not Player.objects.exists():
            add_members()
        club, game = north(), Game.objects.earliest("pk")
        own = {"name": f"Cup {Event.objects.count() + 1}", "date": club.today()} | (fields or {})
        event = Event(club=club, game=game, format=format, settings=settings, **own)
        events.add_event(ADMIN, event)
        self.id = event.pk
        names = NAMES[:players] if isinstance(players, int) else players
        events.set_attendance(ADMIN, self.id, [id_of(name) for name in names])
        self.draw_change = events.make_draw(ADMIN, self.id) if drawn else None

    @property
    def event(self):
        return Event.objects.get(pk=self.id)

    @property
    def draw(self):
        assert list(event_faults()) == []
        return draws.read(self.id)[1]

    @property
    def ready(self):
        """The pairings at boards, each as its names in alphabetical order."""
        draw = self.draw
        return sorted(_names(draw, each) for each in draw.play.pairings)

    @property
    def played(self):
        """The winner and loser of each pairing that a match settled."""
        draw = self.draw
        return sorted(
            (draw.name(each.winner), draw.name(each.loser))
            for each in draw.play.drawn
            if each.number in draw.matches
        )

    @property
    def table(self):
        draw = self.draw
        return [(row.place, draw.name(row.player), row.points) for row in draw.play.table]

    @property
    def winners(self):
        draw = self.draw
        return [draw.name(each) for each in draw.play.winners]

    def rows(self):
        event = self.event
        return [
            list(event.entrants.order_by("pk").values()),
            list(event.pairings.order_by("pk").values()),
            event.options,
            event.state,
        ]

    def pairing(self, one, other):
        draw = self.draw
        pair = tuple(sorted((one, other)))
        either = draw.play.pairings + draw.play.unplayed + draw.play.drawn[::-1]
        return next(each for each in either if _names(draw, each) == pair)

    def tap(self, actor, pairing, winner, *score, **options):
        result = 0.5 if winner is None else int(pairing.a == id_of(winner))
        return report_pairing(
            actor, self.id, pairing.number, pairing.players, result, score, **options
        )

    def win(self, winner, loser):
        """Reports by the ordinary form, and returns the match."""
        return send(ADMIN, winner, loser, answer="another").match.match

    def play_out(self):
        """The better seed wins each match."""
        while ready := self.ready:
            for pair in ready:
                self.win(*pair)

    def walkover(self, winner, loser):
        pairing = self.pairing(winner, loser)
        result = int(pairing.a == id_of(winner))
        return event_moves.walkover(ADMIN, self.id, pairing.number, pairing.players, result)

    def swap(self, one, other):
        return event_moves.swap(ADMIN, self.id, id_of(one), id_of(other), self.event.version)

    def enter(self, name):
        return event_moves.enter(ADMIN, self.id, id_of(name) if name in NAMES else name)

    def withdraw(self, name):
        return event_moves.set_withdrawn(ADMIN, self.id, id_of(name), True)


def _names(draw, pairing):
    return tuple(sorted((draw.name(pairing.a), draw.name(pairing.b))))
