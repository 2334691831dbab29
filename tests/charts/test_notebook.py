"""What a notebook is given to show."""

from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

import formbook as fb

ODD = "<b>Bob</b> & co\x01"
RESULTS = [
    {"date": "2024-01-01", "winner": "Ann", "loser": ODD},
    {"date": "2024-03-01", "winner": "Ann", "loser": "Cy"},
]


def rows(shown):
    page = LexborHTMLParser(shown._repr_html_())
    return [[cell.text() for cell in row.css("td, th")] for row in page.css("tr")]


def found(chart, tag):
    return ElementTree.fromstring(chart._repr_svg_()).findall(f".//{{*}}{tag}")


def texts(chart):
    return [each.text for each in found(chart, "text")]


def test_a_table_has_the_ratings_and_names_stay_text():
    shown = [row[:3] for row in rows(fb.rate(RESULTS[:1]))]
    assert shown == [["Rank", "Player", "Rating"], ["1", "Ann", "1516"], ["2", ODD, "1484"]]


def test_a_long_table_says_that_it_is_cut():
    ratings = fb.rate([{"winner": f"w{n}", "loser": f"l{n}"} for n in range(20)])
    assert len(rows(ratings)) == 26
    assert "first 25 of 40" in ratings._repr_html_()


def test_a_leaderboard_draws_each_band_to_scale():
    opening = {"Ann": fb.Rating(1700, 50), ODD: fb.Rating(1504, 100)}
    chart = fb.rate([], fb.Glicko(), opening=opening).plot()
    assert {"1700 ± 98", "1504 ± 196", "<b>Bob</b> & co "} <= set(texts(chart))
    ann, bob = (each for each in found(chart, "line") if each.get("class") == "range")
    assert float(bob.get("x2")) == pytest.approx(
        float(found(chart, "circle")[0].get("cx")), abs=0.2
    )
    assert float(ann.get("x2")) > float(bob.get("x2"))


@pytest.mark.parametrize("deviations", [True, False])
def test_a_fit_shows_with_or_without_its_bands(deviations):
    fit = fb.smooth(RESULTS, deviations=deviations)
    assert ("±" in rows(fit)[0]) == deviations
    assert len(found(fit.plot(top=2), "circle")) == 2
    assert len(found(fit.plot("Ann", ODD), "polyline")) == 2


def test_careers_go_by_date_or_else_by_match(tmp_path):
    assert {"Ann", "2024-01-01", "2024-03-01"} <= set(texts(fb.rate(RESULTS).plot("ann")))
    chart = fb.rate(RESULTS, columns={"date": None}).plot(["Ann", "Cy"])
    assert {"Cy", "Match 1", "Match 2"} <= set(texts(chart))
    chart.save(tmp_path / "chart.svg")
    assert (tmp_path / "chart.svg").read_text(encoding="utf-8") == chart.svg
    with pytest.raises(fb.InputError, match="saved as SVG"):
        chart.save(tmp_path / "chart.png")


def test_an_evaluation_shows_its_scores_and_calibration():
    evaluation = fb.evaluate(RESULTS, fb.Elo(k=0), scored=1)
    assert rows(evaluation)[1][:2] == ["Elo", "0.6931"]
    assert "Elo" in texts(evaluation.plot())


def test_what_cannot_be_drawn_is_named():
    with pytest.raises(fb.InputError, match='no player "Zed"'):
        fb.rate(RESULTS).plot("Zed")
    with pytest.raises(fb.InputError, match="two or more matches"):
        fb.rate(RESULTS).plot("Cy")
    with pytest.raises(fb.InputError, match="top must be"):
        fb.rate(RESULTS).plot(top=0)
    nobody = fb.rate([], fb.Elo())
    assert len(rows(nobody)) == 1
    with pytest.raises(fb.InputError, match="1 to 500 players, not 0"):
        nobody.plot()
