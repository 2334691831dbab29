"""Verdicts on sentences in their setting, where one may take back or qualify another."""

import re
from collections.abc import Hashable
from dataclasses import replace

from formbook.sentences.headings import DETAILS, Headings
from formbook.sentences.model import Kind, Result, Setting, UnclearError, Verdict
from formbook.sentences.posts import Post
from formbook.sentences.roster import Roster
from formbook.sentences.sentence import Sentence
from formbook.sentences.sides import identity
from formbook.sentences.words import Tag
from formbook.wording import gettext, gettext_noop

_TO_AN_OFFICER = gettext_noop("This asks for a change, so it goes to an officer.")
_SOMEONE_ELSE = re.compile(
    r"(?:wrote|writes|said|says):$|^from:.*@|forwarded (?:message|from)|original message",
    re.IGNORECASE,
)


class Context:
    def __init__(self, setting: Setting) -> None:
        # A message in a chat has a day and a writer of its own.
        self.setting = self._whole_texts = setting
        self._post: Post | None = None
        # The line of each meeting, by its day and players, in earlier messages and in this one.
        self._told_earlier: dict[Hashable, int] = {}
        self._told_now: dict[Hashable, int] = {}
        self.headings = Headings(setting)
        self._verdicts: list[Verdict] = []
        # The verdicts that stand as understood, by their index.
        self._standing: list[int] = []
        # The last sentence about a result, and the last of any kind.
        self._last_result: Sentence | None = None
        self._last: Sentence | None = None
        # A detail below the last result, which heads nothing so far.
        self._dangling: Sentence | None = None
        # A request for a change, which may take in the results after it.
        self._request: Sentence | None = None
        self._in_another_message = False
        # Below "From Bob:", the writer may be passing on Bob's words.
        self._under_a_name = False

    def pass_over(self, verdict: Verdict) -> None:
        self._verdicts.append(verdict)
        # Where a quotation is marked, what is unmarked is the writer's own.
        if verdict.text.startswith(">"):
            self._in_another_message = self._under_a_name = False

    def begin_post(self, post: Post, roster: Roster) -> Setting:
        """The setting of a chat's next message. One writer's run of them on a day is one text."""
        if post != self._post:
            self._post, whole = post, self._whole_texts
            self._request, self._in_another_message, self._under_a_name = None, False, False
            day = self.headings.start_again_on(post.day)
            sender = post.writer(roster, whole)
            self.setting = replace(whole, sender=sender, today=day or whole.today)
        self._told_earlier |= self._told_now
        self._told_now = {}
        return self.setting

    def take(self, sentence: Sentence | None) -> None:
        if sentence is None:
            return
        if self._ends_a_block(sentence):
            self.headings.end_block()
            self._request, self._under_a_name = None, False
        if sentence.text.endswith(":") and not sentence.parses:
            self._under_a_name = self._names_another(sentence)
        if _SOMEONE_ELSE.search(sentence.text):
            self._in_another_message = True
        elif not sentence.parses:
            self._look_back(sentence)
            self._look_ahead(sentence)
        verdict = self._verdict(sentence)
        if sentence.parses and self._last and self._last.is_only_details:
            # An afterthought reaches back no further than the last heading.
            self._standing.clear()
        if verdict.results:
            self._standing.append(len(self._verdicts))
        self._verdicts.append(verdict)
        if sentence.kind in (Kind.UNDERSTOOD, Kind.ASKED):
            self._last_result, self._dangling = sentence, None
        self._last = sentence

    def close(self) -> list[Verdict]:
        if self._dangling:
            self._take_back(self._dangling, len(self._standing))
        # A club that is named on a line of its own, even at the end, is the whole message's.
        club = self.headings.club
        if club and {verdict.club for verdict in self._verdicts} <= {club, None}:
            return [replace(verdict, club=club) for verdict in self._verdicts]
        return self._verdicts

    def _ends_a_block(self, sentence: Sentence) -> bool:
        last = self._last
        if last is None or last is not self._last_result:
            return False
        is_heading = not sentence.parses and (
            sentence.text.endswith(":") or sentence.is_only_details or sentence.says("results")
        )
        return is_heading or sentence.line > last.last_line + 1

    def _verdict(self, sentence: Sentence) -> Verdict:
        clubs = [token.key for token in sentence.all(Tag.CLUB)]
        verdict = Verdict(
            sentence.line,
            sentence.text,
            sentence.kind,
            club=[*clubs, self.headings.club][0],
            has_unknown_words=sentence.has_unknown_words,
        )
        if verdict.kind == Kind.NOT_A_RESULT:
            return replace(verdict, is_heading=sentence.is_only_details)
        request = self._request
        if verdict.kind == Kind.FOR_OFFICER or (
            request and (request.last_line == sentence.line or _is_open_ended(request))
        ):
            return replace(verdict, kind=Kind.FOR_OFFICER, question=gettext(_TO_AN_OFFICER))
        try:
            if len(set(clubs)) > 1:
                raise UnclearError(gettext("Two clubs are named. Give each its own line."), clubs)
            return replace(verdict, results=self._results(sentence))
        except UnclearError as doubt:
            return replace(verdict, kind=Kind.ASKED, question=doubt.question, choices=doubt.choices)

    def _results(self, sentence: Sentence) -> tuple[Result, ...]:
        results = sentence.results(self.headings.current)
        for tag, doubt in self.headings.doubts.items():
            # No result settles a hedge, though it may name a Will or a Hope.
            if tag == Tag.HEDGE or not sentence.has(tag):
                raise UnclearError(doubt.question, doubt.choices)
        if self._in_another_message:
            raise UnclearError(
                gettext("This seems to be from another message. If it is new, write it above.")
            )
        unnamed = not sentence.parses[0][0].sides[0]
        if (unnamed and self._follows_others(sentence)) or (
            self._under_a_name and (unnamed or sentence.has(Tag.ME))
        ):
            raise UnclearError(gettext("Whose result is this? Give both players by name."))
        if self._post:
            self._check_untold(sentence, results)
        return results

    def _check_untold(self, sentence: Sentence, results: tuple[Result, ...]) -> None:
        """In a chat both players report a match, and others sum it up or give its live score."""
        for result in results:
            meeting = result.date, frozenset(map(identity, sum(result.sides, ())))
            if meeting in self._told_earlier and not sentence.says("again", "rematch", "another"):
                raise UnclearError(
                    gettext(
                        'Is this the match of line %(line)s? Delete one of them, or add "rematch".'
                    )
                    % {"line": self._told_earlier[meeting]}
                )
            self._told_now[meeting] = sentence.line

    def _names_another(self, sentence: Sentence) -> bool:
        find, setting = sentence.words.roster.find, self.setting
        names = sentence.all(Tag.KNOWN)
        return any(setting.sender not in find(name.key, setting.members) for name in names)

    def _follows_others(self, sentence: Sentence) -> bool:
        """In "Ann beat Bob. Lost to Cy." it may be Ann who lost, and not the writer."""
        if not self._last or sentence.line > self._last.last_line + 1:
            return False
        results = self._verdicts[-1].results
        return any(self.setting.sender not in sum(result.sides, ()) for result in results)

    def _look_ahead(self, sentence: Sentence) -> None:
        if sentence.kind == Kind.FOR_OFFICER:
            self._request = sentence
        elif sentence.kind == Kind.NOT_A_RESULT:
            self.headings.learn(sentence, before_any_result=self._last_result is None)

    def _look_back(self, sentence: Sentence) -> None:
        """Finds afterthoughts, such as "Sorry, I meant Cy" or "Both were friendlies"."""
        result = self._last_result
        if not result or not self._standing or sentence.text.endswith(":"):
            return
        if sentence.is_only_details and sentence.has(*DETAILS, Tag.REPEAT):
            if sentence.says("both", "all", "those", "it", "that") or sentence.line == result.line:
                self._take_back(sentence, len(self._standing))
            elif not self.headings.came_first:
                self._dangling = sentence
        elif self._verdicts[self._standing[-1]].line == result.line and _qualifies(
            sentence, result
        ):
            self._take_back(sentence, 1)

    def _take_back(self, sentence: Sentence, count: int) -> None:
        kind, question = Kind.FOR_OFFICER, gettext(_TO_AN_OFFICER)
        if sentence.kind != kind:
            kind = Kind.ASKED
            question = gettext(
                "Does %(quoted)s change this result? Write it all in one sentence."
            ) % {"quoted": sentence.quoted}
        for _ in range(count):
            index = self._standing.pop()
            verdict = self._verdicts[index]
            self._verdicts[index] = replace(verdict, kind=kind, results=(), question=question)


def _is_open_ended(request: Sentence) -> bool:
    """A bare "Correction" is about what follows. One that names its players stands alone."""
    return request.text.endswith(":") or not request.has(Tag.KNOWN)


def _qualifies(sentence: Sentence, result: Sentence) -> bool:
    same_line = sentence.line == result.last_line
    if sentence.line > result.last_line + 2:
        return False
    if sentence.kind == Kind.FOR_OFFICER:
        return same_line or sentence.says("sorry", "meant", "mean") or not sentence.has(Tag.KNOWN)
    if sentence.has(Tag.SECOND_THOUGHT) or (same_line and sentence.tags == Tag.HEDGE):
        return True
    about_it = same_line or sentence.says("it", "that")
    if not about_it or sentence.has(Tag.KNOWN, Tag.QUERY):
        return False
    return sentence.has(Tag.UNRATED) or (
        sentence.has(*DETAILS, Tag.REPEAT, Tag.SCORE) and not sentence.has(Tag.HEDGE)
    )
