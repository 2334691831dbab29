"""The rows that pages have by the dozen. In a template's loop they take ten times as long.

Nothing here is escaped for you: pass every name, and every translation, through `escape`.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from html import escape
from operator import itemgetter
from typing import Any, NamedTuple

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext, pgettext

from formbook.site.standings.career import BestWin, Career, Record
from formbook.site.standings.named_match import NamedMatch, PlayerMatch, Seat, Side
from formbook.site.standings.night import Mover
from formbook.site.standings.stakes import Stake
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import (
    day_in,
    figure,
    fine,
    marks_in,
    movement_in,
    percent,
    points,
    signed,
    trend,
    width,
)
from formbook.systems.explanation import Explanation
from formbook.systems.rating import Rating
from formbook.wording import decimal_mark

register = template.Library()

_NAME = 'scope="row" class="name"'
# Most cells are on several pages, and are the same after a write as before it.
_remembered = lru_cache(maxsize=16_384)
_points, _fine = _remembered(points), _remembered(fine)
_IN_A_LEAGUE_ROW = (
    *("id", "player", "rank", "moved", "is_new"),
    *("rating", "provisional", "experience", "margin", "change", "wins", "draws", "losses"),
)
_shown = itemgetter(*_IN_A_LEAGUE_ROW)


class _Cells(NamedTuple):
    """The cells that rows share, and all that they take from the request."""

    # It is looked up once, since that is slow.
    language: str
    decimals: int
    mark: str
    query: str

    @classmethod
    def of(cls, scope: Scope) -> "_Cells":
        return cls(get_language(), scope.game.system.decimals, decimal_mark(), scope.query)

    def points(self, value: float | None) -> str:
        return _points(value, self.decimals, self.mark)

    def fine(self, value: float | None) -> str:
        return _fine(value, self.decimals, self.mark)

    def change(self, value: float | None, tag: str = "td") -> str:
        return _change(value, tag, self.decimals, self.mark)

    def percent(self, share: float) -> str:
        return _percent(self.language, round(share * 100))

    def day(self, match: NamedMatch | BestWin) -> str:
        return day_in(self.language, match.date, "SHORT_DATE_FORMAT")

    def length(self, match: NamedMatch) -> str:
        return _length(self.language, match.length)

    def player(self, player: int, name: str, kind: str = _NAME) -> str:
        return _heading(f"/players/{player}{self.query}", name, kind)

    def move(self, seat: Seat, after: str = "{}") -> str:
        return (
            f'<td class="quiet">{self.fine(seat.before)}</td>{self.change(seat.change)}'
            f"<td>{after.format(self.fine(seat.after))}</td>"
        )


def _row_of(name: str, is_mine: bool) -> str:
    """Open a row, which is marked if it is the reader's own."""
    mine = ' me" aria-current="true' if is_mine else ""
    return f'<tr class="{width(name)}{mine}">'


@lru_cache(maxsize=1024)
def _length(language: str, length: int) -> str:
    return escape(pgettext("a match's length", "to %(length)s") % {"length": length})


@lru_cache(maxsize=1024)
def _percent(language: str, hundredths: int) -> str:
    return escape(percent(hundredths / 100))


@_remembered
def _change(value: float | None, tag: str, decimals: int, mark: str) -> str:
    return f'<{tag} class="{trend(value)}">{signed(value, decimals, mark)}</{tag}>'


@_remembered
def _heading(address: str, name: str, kind: str = _NAME) -> str:
    return f'<th {kind}><a href="{escape(address)}">{escape(name)}</a></th>'


def _lines(rows: Iterable[str]) -> SafeString:
    return SafeString("\n".join(rows))


def _not_rated() -> str:
    return escape(gettext("not rated"))


@register.simple_tag
def league_rows(scope: Scope, rows: list[Mapping[str, Any]], has_draws: bool) -> SafeString:
    cells, me = _Cells.of(scope), scope.me
    return _lines(
        _league_row(cells, has_draws, row["id"] == me, _shown(row), tuple(row["recent"]))
        for row in rows
    )


