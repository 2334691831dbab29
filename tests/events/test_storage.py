from pathlib import Path

import pytest

import formbook as fb
from tests.events.playing import field, play_out, play_round


@pytest.mark.parametrize(
    "event",
    [
        fb.Knockout(field(6), consolation=True).swap(3, 4),
        fb.Swiss(field(5)).withdraw(2),
        fb.OpenPlay(field(9), doubles=True, rounds=2),
    ],
    ids=["knockout", "swiss", "doubles"],
)
def test_a_saved_event_goes_on_as_it_would_have(event, tmp_path):
    event = play_round(event)
    fb.save_event(event, tmp_path / "event.json")
    assert play_out(fb.load_event(tmp_path / "event.json")).drawn == play_out(event).drawn


def test_the_first_form_of_the_file_opens():
    event = fb.load_event(Path(__file__).parent / "stored" / "1.json")
    assert [(each.a, each.b, each.length) for each in event.pairings] == [("Ann", "Cy", 7)]
    assert event.results.rows() == [("Bob", "Cy", 0, 3, 5, 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("winner,loser", "is not a saved event"),
        ('{"formbook_event": 2}', "In formbook_event"),
        (
            '{"formbook_event": 1, "format": "swiss", "options": {}, "entrants": [], "drawn": []}',
            "damaged",
        ),
    ],
)
def test_another_file_is_refused(text, message, tmp_path):
    (tmp_path / "event.json").write_text(text)
    with pytest.raises(fb.InputError, match=message):
        fb.load_event(tmp_path / "event.json")


def test_an_event_s_results_are_rated_as_they_were_played():
    event = fb.RoundRobin(["Ann", "Bob", "Cy"], length=7).record("Cy", "Ann", score=(7, 2))
    ratings = fb.rate(event.record("Bob", "Ann").walkover("Bob", "Cy").results)
    assert ratings.table.select("player", "experience").rows()[-1] == ("Ann", 14)
    doubles = play_round(fb.OpenPlay(["Ann", "Bob", "Cy", "Di"], doubles=True))
    assert set(fb.rate(doubles.results).table["player"][:2]) == {"Ann", "Di"}
