"""What sentences that are no results say of the results below them."""

import datetime as dt
from dataclasses import replace

from formbook.sentences.days import is_mere_title, read_date
from formbook.sentences.figures import count_in
from formbook.sentences.model import Setting, UnclearError
from formbook.sentences.results import Heading
from formbook.sentences.roster import MOST_CHOICES
from formbook.sentences.sentence import Sentence
from formbook.sentences.words import Tag
from formbook.wording import gettext

DETAILS = (Tag.DATE, Tag.LENGTH, Tag.UNRATED)
_MOST_WORDS_IN_A_TITLE = 12
_NOT_YET_PLAYED = ("fixtures", "predictions", "pairings")


class Headings:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.current = Heading()
        self.club: str | None = None
        # Questions left open for the results below, by what a result must say to settle them.
        self.doubts: dict[Tag, UnclearError] = {}
        # A heading stood above the first result, so later ones point downwards too.
        self.came_first = False
        self._above_the_chat: tuple[Heading, dict[Tag, UnclearError]] | None = None

    def learn(self, sentence: Sentence, *, before_any_result: bool) -> None:
        if sentence.has(Tag.HEDGE, Tag.QUERY, Tag.SECOND_THOUGHT):
            # "Predictions:" heads what follows, where "See you on Tuesday" says nothing of it.
            introduces = sentence.text.endswith(":") or sentence.tags == Tag.HEDGE
            introduces |= _is_title(sentence) and sentence.words.keys[-1] in _NOT_YET_PLAYED
            if introduces or sentence.has(Tag.SECOND_THOUGHT):
                self.doubts[Tag.HEDGE] = UnclearError(
                    gettext("This follows %(quoted)s. If it is a result, send it on its own.")
                    % {"quoted": sentence.quoted}
                )
            return
        self._learn_club(sentence)
        for tag in DETAILS:
            if sentence.has(tag):
                self.came_first |= before_any_result
                self.doubts.pop(tag, None)
                try:
                    self._learn_detail(tag, sentence)
                except UnclearError as doubt:
                    self.doubts[tag] = doubt

    def end_block(self) -> None:
        """A date, a length or a club holds until the next. The rest ends with its paragraph."""
        self.current = replace(self.current, rated=True)
        self.doubts.pop(Tag.HEDGE, None)
        self.doubts.pop(Tag.UNRATED, None)

    def start_again_on(self, day: str) -> dt.date | None:
        """In a chat, what one person wrote heads nobody else's results."""
        self._above_the_chat = self._above_the_chat or (self.current, self.doubts)
        above, doubts = self._above_the_chat
        self.current = replace(above, date=None)
        self.doubts = {tag: doubt for tag, doubt in doubts.items() if tag != Tag.DATE}
        try:
            self.current = replace(above, date=read_date(day, self.setting))
        except UnclearError as doubt:
            self.doubts[Tag.DATE] = doubt
        return self.current.date

    def _learn_detail(self, tag: Tag, sentence: Sentence) -> None:
        token, *others = sentence.all(tag)
        if tag == Tag.DATE and not others and is_mere_title(token.text, self.setting):
            self.current = replace(self.current, date=None)
            return
        if any(other.key != token.key for other in others) or not (
            sentence.is_only_details or (_is_title(sentence) and tag != Tag.UNRATED)
        ):
            raise UnclearError(
                gettext(
                    'Does "%(text)s" in %(quoted)s apply to this result? Say so beside it, or '
                    "send it on its own."
                )
                % {"text": token.text, "quoted": sentence.quoted}
            )
        if tag == Tag.DATE:
            self.current = replace(self.current, date=read_date(token.text, sentence.words.setting))
        elif tag == Tag.LENGTH:
            self.current = replace(self.current, length=count_in(token))
        else:
            self.current = replace(self.current, rated=False)

    def _learn_club(self, sentence: Sentence) -> None:
        if clubs := sentence.all(Tag.CLUB):
            self.club = clubs[0].key
            self.doubts.pop(Tag.CLUB, None)
        elif self.setting.clubs and sentence.words.keys[:2] == ["club", ":"]:
            self.doubts[Tag.CLUB] = UnclearError(
                gettext("%(quoted)s names no club here. Which club was it?")
                % {"quoted": sentence.quoted},
                sorted(self.setting.clubs)[:MOST_CHOICES],
            )


def _is_title(sentence: Sentence) -> bool:
    return (
        len(sentence.tokens) <= _MOST_WORDS_IN_A_TITLE
        and sentence.text[-1] not in ".!?"
        and not (sentence.has(Tag.ME) or sentence.says("since", "until", "to"))
    )
