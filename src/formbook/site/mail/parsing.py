"""An email's lines, as results to record and questions to ask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils import timezone, translation

from formbook.sentences import Verdict
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.newcomers import Who
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.typed import read_lines
from formbook.site.ledger.results import Result
from formbook.site.ledger.scores import format_score
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.limits import MOST_RESULTS
from formbook.site.mailbox.models import InboundEmail
from formbook.site.standings.directory import Directory


@dataclass(frozen=True, eq=False)
class ParsedResult:
    """One match that was read from a sentence, which may hold several."""

    sentence: Verdict
    result: Result[Who]
    date_given: bool
    length_given: bool

    @property
    def new_names(self) -> list[str]:
        return [who for who in self.result.players if isinstance(who, str)]

    def spelled(self, directory: Directory) -> str:
        """Return a line that says this result and no more."""
        result = self.result
        winners, *others = (
            " & ".join(directory.name(int(player)) for player in side)
            + (" (home)" if number == result.home else "")
            for number, side in enumerate(result.sides)
        )
        verb = "drew with" if len(set(result.places)) == 1 else "beat"
        places = zip(result.places, (winners, *others), strict=True)
        # The line will be read again, and the reader knows only English.
        with translation.override("en"):
            field = ", ".join(f"{ordinal(place)} {side}" for place, side in places)
        said = field if len(others) > 1 else f"{winners} {verb} {others[0]}"
        said = f"{said} {format_score(result.score, '-')}".strip()
        length = f", {result.length} points" if self.length_given else ""
        texts = (("context", result.context), ("note", result.note))
        labelled = "".join(f', {label}: "{text}"' for label, text in texts if text)
        return f"{result.date}: {said}{length}{'' if result.rated else ', not rated'}{labelled}"


@dataclass(frozen=True)
class ParsedText:
    sentences: list[Verdict] = field(default_factory=list)
    results: list[ParsedResult] = field(default_factory=list)

    @property
    def fault(self) -> Reason | None:
        return Reason.TOO_MANY_RESULTS if len(self.results) > MOST_RESULTS else None

    def questions(self, refused: Mapping[ParsedResult, str] | None = None) -> list[list[str]]:
        """Return pairs of a line and what is asked about it, in words."""
        asked = [(each, each.question) for each in self.sentences if each.question]
        return _in_line_order(asked, refused or {})

    def question_codes(self, refused: Mapping[ParsedResult, Reason]) -> list[list[str]]:
        """Return pairs of a line and the Reason why it is not recorded, as an email stores them."""
        asked = [(each, Reason.UNCLEAR.value) for each in self.sentences if each.question]
        return _in_line_order(asked, refused)

    def lines_left(self, refused: Mapping[ParsedResult, str], directory: Directory) -> str:
        """Return the text less what was recorded. What is no result stays: it may be a heading."""
        lines = []
        for sentence in self.sentences:
            left = [each for each in refused if each.sentence is sentence]
            is_whole = len(left) == len(sentence.results)
            lines += [sentence.text] if is_whole else [each.spelled(directory) for each in left]
        return "\n".join(lines)


def _in_line_order(
    asked: list[tuple[Verdict, str]], refused: Mapping[ParsedResult, str]
) -> list[list[str]]:
    pairs = [*asked, *dict.fromkeys((each.sentence, why) for each, why in refused.items())]
    return [[each.text, why] for each, why in sorted(pairs, key=lambda pair: pair[0].line)]


def day_written(email: InboundEmail, club: Club) -> date:
    return timezone.localdate(email.written, ZoneInfo(club.time_zone))


@dataclass(frozen=True)
class ResultParser:
    player_index: PlayerIndex
    game: Game
    club: Club
    today: date
    sender: int | None
    may_add: bool = False
    for_officer: bool = False

    @classmethod
    def of(cls, email: InboundEmail, player_index: PlayerIndex) -> "ResultParser":
        game, club = email.game_and_club
        return cls(
            player_index, game, club, day_written(email, club), sender_of(email, player_index)
        )

    def read(self, text: str) -> ParsedText:
        # It can pass over a club's name only if it knows it.
        clubs = list(Club.objects.values_list("name", flat=True))
        where = (self.player_index, self.game, self.club)
        lines = read_lines(
            text,
            *where,
            self.sender,
            self.may_add,
            today=self.today,
            clubs=clubs,
            for_officer=self.for_officer,
        )
        results = [
            ParsedResult(
                line.verdict,
                result,
                date_given=typed.date is not None,
                length_given=self.game.has_lengths and not result.length_assumed,
            )
            for line in lines
            for typed, result in zip(line.verdict.results, line.results, strict=True)
        ]
        return ParsedText([line.verdict for line in lines], results)


def sender_of(email: InboundEmail, player_index: PlayerIndex) -> int | None:
    """Return the player who sent the email, following merges."""
    return email.player_id and player_index.directory.successor(email.player_id)
