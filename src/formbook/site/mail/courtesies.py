"""Telling greetings and signatures from words that may change a result.

A sentence must be shown to be harmless. Any other is shown to its sender, at the cost of one tap.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from formbook.sentences import Kind, Verdict
from formbook.site.mail import phrases
from formbook.site.mail.parsing import ParsedText, ResultParser
from formbook.site.mail.quotes import POSTSCRIPT
from formbook.site.mail.venue import has_heading
from formbook.site.mailbox.models import InboundEmail

_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_CLAUSE_BREAK = re.compile(r"[,;:!()|]| - ")
_LINK = re.compile(r"\S*(?:://|\w@\w|\w\w\.[a-z]{2})\S*")
_PRONOUNS = re.compile(r"(?i)\b(she ?/ ?her|he ?/ ?him|they ?/ ?them)\b\S*")
# The words that a title or an address leaves in lower case.
_SMALL_WORDS = frozenset(
    {"of", "and", "the", "for", "at", "in", "on", "upon", "de", "van", "von", "tel", "mob", "ext"}
)
# No courtesy is longer, and this bounds the time that the patterns take.
_MOST_WORDS_IN_A_CLAUSE = 16


def unknown_lines(email: InboundEmail, content: ParsedText, parser: ResultParser) -> list[str]:
    """Return the sentences that are neither results nor mere courtesy."""
    name = parser.player_index.directory.name(parser.sender) if parser.sender else ""
    spellings = f"{name} {email.name} {email.address.partition('@')[0]}"
    check = _CourtesyCheck(
        parser,
        own_names=set(re.findall(r"[^\W\d_]+(?:'\w+)?", spellings.casefold())),
        players={who for each in content.results for who in each.result.players},
    )
    has_subject = bool(email.subject) and email.lines.partition("\n")[0] == email.subject
    unknown = [each.text for each in check.unknown(content.sentences, has_subject=has_subject)]
    # The reader of sentences drops emoji.
    return unknown + list(filter(phrases.DOUBTING_SIGN.search, email.lines.splitlines()))


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


@dataclass(frozen=True)
class _CourtesyCheck:
    parser: ResultParser
    own_names: set[str]
    # Those who are in the message's results.
    players: set[int | str]

    def unknown(self, sentences: list[Verdict], *, has_subject: bool) -> Iterator[Verdict]:
        results = [at for at, each in enumerate(sentences) if each.kind != Kind.NOT_A_RESULT]
        last = max(results, default=0)
        in_signature = False
        for at, sentence in enumerate(sentences):
            in_signature &= not sentence.text.startswith(POSTSCRIPT)
            text = _PRONOUNS.sub("", _LINK.sub("", sentence.text.removeprefix(POSTSCRIPT)))
            text = phrases.FORMALITY.sub("", text)
            if sentence.kind != Kind.NOT_A_RESULT:
                # A bare "5-7" may be about the result above it.
                is_bare = not any(map(str.isalpha, text))
                is_known, in_signature = not (sentence.has_unknown_words or is_bare), False
            elif has_subject and sentence.line == 1:
                is_known = not phrases.DOUBT.search(_plain(text))
            elif self._begins_signature(text):
                is_known = in_signature = True
            else:
                is_known = (
                    (sentence.is_heading and at < last)
                    or self._is_chat(sentence, text)
                    or self._is_courtesy(text)
                    or (in_signature and self._is_signature(text))
                    or self._is_small_print(text, in_signature=in_signature)
                )
            if not is_known:
                yield sentence

    def _begins_signature(self, text: str) -> bool:
        """Whether this is a sign-off, the sender's name or a phone's footer."""
        plain = _plain(text)
        if phrases.FOOTER.fullmatch(plain):
            return not (phrases.DOUBT.search(plain) or self._others_in(text))
        rest = " ".join(word for word in plain.split() if not self._is_own_name(word))
        if rest != plain and (not rest or self._is_signature(text)):
            return True
        return bool(phrases.SIGN_OFF.fullmatch(rest))

    def _is_own_name(self, word: str) -> bool:
        # It may be shortened, down to an initial.
        return any(name.startswith(word) for name in self.own_names)

    def _is_chat(self, sentence: Verdict, text: str) -> bool:
        headings = (*self.parser.game.translated_names, self.parser.club.name)
        if any(has_heading(_plain(text), name) for name in headings):
            return True
        return not (sentence.has_unknown_words or sentence.is_heading or self._others_in(text))

    def _is_courtesy(self, text: str) -> bool:
        if phrases.DOUBT.search(_plain(text)):
            return False
        clauses = [words for each in _CLAUSE_BREAK.split(text) if (words := _WORD.findall(each))]
        return all(self._is_courteous(each, is_alone=len(clauses) == 1) for each in clauses)

    def _is_courteous(self, words: list[str], *, is_alone: bool) -> bool:
        """Whether a clause is a stock phrase, with at most the name of whom it is said to."""
        plain = " ".join(words).casefold()
        if len(words) > _MOST_WORDS_IN_A_CLAUSE:
            return False
        if greeting := phrases.GREETING.match(plain):
            rest = words[len(greeting[0].split()) :]
            if len(rest) < 2 or all(word.istitle() or word == "and" for word in rest):
                return True
            return self._is_courteous(rest, is_alone=False) or (
                rest[0].istitle() and self._is_courteous(rest[1:], is_alone=False)
            )
        # An officer may be thanked. "Good game Cy", when Bob was the opponent, is another matter.
        others = self._others_in(" ".join(words))
        if not phrases.THANKS.match(plain) and any(map(self.players.isdisjoint, others.values())):
            return False
        rest = [word for word in plain.split() if word not in {*others, *self.own_names}]
        if not rest:
            return not is_alone
        return bool(phrases.COURTESY.fullmatch(" ".join(rest)))

    def _is_signature(self, text: str) -> bool:
        """Whether this is a title, a firm or an address, as opposed to a remark."""
        words = [word for word in _WORD.findall(text) if word not in _SMALL_WORDS]
        is_titled = not any(word.isalpha() and word.islower() and len(word) > 1 for word in words)
        plain = _plain(text)
        is_doubtful = phrases.DOUBT.search(plain) or phrases.ABOUT_THE_MATCH.search(plain)
        is_detail = is_titled or bool(phrases.CONTACT_DETAIL.fullmatch(plain))
        return is_detail and not (is_doubtful or self._others_in(text))

    def _is_small_print(self, text: str, *, in_signature: bool) -> bool:
        plain = _plain(text)
        fewest = 1 if in_signature and not phrases.DOUBT.search(plain) else 2
        return len(phrases.SMALL_PRINT.findall(plain)) >= fewest and not (
            phrases.ABOUT_THE_MATCH.search(plain) or self._others_in(text)
        )

    def _others_in(self, text: str) -> dict[str, set[int]]:
        """Return the words that name someone but the sender, each with whom it may mean."""
        words = [word.removesuffix("'s") for word in _WORD.findall(text)]
        # A long sentence is apt to have a word such as "may" or "will", which is also a name.
        names = {word.casefold() for word in words if len(words) < 8 or word.istitle()}
        names -= {*self.own_names, *self.parser.club.name.casefold().split()}
        find = self.parser.player_index.roster.find
        return {name: set(found) for name in names if (found := find(name, None))}
