"""The names in a text that has no roster, and those that may be no names at all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from formbook.sentences.model import Verdict
from formbook.sentences.roster import MOST_CHOICES
from formbook.sentences.sides import QUOTE_IT, more_than_a_name
from formbook.sentences.spelling import key_of
from formbook.sentences.words import VOCABULARY, Tag
from formbook.wording import either

_QUOTED = re.compile(r'["“]([^"“”\n]{1,60})["”]')
_MOST_WORDS_IN_A_NAME = 8


class Newcomers:
    def __init__(self, verdicts: list[Verdict], text: str) -> None:
        results = (result for verdict in verdicts for result in verdict.results)
        spellings = Counter(str(name) for each in results for side in each.sides for name in side)
        # As first spelled, in the order of the text.
        self.names: dict[str, str] = {}
        self._counts = Counter[str]()
        for name, count in spellings.items():
            self.names.setdefault(key := key_of(name), name)
            self._counts[key] += count
        self._order = {key: position for position, key in enumerate(self.names)}
        self._quoted = set(map(key_of, _QUOTED.findall(text)))

    def doubts(self) -> dict[str, str]:
        """Where one name is another and more words, a question about the less likely, by name."""
        doubts: dict[str, str] = {}
        wholes: dict[str, list[str]] = defaultdict(list)
        for key, name in self.names.items():
            for part in self._parts(key):
                if self._is_likelier(key, than=part):
                    wholes[self.names[part]].append(name)
                else:
                    doubts[name] = more_than_a_name(name, [self.names[part]])
        for part, longer in wholes.items():
            doubts[part] = (
                f'Is "{part}" {either([*longer[:MOST_CHOICES], "a new player"])}? {QUOTE_IT}'
            )
        return doubts

    def _parts(self, key: str) -> Iterator[str]:
        words = key.split()[:_MOST_WORDS_IN_A_NAME]
        for cut in range(1, len(words)):
            for part in (" ".join(words[:cut]), " ".join(words[cut:])):
                if part in self.names and self._quoted.isdisjoint((key, part)):
                    yield part

    def _is_likelier(self, whole: str, *, than: str) -> bool:
        if self.names[whole].islower() or VOCABULARY.get(whole.split()[0]) == Tag.HEDGE:
            return False
        return (self._counts[whole], self._order[than]) > (self._counts[than], self._order[whole])