@lru_cache(maxsize=2048)
def _league_row(
    cells: _Cells, has_draws: bool, is_mine: bool, figures: tuple[Any, ...], recent: tuple[str, ...]
) -> str:
    """A match leaves most rows as they were."""
    row = dict(zip(_IN_A_LEAGUE_ROW, figures, strict=True))
    rank = row["rank"] or ""
    if rank and (row["moved"] or row["is_new"]):
        rank = f"{rank} {movement_in(cells.language, row['moved'])}"
    doubt = f'<abbr title="{escape(gettext("provisional"))}">?</abbr>' if row["provisional"] else ""
    counts = ("wins", "draws", "losses") if has_draws else ("wins", "losses")
    record = "".join([f'<td class="wide">{row[count]}</td>' for count in counts])
    return (
        f'{_row_of(row["player"], is_mine)}<td class="rank">{rank}</td>\n'
        f"{cells.player(row['id'], row['player'])}\n"
        f'<td class="rating">{cells.points(row["rating"])}{doubt}</td>\n'
        f'<td>{row["experience"]}</td>\n<td class="quiet">{cells.points(row["margin"])}</td>\n'
        f"{cells.change(row['change'])}\n{record}\n"
        f'<td class="recent">{marks_in(cells.language, recent)}</td></tr>'
    )


@register.simple_tag
def mover_rows(scope: Scope, movers: list[Mover], has_draws: bool) -> SafeString:
    cells = _Cells.of(scope)
    return _lines(
        f"{_row_of(each.name, each.id == scope.me)}{cells.player(each.id, each.name)}"
        f"<td>{each.wins}–{f'{each.draws}–' * has_draws}{each.losses}</td>"
        f"{cells.change(each.change)}<td><b>{cells.points(each.rating)}</b></td>"
        f"<td>{each.experience}</td></tr>"
        for each in movers
    )


@register.simple_tag
def opponent_rows(scope: Scope, player: int, records: list[Record], has_draws: bool) -> SafeString:
    # Each link differs only in its end.
    versus = scope.link("versus", a=player, b="")
    return _lines(
        f"<tr>{_heading(f'{versus}{each.id}', each.name)}<td>{each.wins}</td>"
        f"{f'<td>{each.draws}</td>' * has_draws}<td>{each.losses}</td></tr>"
        for each in records
    )


@register.simple_tag
def best_win_rows(scope: Scope, wins: list[BestWin]) -> SafeString:
    cells = _Cells.of(scope)
    return _lines(
        f"<tr>{cells.player(win.id, win.name)}<td>{cells.points(win.rating)}</td>"
        f'<td><a href="/matches/{win.match}">{cells.day(win)}</a></td></tr>'
        for win in wins
    )


@register.simple_tag
def history_rows(scope: Scope, matches: list[PlayerMatch]) -> SafeString:
    cells, translate = _Cells.of(scope), cache(gettext)

    def line(own: PlayerMatch) -> str:
        match, seat = own.match, own.seat
        away = ' class="away"' if scope.club and match.club != scope.club.pk else ""
        anchor = f"?player={seat.id}#player-{seat.id}" if len(match.seats) > 2 else ""
        figures = (
            f'{cells.move(seat)}<td class="wide quiet">{seat.experience}</td>'
            if match.rated
            else f'<td colspan="3" class="quiet">{_not_rated()}</td><td class="wide"></td>'
        )
        return (
            f"<tr{away}><th {_NAME}>"
            f'<a href="/matches/{match.id}{anchor}">{escape(own.summary(translate))}</a>\n'
            f"<small>{_occasion(scope, cells, own)}</small></th>\n{figures}</tr>"
        )

    return _lines(map(line, matches))


