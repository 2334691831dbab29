"""The checks that make a result fit for the ledger."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from formbook.site.clubs.models import Club, Game
from formbook.site.intake.newcomers import Namesake, Who, identify_players
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.ledger.models import LONGEST_CONTEXT, LONGEST_NOTE
from formbook.site.ledger.results import Result
from formbook.site.ledger.scores import score_in_words
from formbook.systems.occasion import check_context
from formbook.wording import cannot_end

EARLIEST_DATE = date(1800, 1, 1)
LONGEST_LENGTH = 999
MOST_PLAYERS = 200
MOST_SETS = 50
LARGEST_SCORE = 10**9
# Form keeps figures for each player in each context.
MOST_CONTEXTS = 200

_ONE_LINE = {
    "context": gettext_lazy("A context is one line of at most %(most)s characters."),
    "note": gettext_lazy("A note is one line of at most %(most)s characters."),
}


def check_result(
    result: Result[Who],
    game: Game,
    club: Club,
    player_index: PlayerIndex,
    old: Result | None = None,
) -> None:
    """Refuse a result that is unfit. What it keeps of `old`, which it corrects, is let be."""
    _check_shape(result, game)
    if result.date > club.today() and not (old and old.date == result.date):
        raise RefusalError(
            gettext("That date is in the future. At %(club)s it is %(today)s.")
            % {"club": club, "today": date_format(club.today())},
            "date",
        )
    if result.date < EARLIEST_DATE:
        raise RefusalError(
            gettext("A date can't be before %(year)s.") % {"year": EARLIEST_DATE.year}, "date"
        )
    if not 1 <= result.length <= LONGEST_LENGTH:
        raise RefusalError(
            gettext("A length must be from 1 to %(most)s.") % {"most": LONGEST_LENGTH}, "length"
        )
    _check_players(result, player_index, old.players if old else [])
    _check_score_shape(result)
    if not (old and _scoreline(old) == _scoreline(result)):
        _check_score_agrees(result)
    is_as_it_was = old and (old.length, old.score) == (result.length, result.score)
    if game.has_lengths and not (is_as_it_was or result.length_assumed) and result.outruns_length:
        high, low = sorted(result.score[0], reverse=True)
        raise RefusalError(cannot_end(result.length, high, low), "score")
    for field, longest in (("context", LONGEST_CONTEXT), ("note", LONGEST_NOTE)):
        text = getattr(result, field)
        if len(text) > longest or any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
            raise RefusalError(_ONE_LINE[field] % {"most": longest}, field)
    if result.context:
        check_contexts([result.context], game, player_index)


def check_contexts(contexts: Iterable[str], game: Game, player_index: PlayerIndex) -> None:
    known = set(map(check_context, player_index.standings(game).log.details.contexts))
    if len(known | set(map(check_context, contexts))) > max(MOST_CONTEXTS, len(known)):
        raise RefusalError(
            gettext(
                "A game can have at most %(most)s contexts, such as surfaces or maps. Use "
                "the ones that it has, or leave the context out."
            )
            % {"most": MOST_CONTEXTS},
            "context",
        )


def _check_shape(result: Result[Who], game: Game) -> None:
    sides, players = len(result.sides), len(result.players)
    if sides < 2 or not all(result.sides):
        raise RefusalError(gettext("A match needs two sides, each with a player."), "sides")
    if players > MOST_PLAYERS:
        raise RefusalError(
            gettext("A match can have at most %(most)s players.") % {"most": MOST_PLAYERS},
            "sides",
        )
    if sides > 2 and not game.has_fields:
        raise RefusalError(
            gettext("There are no matches of more than two sides in %(game)s on this site.")
            % {"game": game},
            "sides",
        )
    if players > sides and not game.has_teams:
        raise RefusalError(
            gettext("There are no teams in %(game)s on this site.") % {"game": game}, "sides"
        )
    if sides == 2 and len(set(result.places)) == 1 and not game.has_draws:
        raise RefusalError(
            gettext("There are no draws in %(game)s on this site.") % {"game": game}, "sides"
        )
    if result.home is not None and result.home >= sides:
        raise RefusalError(gettext("The home side must be one of the match's sides."), "home")


def _check_players(result: Result[Who], player_index: PlayerIndex, already_in: list[int]) -> None:
    for who in result.players:
        if isinstance(who, int) and not (player_index.has_played(who) or who in already_in):
            raise RefusalError(gettext("There is no player %(number)s.") % {"number": who}, "sides")
        if isinstance(who, str) and not isinstance(who, Namesake) and player_index.called(who):
            raise ConflictError(
                gettext("%(name)s has just been added by someone else. Send this again.")
                % {"name": who},
                "sides",
            )
    ((most_named, times),) = Counter(identify_players(result, player_index).players).most_common(1)
    if times > 1 and isinstance(most_named, int):
        name = player_index.directory.name(most_named)
        raise RefusalError(
            gettext("%(name)s can't be in one match twice.") % {"name": name}, "sides"
        )
    if times > 1:
        raise RefusalError(gettext("The same new player can't be in one match twice."), "sides")


def _check_score_shape(result: Result[Who]) -> None:
    if len(result.score) > MOST_SETS:
        raise RefusalError(
            gettext("A score can have at most %(most)s sets.") % {"most": MOST_SETS}, "score"
        )
    if any(len(points) != len(result.sides) for points in result.score):
        raise RefusalError(gettext("A score needs one number for each side."), "score")
    if not all(abs(value) <= LARGEST_SCORE for points in result.score for value in points):
        raise RefusalError(
            gettext("A score can be at most %(most)s.") % {"most": intcomma(LARGEST_SCORE)},
            "score",
        )


def _scoreline(result: Result[Who]) -> tuple[object, ...]:
    return result.best_first().score, len(set(result.places))


def _check_score_agrees(result: Result[Who]) -> None:
    """Refuse a score against the outcome, unless it is level or the match is unrated."""
    if len(result.sides) > 2 or not (result.score and result.rated):
        return
    score = result.best_first().score
    lead_in_sets = sum((own > other) - (own < other) for own, other in score)
    lead_in_points = sum(own - other for own, other in score)
    if len(set(result.places)) == 1:
        if lead_in_sets and lead_in_points:
            raise RefusalError(
                gettext("The score %(score)s is not a draw.") % {"score": score_in_words(score)},
                "score",
            )
    elif lead_in_sets < 0 and lead_in_points <= 0:
        raise RefusalError(
            gettext(
                "The score %(score)s has the winner behind. Check who won, and give the "
                "winner's points first."
            )
            % {"score": score_in_words(score)},
            "score",
        )
