"""Names in a result that are to become players."""

import unicodedata

import polars as pl
from django.utils.translation import gettext

from formbook.names import tidy
from formbook.site.clubs.models import LONGEST_NAME, name_keys
from formbook.site.intake.aliases import respell
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.results import Result
from formbook.site.ledger.writer import Writer

# A known player's id, or the name of a new one.
Who = int | str


class Namesake(str):
    """The name of a new player, from someone who knows that another player has it too."""


def tidy_name(text: str, field: str = "") -> str:
    """Return a new name as it will be stored."""
    if any(
        unicodedata.category(letter) in ("Cc", "Cs") and not letter.isspace() for letter in text
    ):
        raise RefusalError(gettext("A name can't hold control characters."), field)
    name: str = tidy(pl.Series([text]))[0]
    if not any(letter.isalnum() for letter in name):
        raise RefusalError(gettext("A name needs a letter or a digit."), field)
    if len(name) > LONGEST_NAME:
        raise RefusalError(
            gettext("A name can have at most %(most)s characters.") % {"most": LONGEST_NAME},
            field,
        )
    return name


def identify_players(result: Result[Who], player_index: PlayerIndex) -> Result[Who]:
    """Return the result with each player's id, or the key of the name if they have none.

    A walk-in whose first result is still waiting has an id, and is not added a second time.
    """
    return result.with_players(
        who
        if isinstance(who, int)
        else player_index.unknown_called(tidy_name(who, "sides")) or name_keys([who])[0]
        for who in result.players
    )


class Newcomers:
    """The players whom one batch adds. Each may be in several of its matches."""

    def __init__(self, player_index: PlayerIndex) -> None:
        self._player_index = player_index
        self._added: dict[str, int] = {}

    def admit(self, writer: Writer, result: Result[Who], *, counts: bool) -> Result:
        """Add the result's new players, and return it with ids. One that counts sets spellings."""
        ids, spellings = [], []
        identities = identify_players(result, self._player_index).players
        for who, identity in zip(result.players, identities, strict=True):
            if isinstance(identity, str) and identity not in self._added:
                (self._added[identity],) = writer.add_players([tidy_name(str(who))])
            elif isinstance(identity, int) and isinstance(who, str):
                spellings.append((identity, tidy_name(who)))
            ids.append(identity if isinstance(identity, int) else self._added[identity])
        if counts:
            respell(writer, self._player_index, spellings)
        return result.with_players(ids).in_order()
