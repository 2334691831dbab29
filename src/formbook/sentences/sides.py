"""The words for a side, as players."""

import re
from itertools import groupby

from formbook.sentences.model import Player, Side, UnclearError
from formbook.sentences.spelling import key_of
from formbook.sentences.tokens import Tokens, Words
from formbook.sentences.words import VOCABULARY, Tag
from formbook.wording import either, gettext

_MOST_WORDS_IN_A_NEW_NAME = 5
_LONGEST_NEW_NAME = 60
_PARTICLE = re.compile(r"v[ao]n|de[lnr]?|della|d[aiou]s?|l[ae]|te[nr]?|bin|ibn|al|el|y|zu")
QUOTE_IT = "If it is a player's whole name, put it in double quotes."


def members_of(side: Tokens) -> list[Tokens]:
    runs = groupby(side, key=lambda token: token.tag in (Tag.AND, Tag.COMMA))
    return [tuple(run) for is_joint, run in runs if not is_joint]


def read_side(side: Tokens, words: Words) -> Side:
    players = tuple(_player(member, words) for member in members_of(side))
    if len(players) > 1 and not words.setting.has_teams:
        raise UnclearError(
            gettext(
                '"%(text)s" is more than one player, and this game is one against one. Write '
                "each match on its own line."
            )
            % {"text": words.between(side[0].start, side[-1].end)}
        )
    return players


def the_sender(words: Words) -> int:
    if words.setting.sender is None:
        raise UnclearError(gettext("Who is writing? Give both players by name."))
    return words.setting.sender


def identity(player: Player) -> Player:
    return key_of(player) if isinstance(player, str) else player


def _player(member: Tokens, words: Words) -> Player:
    if member[0].tag == Tag.ME:
        return the_sender(words)
    if member[0].tag == Tag.WE:
        raise UnclearError(
            gettext('Who is "%(text)s"? Name each player.') % {"text": member[0].text}
        )
    roster, setting = words.roster, words.setting
    written = words.between(member[0].start, member[-1].end)
    quoted = len(member) == 1 and written.startswith('"')
    name = written.strip('" ')
    key = key_of(name)
    found = roster.find(key, setting.members)
    names = roster.some_names(found)
    if quoted and setting.new_players and key and key not in map(key_of, names):
        return name
    if found and setting.visitors_by_name and found.isdisjoint(setting.members or ()):
        return name
    if len(found) == 1:
        return next(iter(found))
    if found and len(set(names)) == 1:
        raise UnclearError(
            gettext('%(count)s players are called "%(name)s". Use an alias that tells them apart.')
            % {"count": len(found), "name": names[0]},
            names,
        )
    if found:
        others = [gettext("someone else")] * (len(found) > len(names))
        raise UnclearError(
            gettext('Is "%(name)s" %(choices)s? Give the full name.')
            % {"name": name, "choices": either(names + others)},
            names,
        )
    if not setting.new_players or not key:
        near = roster.near(key, setting.members)
        offer = (
            gettext("Did you mean %(choices)s?") % {"choices": either(near)}
            if near
            else gettext("Give the name as the table has it.")
        )
        raise UnclearError(
            gettext('No player here is called "%(name)s". %(offer)s')
            % {"name": name, "offer": offer},
            near,
        )
    _check_new_name(name, member, words)
    return name


def _check_new_name(name: str, member: Tokens, words: Words) -> None:
    """Words that the reader doesn't know must not become part of a name."""
    parts = [part for part in name.split() if not _PARTICLE.fullmatch(part)]
    cases = {part.islower() for part in parts if part[0].isalpha() and part.lower() != part.upper()}
    too_long = len(parts) > _MOST_WORDS_IN_A_NEW_NAME or len(name) > _LONGEST_NEW_NAME
    # Zoe Lee is new though there is an Ann Lee. "Ann Lee Tuesdy" and "Hope Ann" are not.
    suspect = name.islower() or VOCABULARY.get(member[0].key) == Tag.HEDGE
    for token in member:
        if token.tag == Tag.KNOWN and (suspect or words.roster.is_whole(token.key)):
            known = words.roster.some_names(words.roster.find(token.key, words.setting.members))
            raise UnclearError(more_than_a_name(name, known), known)
    if len(cases) > 1 or too_long:
        raise UnclearError(f'"{name[:_LONGEST_NEW_NAME]}" seems to be more than a name. {QUOTE_IT}')


def more_than_a_name(name: str, known: list[str]) -> str:
    return f'Is "{name}" a new player, or {either(known)} and some other words? {QUOTE_IT}'
