"""Short ways to write a file of results, and to say what was read from it."""

import io
from itertools import pairwise

import pytest

import formbook as fb


def read(*lines, **options):
    return fb.read(io.StringIO("\n".join(lines) + "\n"), **options)


def refusal(*lines, **options):
    with pytest.raises(fb.InputError) as caught:
        read(*lines, **options)
    return str(caught.value)


def question(*lines, **options):
    with pytest.raises(fb.Ambiguous) as caught:
        read(*lines, **options)
    return caught.value


def answered(lines, *choices, **options):
    """What is read after a question for each choice. A choice is some words of its answer."""
    for choice in choices:
        doubt = question(*lines, **options)
        fitting = [answer for answer in doubt.answers if choice in answer.text]
        assert fitting, str(doubt)
        options = fitting[0].options
    return read(*lines, **options)


def told(matches):
    """Each match from first place to last, as in "Ann+Bob > Cy = Di"."""
    stories = []
    for seats in matches.seats().partition_by("match"):
        sides = sorted(
            (side["place"][0], "+".join(side["player"])) for side in seats.partition_by("side")
        )
        story = sides[0][1]
        for (above, _), (place, names) in pairwise(sides):
            story += f" {'=' if place == above else '>'} {names}"
        stories.append(story)
    return stories


def skipped(matches):
    return {row.line: row.reason for row in matches.skipped}


def days(matches):
    return [str(day) for day in matches.facts["date"]]


def notes(matches):
    return "\n".join(matches.notes)
