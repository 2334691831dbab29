import contextlib
import io

from hypothesis import given, settings
from hypothesis import strategies as st

import formbook as fb
from formbook.reading.typed import typed_sheet
from formbook.sentences import Kind
from formbook.sentences.words import VOCABULARY, Tag
from tests.sentences.support import NAMES, verdicts

FIGURES = "7 3 0 7-3 3-7 ½-½ 5:21 x2 1st 2nd 7pt 3/4 2026-02-21 Mar 5th Monday today 99999 ٣ İ ſun"
WORDS = st.one_of(
    st.sampled_from([*NAMES, "Ann", "Bob", "Zoe", "I", "beat", "v", "and", "at North"]),
    st.sampled_from([*FIGURES.split(), *',.:\n\n"', "Re:", "Club:"]),
    st.sampled_from(sorted(VOCABULARY)),
    st.text(max_size=3),
)
TEXTS = st.lists(WORDS, max_size=14).map(" ".join)
SWITCHES = ("has_lengths", "has_draws", "has_teams", "has_fields", "new_players", "written_today")
SETTINGS = st.fixed_dictionaries(
    {"sender": st.sampled_from([0, None]), "clubs": st.just(["North"])}
    | dict.fromkeys(SWITCHES, st.booleans())
)

FORMS = [
    *("{w} beat {l}", "{w} d. {l} 7-3", "{l} lost to {w} 3-7", "{l} was beaten by {w}"),
    *("{l} v {w} 3-7", "{w} 7 {l} 3", "{l} 3-7 {w}", "{w} won against {l}", "{l} v {w}, {w} won"),
    *("{l} played {w} and lost", "Winner: {w}, loser: {l}", "2026-02-21, {w}, {l}, 7"),
]
PAIRS = st.lists(st.integers(0, len(NAMES) - 1), min_size=2, max_size=2, unique=True)
# Names, verbs and figures would make another result, and not noise.
NOISY = {Tag.FILLER, Tag.HEDGE, Tag.OTHER, Tag.COMMA, Tag.GREETING, Tag.UNRATED}
NOISE = st.sampled_from(sorted(word for word, tag in VOCABULARY.items() if tag in NOISY))


@settings(max_examples=400)
@given(TEXTS, SETTINGS)
def test_any_text_gets_sound_verdicts(text, setting):
    for verdict in verdicts(text, **setting):
        assert bool(verdict.results) == (verdict.kind == Kind.UNDERSTOOD)
        assert bool(verdict.question) == (verdict.kind in (Kind.ASKED, Kind.FOR_OFFICER))
        for result in verdict.results:
            players = sum(result.sides, ())
            assert len(set(players)) == len(players) >= 2
            assert result.length >= 1


@given(TEXTS)
def test_a_file_raises_nothing_but_input_errors(text):
    data = f"Ann beat Bob\n{text}".encode(errors="replace")
    typed_sheet(data, "results.txt")
    with contextlib.suppress(fb.InputError):
        fb.read(io.BytesIO(data))


@settings(max_examples=200)
@given(st.sampled_from(FORMS), PAIRS, st.sampled_from([str, str.lower, str.upper]))
def test_every_form_gives_the_winner_in_any_letter_case(form, pair, case):
    winner, loser = pair
    (verdict,) = verdicts(case(form.format(w=NAMES[winner], l=NAMES[loser])))
    assert [result.sides for result in verdict.results] == [((winner,), (loser,))]


@settings(max_examples=400)
@given(st.sampled_from(FORMS), PAIRS, st.lists(st.tuples(st.integers(0, 8), NOISE), max_size=3))
def test_stray_words_never_swap_winner_and_loser(form, pair, noise):
    winner, loser = pair
    words = form.split()
    for place, word in noise:
        words.insert(place, word)
    for verdict in verdicts(" ".join(words).format(w=NAMES[winner], l=NAMES[loser])):
        assert ((loser,), (winner,)) not in [result.sides for result in verdict.results]