def _occasion(scope: Scope, cells: _Cells, own: PlayerMatch) -> str:
    match = own.match
    text = cells.day(match)
    if match.score and len(match.sides) == 2:
        text += f' · <span class="score">{escape(own.score_line)}</span>'
    if scope.game.has_lengths:
        text += f" · {cells.length(match)}"
    if match.context:
        text += f" · <bdi>{escape(match.context)}</bdi>"
    if not scope.has_clubs or match.club == scope.club_id:
        return text
    club = scope.clubs_by_id[match.club].name
    if scope.club is None:
        return f"{text} · {escape(club)}"
    return f'{text} <span class="tag">{escape(gettext("at %(club)s") % {"club": club})}</span>'


@register.simple_tag
def match_list(scope: Scope, matches: Iterable[NamedMatch], dated: bool = False) -> SafeString:
    cells = _Cells.of(scope)
    verbs, has_lengths = _verbs(cells.language), scope.game.has_lengths

    def line(match: NamedMatch) -> str:
        unrated = "" if match.rated else f" <small>{_not_rated()}</small>"
        if len(match.sides) > 2:
            sides = f"<span>{escape(match.headline)}{unrated}</span>"
        else:
            (first, second), tag = match.ranked, "span" if match.drawn else "b"
            score = escape(match.score_line) if match.score else ""
            score = score and f' <span class="score quiet">{score}</span>'
            sides = (
                f'<span class="side"><{tag}>{escape(first.name)}</{tag}>{change(first)}</span>\n'
                f'<span class="verb">{verbs[match.drawn]}</span>\n<span class="side">'
                f"<span>{escape(second.name)}{score}</span>{unrated or change(second)}</span>"
            )
        day = f'<time datetime="{match.date}">{cells.day(match)}</time> ' if dated else ""
        length = f"<span>{cells.length(match)}</span>" if has_lengths else ""
        facts = f'<span class="facts">{day}{length}</span>'
        return f'<li><a href="/matches/{match.id}">\n{sides}\n{facts}\n</a></li>'

    def change(side: Side) -> str:
        alone = side.players[0].change if len(side.players) == 1 else None
        return "" if alone is None else f" {cells.change(alone, 'small')}"

    return _lines([f'<ul class="matches{" dated" * bool(dated)}">', *map(line, matches), "</ul>"])


@lru_cache
def _verbs(language: str) -> tuple[str, str]:
    return (
        escape(pgettext("between the winner and the loser in a list of results", "beat")),
        escape(pgettext("between two names in a list of results", "drew with")),
    )


@register.simple_tag
def seat_rows(scope: Scope, match: NamedMatch, is_counted: bool, is_rated: bool) -> SafeString:
    cells, is_field = _Cells.of(scope), len(match.sides) > 2
    totals = match.totals if is_field and match.score else None

    def line(number: int, side: Side, seat: Seat) -> str:
        place = f'<td class="rank">{side.place}</td>' if is_field else ""
        name = (
            cells.player(seat.id, seat.name)
            if is_counted
            else f"<th {_NAME}>{escape(seat.name)}</th>"
        )
        total = f"<td>{figure(totals[number])}</td>" if totals else ""
        move = f"{cells.move(seat, '<b>{}</b>')}<td>{seat.experience}</td>" if is_rated else ""
        return f'<tr class="{width(seat.name)}">{place}\n{name}\n{total}\n{move}</tr>'

    sides = enumerate(match.ranked)
    return _lines(line(number, side, seat) for number, side in sides for seat in side.players)


@register.simple_tag
def stake_rows(scope: Scope, pair: list[tuple[Career, Rating, Stake]], length: int) -> SafeString:
    cells, (careers, ratings, stakes) = _Cells.of(scope), zip(*pair, strict=True)
    game = scope.game
    figures = (
        [f'<td class="rating">{cells.percent(each.expected)}</td>' for each in stakes],
        [
            f"<td>{cells.points(each.rating)} <small>± {cells.points(each.margin)}</small></td>"
            for each in ratings
        ],
        [f"<td>{each.experience}</td>" for each in ratings],
        [cells.change(each.change_on_win) for each in stakes],
        [cells.change(each.change_on_draw) for each in stakes] if game.has_draws else [],
        [cells.change(each.change_on_loss) for each in stakes],
    )
    labels = _stake_labels(cells.language, game.has_lengths and length, game.has_draws)
    rows = (
        f"<tr><th {_NAME}>{label}</th>{''.join(both)}</tr>"
        for label, both in zip(labels, figures, strict=True)
        if both
    )
    names = "".join(cells.player(each.id, each.name, 'scope="col"') for each in careers)
    return _lines([f"<thead><tr><td></td>{names}</tr></thead>", "<tbody>", *rows, "</tbody>"])


