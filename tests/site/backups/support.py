from pathlib import Path

from formbook.site.clubs.models import Game, Opening, Player
from tests.site.support import forget_standings

FILE = "date,winner,loser,length\n2025-01-10,Ann,Bob,5\n2025-01-10,Zoë,=Ann,7\n"
# Made at the first migrations, from "2025-01-10,Ann,Bob,5" and "2025-01-17,Zoë,Ann,7". Never
# make it again, since it stands for the backups that users keep.
FIRST_RELEASE = Path(__file__).with_name("first-migrations.backup")


def files_in(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file()
    }


def open_at(club, player, rating, deviation=80.0, volatility=None):
    """Gives a player, by id, an opening rating in the first game."""
    game = Game.objects.earliest("pk")
    figures = {
        "rating": rating,
        "deviation": deviation,
        "experience": 650,
        "volatility": volatility,
    }
    Opening.objects.create(game=game, club=club, player=Player.objects.get(pk=player), **figures)
    forget_standings()


def succeed(installation, *arguments):
    done = installation.run("site", *arguments)
    assert done.code == 0, done.err
    return done
