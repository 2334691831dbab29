"""What a caller can tell the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypedDict, get_args

from formbook.errors import InputError
from formbook.wording import DateOrder, did_you_mean

# For each role: a header or a position counted from 1, several of them, or None for no column.
Columns = Mapping[str, str | int | Sequence[str | int] | None]
# A workbook's sheets, by name or by position from 1.
Tabs = str | int | Sequence[str | int] | None


class ReadOptions(TypedDict, total=False):
    columns: Columns | None
    skip_bad: bool
    dates: DateOrder | None
    lower_wins: bool
    exact_names: bool
    encoding: str | None
    sheet: Tabs
    header: bool | None
    aliases: Any


@dataclass(frozen=True)
class Options:
    columns: Columns | None = field(default=None)
    skip_bad: bool = False
    dates: DateOrder | None = None
    lower_wins: bool = False
    exact_names: bool = False
    encoding: str | None = None
    sheet: Tabs = None
    header: bool | None = None
    # From each folded spelling to the player's name, once `read` has read them.
    aliases: Any = None

    @classmethod
    def of(cls, given: ReadOptions) -> Self:
        known = [option.name for option in fields(cls)]
        for name in given:
            if name not in known:
                hint = did_you_mean(name, known) or " A system takes its own, as in Elo(k=24)."
                raise InputError(f'There is no option "{name}".{hint}')
        if given.get("dates") not in (None, *get_args(DateOrder)):
            raise InputError(f"dates must be dmy, mdy or ymd, not {given['dates']!r}.")
        if given.get("sheet") in ([], (), ""):
            given = given | {"sheet": None}
        return cls(**given)