@register.simple_tag
def opponent_stake_rows(scope: Scope, player: int, records: list[Record]) -> SafeString:
    cells, standings, length = _Cells.of(scope), scope.standings, scope.usual_length
    game = scope.game

    def line(opponent: Record) -> str:
        stake = scope.stake(player, opponent.id)
        # On a phone, a column for draws leaves no room for any name.
        kind = width(opponent.name) or "long" * game.has_draws
        return (
            f'<tr id="against-{opponent.id}" class="{kind}">'
            f"{cells.player(opponent.id, opponent.name)}"
            f'<td class="wide quiet">{cells.points(standings.rating(opponent.id).rating)}</td>'
            f'<td class="rating">{cells.percent(stake.expected)}</td>'
            f"{cells.change(stake.change_on_win)}"
            f"{cells.change(stake.change_on_draw) if game.has_draws else ''}"
            f"{cells.change(stake.change_on_loss)}</tr>"
        )

    labels = _stake_labels(cells.language, game.has_lengths and length, game.has_draws)
    chance, rating, _, win, draw, loss = labels
    figures = (chance, win, draw, loss) if game.has_draws else (chance, win, loss)
    head = (
        f'<thead><tr><th scope="col" class="name">{escape(gettext("Opponent"))}</th>'
        f'<th scope="col" class="wide">{rating}</th>',
        *(f'<th scope="col">{label}</th>' for label in figures),
    )
    return _lines([*head, "</tr></thead>", "<tbody>", *map(line, records), "</tbody>"])


@lru_cache(maxsize=256)
def _stake_labels(language: str, length: int, has_draws: bool) -> list[str]:
    if not length:
        chance = gettext("Expected score") if has_draws else gettext("Chance of winning")
    elif has_draws:
        chance = gettext("Expected score to %(length)s") % {"length": length}
    else:
        chance = gettext("Chance of winning to %(length)s") % {"length": length}
    stakes = gettext("A win brings"), gettext("A draw brings"), gettext("A loss brings")
    return list(map(escape, (chance, gettext("Rating"), gettext("Experience"), *stakes)))


@register.simple_tag
def working_tables(workings: list[tuple[Seat, Explanation]], opened: int | None) -> SafeString:
    language, mark = get_language(), decimal_mark()
    return _lines(
        f'<details id="player-{seat.id}"{" open" * (seat.id == opened)}>\n'
        f"<summary>{escape(seat.name)}</summary>\n{_working(language, mark, working)}\n</details>"
        for seat, working in workings
    )


@register.simple_tag
def working_table(working: Explanation) -> SafeString:
    return _working(get_language(), decimal_mark(), working)


def _working(language: str, mark: str, working: Explanation) -> SafeString:
    rows = (
        f"<tr>{_step(language, step.symbol, step.meaning, step.formula)}"
        f"<td>{figure(step.value, mark)}</td></tr>"
        for step in working.steps
    )
    return _lines(['<table class="working"><tbody>', *rows, "</tbody></table>"])


@lru_cache(maxsize=1024)
def _step(language: str, symbol: str, meaning: str, formula: str) -> str:
    symbol = escape(symbol)
    small = f" <small>{symbol} = {escape(formula)}</small>" if formula else ""
    return f'<td class="symbol">{symbol}</td><th {_NAME}>{escape(gettext(meaning))}{small}</th>'
