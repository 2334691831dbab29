"""Players' names, and when two spellings are one player."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.wording import did_you_mean

_UNTIDY = r"[^!-~ ]|^ | $|  "
# Zero-width marks, the NULs that pad fixed-width exports, and a terminal's colour codes.
_INVISIBLE = r"[\u200b\u2060\ufeff\u00ad\x00]|\x1b\[[0-9;]*m"
# Looking for a near name takes a while for each name on the list.
_MOST_NAMES_TO_SUGGEST_FROM = 50_000


def is_plain(text: pl.Series) -> bool:
    """Tidy ASCII, as most names are, needs no more than lower case to be compared."""
    return not text.str.contains(_UNTIDY).any()


def tidy(text: pl.Series) -> pl.Series:
    """Text with single spaces, none at the ends, and accents composed."""
    return _where_untidy(text, _tidied)


def fold(text: pl.Series) -> pl.Series:
    """The form in which text is compared: tidy, and free of case and Unicode variants."""
    return _where_untidy(text, _in_capitals).str.to_lowercase()


def _where_untidy(text: pl.Series, mend: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Mending is slow, and most names need none."""
    untidy = text.str.contains(_UNTIDY).arg_true()
    return text.clone().scatter(untidy, mend(text.gather(untidy))) if len(untidy) else text


def _tidied(text: pl.Series) -> pl.Series:
    text = text.str.replace_all(_INVISIBLE, "").str.normalize("NFC")
    return text.str.replace_all(r"\s+", " ").str.strip_chars()


def _in_capitals(text: pl.Series) -> pl.Series:
    """So that ß meets ss."""
    return _tidied(text.str.normalize("NFKC")).str.replace_all("’", "'").str.to_uppercase()


def unaliased(text: pl.Series, aliases: Mapping[str, str] | None) -> pl.Series:
    """Each alias as its player's name. `aliases` has folded keys."""
    return fold(text).replace_strict(aliases, default=text) if aliases else text


@dataclass(frozen=True, eq=False)
class Names:
    """Distinct players, numbered by position. With `exact`, every spelling is its own player."""

    shown: pl.Series
    exact: bool = False
    aliases: Mapping[str, str] | None = None

    def __len__(self) -> int:
        return len(self.shown)

    def keys_of(self, names: pl.Series) -> pl.Series:
        check_polars_works()
        names = unaliased(names, self.aliases)
        return names if self.exact else fold(names)

    @cached_property
    def keys(self) -> pl.Series:
        return self.keys_of(self.shown)

    def number_of(self, name: object) -> int | None:
        # A name as it is shown needs no folding, which is the slow part.
        number = self._numbers.get(str(name))
        if number is None:
            number = self.keys.index_of(self.keys_of(pl.Series([str(name)]))[0])
        return number

    def find(self, name: object) -> int:
        """A player's number, or an error that offers a near name."""
        number = self.number_of(name)
        if number is None and self.exact:
            # Whoever asks means a player, so another spelling will do if only one has it.
            alike = (fold(self.shown) == fold(pl.Series([str(name)]))[0]).arg_true()
            number = alike[0] if len(alike) == 1 else None
        if number is None:
            near = did_you_mean(str(name), self.shown.head(_MOST_NAMES_TO_SUGGEST_FROM))
            raise InputError(f'There is no player "{name}" in these results.{near}')
        return number

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.shown.to_list())}

    def joined(self, other: "Names") -> tuple[Self, NDArray[np.int32]]:
        """These names followed by the other's new ones, and each of the other's numbers there."""
        known = pl.DataFrame({"key": self.keys}).with_row_index("number")
        wanted = pl.DataFrame({"key": self.keys_of(other.shown)})
        if other.exact and not self.exact and (clash := wanted["key"].is_duplicated()).any():
            first, second = other.shown.filter(wanted["key"] == wanted["key"].filter(clash)[0])[:2]
            raise InputError(
                f'"{first}" and "{second}" are two players in the new results, but would be one '
                "in the old. Read both with exact_names, or neither."
            )
        found = wanted.join(known, on="key", how="left", maintain_order="left")["number"]
        new = found.is_null()
        numbers = found.fill_null(0).to_numpy().astype(np.int32)
        if not new.any():
            return self, numbers
        numbers[new.to_numpy()] = np.arange(len(self), len(self) + int(new.sum()))
        return replace(self, shown=pl.concat([self.shown, other.shown.filter(new)])), numbers


def numbered_among(known: Names, names: Names) -> tuple[Names, NDArray[np.int32]]:
    """As `Names.joined`, but a name finds whichever player `Names.find` would."""
    everyone, numbers = known.joined(names)
    if not known.exact or len(everyone) == len(known):
        return everyone, numbers
    folded = fold(known.shown)
    alone = folded.is_unique()
    respelled = fold(names.shown).replace_strict(
        folded.filter(alone), known.shown.filter(alone), default=names.shown
    )
    distinct = respelled.unique(maintain_order=True)
    everyone, numbers = known.joined(replace(names, shown=distinct))
    return everyone, numbers[respelled.cast(pl.Enum(distinct)).to_physical().to_numpy()]
