"""Mail in each language."""

import re

import pytest
from django.conf import settings

from formbook.site.clubs.models import Club, Game, Player
from formbook.site.intake.players import PlayerIndex
from formbook.site.mail.parsing import ResultParser
from formbook.site.mail.receiving import receive
from formbook.site.mailbox.models import InboundEmail, OutboundEmail
from tests.site.languages import letters
from tests.site.mail.emails import ANN, BOB, raw_email
from tests.site.support import id_of, play

pytestmark = pytest.mark.usefixtures("clock", "club")


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_no_email_reads_as_a_result_when_it_comes_back(language, postbox, played, north):
    Club.objects.update(language=language)
    mails, before = list(letters.to_members(postbox)), played()
    kinds = set(OutboundEmail.objects.exclude(sent=None).values_list("kind", flat=True))
    assert kinds >= set(OutboundEmail.Kind) - {"reminder", "proof"}
    game = Game.objects.get()
    parser = ResultParser(PlayerIndex([game]), game, north, north.today(), id_of("Ann Lee"))
    for address, mail in mails:
        assert mail["Content-Language"] == language
        text = mail.get_content()
        receive(raw_email(text, address, subject=mail["Subject"]))
        # Nor does it if a program has lost its margin.
        assert parser.read(f"{mail['Subject']}\n{text.replace('│', '')}").results == [], text
    assert played() == before


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_a_receipt_teaches_a_line_that_works(language, postbox, played):
    Club.objects.update(language=language)
    receive(raw_email("I beat Cy"))
    (taught,) = re.findall(r"Ann \d Bob \d", postbox.collect()[ANN].get_content())
    receive(raw_email(taught))
    assert played("length")[-1] == ("Ann", "Bob", 7)


@pytest.mark.parametrize(
    ("winner", "loser", "line"),
    [
        ("Jürgen Groß", "Işıl Öztürk", "Jürgen 7 Işıl 3"),
        ("İsmail", "Irmak", "İsmail 7 Irmak 3"),
        ("Иван Петров", "Ольга", "Ольга 3 Иван Петров 7"),
        ("Νίκος", "Ελένη", "Νίκος 7 Ελένη 3"),
        ("محمد", "ليلى", "محمد 7 ليلى 3"),
        ("דוד", "שרה", "דוד 7 שרה 3"),
        ("प्रिया", "अर्जुन", "प्रिया 7 अर्जुन 3"),
        ("สมชาย", "น้ำผึ้ง", "สมชาย 7 น้ำผึ้ง 3"),
        ("민준", "서연", "민준 7 서연 3"),
        ("田中 太郎", "佐藤", "田中 7 佐藤 3"),
        ("田中", "佐藤", "田中\u3000７\u3000佐藤\u3000３"),
    ],
)
def test_names_with_their_scores_are_read_in_any_script(winner, loser, line, api, played, north):
    play(api, winner, loser, rated=False, date="2025-01-01")

    Player.objects.filter(name=winner).update(email="new@four.example", email_club=north)
    receive(raw_email(line, "new@four.example", subject="結果"))
    assert played("length") == [(winner.split()[0], loser.split()[0], 7)]


def test_each_club_writes_in_its_own_language(postbox, south):
    Club.objects.filter(name="North").update(language="de")
    Club.objects.create(name="East")
    receive(raw_email("I beat Bob 7-3"))
    mails = postbox.collect()
    assert mails[ANN]["Subject"] == "Eingetragen: 1 Ergebnis"
    for mail in (mails[ANN], mails[BOB]):
        assert "Sonntag, 15. Juni 2025" in mail.get_content()
        # Two newcomers at 7 points move by 4 × 5 × √7 × ½.
        assert "1500,0 → 1526,5 (+26,5)" in mail.get_content()
    assert InboundEmail.objects.get().state == "done"
