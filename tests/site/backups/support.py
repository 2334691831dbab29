from formbook.site.clubs.models import Game, Opening, Player
from tests.site.support import forget_standings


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
