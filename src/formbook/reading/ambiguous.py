"""What the reader says when it is unsure: a question, or a note of what it assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from formbook.errors import InputError
from formbook.interface import option


class ReadingWarning(UserWarning):
    """The reader assumed something that could change a result."""


class Assumption(str):
    """A note that reaches a Python caller as a `ReadingWarning` too."""


@dataclass(frozen=True)
class Answer:
    text: str
    # The keywords that this answer sets.
    sets: dict[str, Any]
    # Those that the caller had given.
    earlier: Mapping[str, Any] = field(default_factory=dict)

    @property
    def options(self) -> dict[str, Any]:
        """The keywords with which to call `formbook.read` again, earlier ones included."""
        return merged(self.earlier, self.sets)


def answer(text: str, **sets: Any) -> Answer:
    return Answer(text, sets)


def either(option: str, yes: str, no: str) -> list[Answer]:
    """The two answers that an option of True or False gives."""
    return [Answer(yes, {option: True}), Answer(no, {option: False})]


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    tables = (name for name in ("columns", "means") if earlier.get(name) and name in later)
    return {**earlier, **later} | {name: {**earlier[name], **later[name]} for name in tables}


def located(source: str, sentence: str) -> str:
    """Such as "club.csv, line 3: ...", from "Line 3: ..."."""
    if sentence.startswith(("Line ", "Row ", "Record ")):
        return f"{source}, {sentence[0].lower()}{sentence[1:]}"
    return f"{source}: {sentence}"


class Ambiguous(InputError):  # noqa: N818
    """The source can be read in more than one way. One of the `answers` may settle it."""

    def __init__(
        self, source: str, question: str, answers: Sequence[Answer], otherwise: str = ""
    ) -> None:
        super().__init__(source, question, answers, otherwise)
        self.source, self.question, self.answers = source, question, tuple(answers)
        # What to do if no answer is right.
        self.otherwise = otherwise or (
            f"Fix the file, or say what its columns hold with {option(columns={'ROLE': 'NAME'})}."
        )

    def __str__(self) -> str:
        answers = (f"  {one.text}\n      {option(**one.sets)}" for one in self.answers)
        return "\n".join(
            [located(self.source, self.question), *answers, f"None of these? {self.otherwise}"]
        )
