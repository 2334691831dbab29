"""The answers to "Which game?", and what each of them settles."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import pgettext_lazy

from formbook.site.clubs.models import Game

ANOTHER = "another"


@dataclass(frozen=True)
class UsualGame:
    # A game that keeps this name is shown in each reader's language.
    name: str | Promise
    about: str
    system: str = "elo"
    has_lengths: bool = False
    has_draws: bool = False
    has_teams: bool = False
    has_fields: bool = False
    has_scores: bool = True
    home_side: str = ""


_RACKETS = "Singles or doubles, with set scores. Rated by Elo."

USUAL_GAMES = {
    "backgammon": UsualGame(
        pgettext_lazy("a game", "Backgammon"),
        "Matches to a length. Rated by FIBS.",
        "fibs",
        has_lengths=True,
    ),
    "chess": UsualGame(
        pgettext_lazy("a game", "Chess"),
        "Draws, White and Black. Rated by Elo.",
        has_draws=True,
        has_scores=False,
        home_side=Game.HomeSide.WHITE,
    ),
    "table-tennis": UsualGame(pgettext_lazy("a game", "Table tennis"), _RACKETS, has_teams=True),
    "pool": UsualGame(
        pgettext_lazy("a game", "Pool"),
        "Singles or doubles, with frames. Rated by Elo.",
        has_teams=True,
    ),
    "foosball": UsualGame(
        pgettext_lazy("a game", "Foosball"),
        "One or two a side, with goals. Rated by Weng-Lin.",
        "weng-lin",
        has_teams=True,
    ),
    "padel": UsualGame(
        pgettext_lazy("a game", "Padel"), "Pairs, with set scores. Rated by Elo.", has_teams=True
    ),
    "tennis": UsualGame(pgettext_lazy("a game", "Tennis"), _RACKETS, has_teams=True),
    "board-games": UsualGame(
        pgettext_lazy("a game", "Board games"),
        "Any number of players or teams, ranked. Rated by Weng-Lin.",
        "weng-lin",
        has_draws=True,
        has_teams=True,
        has_fields=True,
    ),
    ANOTHER: UsualGame("Another", "One against one, unless you say more below. Rated by Elo."),
}
