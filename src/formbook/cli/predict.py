"""formbook predict"""

from typing import Annotated

from cyclopts import Group, Parameter

from formbook.cli import chances
from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import about, as_json, print_data, print_table
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files, split_files
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.systems.additive import Additive

_MATCH = Group("The match", sort_key=0)


def predict(
    *file_and_sides: str,
    length: Annotated[int, Parameter(group=_MATCH, metavar="N")] = 1,
    neutral: Annotated[bool, Parameter(group=_MATCH, show_default=False)] = False,
    context: Annotated[str | None, Parameter(group=_MATCH, metavar="NAME")] = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Give the chances in a coming match.

    For example: formbook predict club.csv Ann Bob --length 7

    Args:
        file_and_sides: The results, then two or more sides. Write a team as Ann+Bob.
        length: The match's length, for FIBS and Form.
        neutral: The first side has no home advantage.
        context: The match's context, such as a surface, for Form.
        format: A table to read, or unrounded data for a program.
    """
    files, typed = split_files(file_and_sides)
    if len(typed) < 2:
        raise InputError(
            "Name the results and two or more sides: formbook predict club.csv Ann Bob"
        )
    ratings = rate_files(files, rules, reading)
    is_form = ratings.system.name == "form"
    if context and not is_form:
        say(f"{ratings.system.title} takes no account of contexts. Try --system form.", "yellow")
    sides = chances.sides_of(ratings, typed)
    frame = chances.frame(ratings, sides, length=length, neutral=neutral, context=context)
    quality = (
        {"quality": ratings.quality(sides, neutral=neutral)}
        if is_form or isinstance(ratings.system, Additive)
        else {}
    )

    if format == "json":
        print_data(as_json({**about(ratings.system), "length": length, **quality, "sides": frame}))
    elif format == "csv":
        print_data(guarded_csv(frame))
    else:
        columns = chances.columns(ratings, sides, frame, ratings.system.decimals)
        subtitle = ratings.system.label()
        if ratings.system.name == "fibs" or (is_form and length > 1):
            subtitle += f", length {length}"
        if is_form and context:
            subtitle += f", {context}"
        footer = [f"Match quality: {value:.2f}" for value in quality.values()]
        if (
            length == 1
            and ratings.matches.fact("length").min(initial=2) > 1
            and (is_form or ratings.system.name == "fibs")
        ):
            footer.append("These results are of longer matches. Pass --length for one of those.")
        print_table("Chances", subtitle, columns, footer)
