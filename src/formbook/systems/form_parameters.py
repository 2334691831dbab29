"""Form's parameters. The defaults are a compromise between sports, which `tune` improves on."""

from dataclasses import dataclass

from formbook.systems.pairwise import Pairwise
from formbook.systems.parameters import parameter

_MOST = 1e5


@dataclass(frozen=True, kw_only=True)
class FormParameters(Pairwise):
    deviation: float = parameter(
        140.0, "A newcomer's deviation, until it is learned", low=0, usual=(50, 350)
    )
    drift: float = parameter(20.0, "How far class wanders in a year", low=0, usual=(0, 100))
    match_drift: float = parameter(
        3.0, "How far class wanders with each match", low=0, usual=(0, 20)
    )
    form: float = parameter(35.0, "How far form strays from class", low=0, usual=(0, 150))
    form_days: float = parameter(
        180.0, "The days in which half of form fades", low=0.01, usual=(20, 720)
    )
    rust: float = parameter(
        20.0, "The form lost in a long lay-off", low=-_MOST, high=_MOST, usual=(-50, 100)
    )
    spread_doubt: float = parameter(
        1.2, "How freely a newcomer's deviation is learned", low=0, high=3, usual=(0, 2)
    )
    pace_doubt: float = parameter(
        1.2, "How freely the size of form and the drifts is learned", low=0, high=3, usual=(0, 2)
    )

    learning: float = parameter(
        200.0, "What a newcomer will gain with practice", low=-_MOST, high=_MOST, usual=(0, 300)
    )
    learning_matches: float = parameter(
        30.0, "The matches in which they gain half of that", low=0.1, usual=(5, 80)
    )
    early_drift: float = parameter(
        3.0,
        "The extra variance of a newcomer's drift, as a multiple",
        low=0,
        high=1000,
        usual=(0, 12),
    )
    debut: float = parameter(
        0.0, "A handicap in a player's first match", low=-_MOST, high=_MOST, usual=(0, 150)
    )
    level_drift: float = parameter(
        20.0,
        "How fast the level at which newcomers start is learned",
        low=0,
        high=200,
        usual=(8, 60),
    )
    company: float = parameter(
        0.0, "How far newcomers are judged by whom they meet", low=-1, high=1, usual=(0, 0.75)
    )

    context: float = parameter(
        40.0, "How much players differ from one context to another", low=0, usual=(10, 100)
    )
    familiarity: float = parameter(
        100.0,
        "A veteran's handicap in a context that is new to them",
        low=-_MOST,
        high=_MOST,
        usual=(0, 300),
    )
    home: float = parameter(
        10.0, "How fast each player's own home advantage is learned", low=0, high=100, usual=(3, 30)
    )
    length_power: float = parameter(
        0.2, "A gap counts as match length to this power", low=-1, high=1, usual=(0, 0.75)
    )
    numbers: float = parameter(
        120.0,
        "What twice the players are worth to a side, until that is learned",
        low=-_MOST,
        high=_MOST,
        usual=(0, 400),
    )
    field_luck: float = parameter(
        1 / 3, "How much luck there is in a place in a field", low=0.01, high=1, usual=(0.1, 1)
    )

    margin_weight: float = parameter(
        1.0, "The weight of the margin of victory", low=0, high=100, usual=(0.2, 4)
    )
    margin_slope: float = parameter(
        0.65,
        "The margin of victory to expect, in its deviations, for each unit of log-odds",
        low=0,
        high=100,
        usual=(0.3, 1.2),
    )
    result_weight: float = parameter(
        0.25, "The weight of the result beside the margin of victory", low=0, high=100, usual=(0, 1)
    )
    protect_winners: bool = parameter(False, "Whether winning never costs rating points")
