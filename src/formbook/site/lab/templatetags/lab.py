"""The link from a match to the calculator."""

from django import template
from django.template import Context

from formbook.site.standings.played import Played, Seat
from formbook.systems.explanation import Explanation

register = template.Library()


@register.simple_tag(takes_context=True)
def calculator_link(
    context: Context, match: Played, workings: list[tuple[Seat, Explanation]]
) -> str:
    """For a match of two sides, each of which is given as its first or last player."""
    query: dict[str, object] = {"length": match.length, "result": f"{workings[0][1].result:g}"}
    for side, (_, working) in zip("ab", (workings[0], workings[-1]), strict=True):
        side_rating = next(step.value for step in working.steps if step.symbol == "R₁")
        figures = {name: getattr(working.before, name) for name in working.before._fields}
        figures["rating"] = side_rating
        query |= {
            f"{name}-{side}": f"{value:.9g}" for name, value in figures.items() if value is not None
        }
    return f"{context['scope'].link('explained', **query)}#calculator"
