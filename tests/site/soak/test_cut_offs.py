"""The stated limits past which the site leaves something out, at their real figures."""

from pathlib import Path

import pytest

from formbook.site.ledger.models import Revision
from tests.limits.cap import capped, on_linux
from tests.site.backups.conftest import command, folder
from tests.site.soak.conftest import in_full

__all__ = ["command", "folder"]
pytestmark = on_linux


@pytest.fixture
def play(north, import_text):
    def play(count):
        rows = (f"2025-01-01,P{at % 7},Q{at % 11},5\n" for at in range(count))
        assert import_text("date,winner,loser,length\n" + "".join(rows)).code == 0

    return play


@pytest.mark.parametrize(("count", "said"), [(49, "49 faults."), (51, "50 faults or more.")])
def test_check_lists_50_faults(count, said, play, command):
    play(count)
    Revision.objects.update(length=0)
    with capped(seconds=10):
        done = command("site", "check")
    assert done.err.count("its length is 0") == min(count, 50)
    assert said in done.err


@in_full
@pytest.mark.parametrize(("count", "scored"), [(19_990, 5997), (20_000, 6000), (20_010, 6000)])
def test_the_desk_forecasts_the_last_20000_matches(count, scored, play, officer):
    play(count)
    with capped(seconds=120):
        # It scores the last 30%.
        assert f"the last {scored:,} matches" in officer.get("/desk/clubs/north/forecasts").text


@in_full
@pytest.mark.parametrize("count", [10_000, 10_001])
def test_publish_keeps_10000_matches_and_200_pages_of_50(count, play, command):
    play(count)
    with capped(seconds=600):
        done = command("site", "publish", "public")
    assert len(list(Path("public/matches").iterdir())) == 10_000
    assert len(list(Path("public/results").iterdir())) == 200
    is_cut = count > 10_000
    assert Path("public/head-to-head").exists() != is_cut
    assert ("latest 10,000 matches" in done.err) == ("after 200 pages" in done.err) == is_cut
