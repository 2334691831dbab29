"""What a caller can tell the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypedDict, get_args

from formbook.errors import InputError
from formbook.reading.columns.roles import Columns as Columns
from formbook.reading.columns.roles import checked_roles
from formbook.wording import DateOrder, did_you_mean, either

# A workbook's sheets, by name or by position from 1.
Tabs = str | int | Sequence[str | int] | None
Outcome = Literal["win", "draw", "loss", "skip", "keep"]
# What several names in one place are.
Groups = Literal["teams", "ties", "names"]


class ReadOptions(TypedDict, total=False):
    columns: Columns | None
    means: Mapping[Any, Outcome] | None
    owner: str | None
    groups: Groups | None
    mirrored: bool | None
    side_by_side: bool | None
    newest_first: bool | None
    drop_brackets: bool | None
    blocks: bool
    skip_bad: bool
    dates: DateOrder | None
    lower_wins: bool
    exact_names: bool | None
    encoding: str | None
    sheet: Tabs
    header: bool | None
    aliases: Any
    details: bool
    weighted: bool


@dataclass(frozen=True)
class Options:
    """None leaves a choice open, so that the reader may ask about it."""

    columns: Columns | None = None
    means: Mapping[Any, Outcome] | None = None
    owner: str | None = None
    groups: Groups | None = None
    mirrored: bool | None = None
    side_by_side: bool | None = None
    newest_first: bool | None = None
    drop_brackets: bool | None = None
    blocks: bool = False
    skip_bad: bool = False
    dates: DateOrder | None = None
    lower_wins: bool = False
    exact_names: bool | None = None
    encoding: str | None = None
    sheet: Tabs = None
    header: bool | None = None
    # From each folded spelling to the player's name, once `read` has read them.
    aliases: Any = None
    # Keep each match's `sets`, `note` and `file` among its facts.
    details: bool = False
    # Find a column of weights by its header, and take results such as 0.75.
    weighted: bool = False
    # The source is a program's data, in which no name is a placeholder or a heading.
    literal: bool = False

    @classmethod
    def of(cls, given: ReadOptions) -> Self:
        known = list(ReadOptions.__annotations__)
        for name in given:
            if name not in known:
                hint = did_you_mean(name, known) or " A system takes its own, as in Elo(k=24)."
                raise InputError(f'There is no option "{name}".{hint}')
        _check("dates", given.get("dates"), DateOrder)
        _check("groups", given.get("groups"), Groups)
        if not isinstance(means := given.get("means") or {}, Mapping):
            raise InputError('means takes a dict, such as {"B": "win", "W": "loss"}.')
        for code, outcome in means.items():
            _check(f'What "{code}" means', str(outcome), Outcome)
        if given.get("sheet") in ([], (), ""):
            given = given | {"sheet": None}
        return cls(**given)

    @cached_property
    def roles(self) -> dict[str, list[str | int]]:
        """`columns`, as `checked_roles` gives them."""
        return checked_roles(self.columns or {})

    def is_open(self, role: str) -> bool:
        """The caller has neither given this role nor turned it off."""
        return role not in self.roles

    @property
    def codes(self) -> dict[str, Outcome]:
        """`means`, with each code as `code_of` gives it."""
        return {code_of(code): outcome for code, outcome in (self.means or {}).items()}


def code_of(cell: object) -> str:
    return str(cell).strip().lower().removesuffix(".0")


def _check(name: str, value: object, choices: Any) -> None:
    if value not in (None, *get_args(choices)):
        raise InputError(f"{name} must be {either(get_args(choices))}, not {value!r}.")
