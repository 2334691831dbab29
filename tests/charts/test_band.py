from xml.etree import ElementTree

import numpy as np
import pytest

from formbook.charts.band import band_chart


def drawn(values, margin=50.0, labels=("First", "Last"), description="A rating"):
    values = np.array(values, float)
    picture = band_chart(values, np.full(len(values), margin), labels, description)
    return ElementTree.fromstring(picture)


def points(chart, shape):
    numbers = list(map(int, chart.find(f".//{shape}").get("points").split()))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def test_the_band_fills_the_height_and_higher_is_up():
    # The scale runs from 1450 to 1650.
    chart = drawn([1500, 1600, 1550])
    assert points(chart, "polyline") == [(0, 750), (500, 250), (1000, 500)]
    upper, lower = [(0, 500), (500, 0), (1000, 250)], [(1000, 750), (500, 500), (0, 1000)]
    assert points(chart, "polygon") == upper + lower


@pytest.mark.parametrize(
    ("values", "margin", "scale"),
    [
        ([1500, 1600], 50, ["1450", "1500", "1550", "1600", "1650"]),
        ([-0.25, 0.25], 0.2, ["−0.4", "−0.2", "0", "0.2", "0.4"]),
    ],
)
def test_the_scale_is_in_round_numbers(values, margin, scale):
    assert [text.text for text in drawn(values, margin).iter("text")] == [*scale, "First", "Last"]


def test_the_dot_is_level_with_the_last_value():
    chart = drawn([1600, 1500])
    (label,) = (text for text in chart.iter("text") if text.text == "1500")
    assert chart.find("circle").get("cy") == label.get("y")


def test_a_rating_that_never_moves_is_a_level_line():
    assert points(drawn([25, 25], margin=0), "polyline") == [(0, 500), (1000, 500)]


def test_a_long_career_is_thinned_but_keeps_its_peak_and_trough():
    values = np.full(100_000, 1550)
    values[[12_345, 67_891]] = 1600, 1500
    line = points(drawn(values), "polyline")
    assert len(line) < 500
    assert {(123, 250), (679, 750)} <= set(line)


def test_text_stays_text():
    chart = drawn([1, 2], labels=["<b>Zoë</b>", "&"], description='"><script>')
    assert chart.get("aria-label") == '"><script>'
    assert [text.text for text in chart.iter("text")][-2:] == ["<b>Zoë</b>", "&"]
