"""Clubs whose tables were made by other programs: the peers, and formulas written out here."""

import math
import random
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

import openskill.models
import trueskill
from glicko2.math import update_rating

import formbook as fb


@dataclass
class Club:
    results: list
    # Unrounded, by name.
    ratings: dict
    # The settings that mean the same in Formbook.
    system: fb.System
    decimals: int = 0

    def table(self):
        return {name: round(rating, self.decimals) for name, rating in self.ratings.items()}


def played(draw, lengths=(), draws=0.0, size=None):
    players, count = size or (draw.randint(10, 40), draw.randint(150, 600))
    strengths = {f"Player {number}": draw.gauss(0, 0.8) for number in range(players)}
    keenness = [draw.lognormvariate(0, 0.8) for _ in strengths]
    day, results = date(2024, 1, 1), []
    while len(results) < count:
        a, b = draw.choices(list(strengths), keenness, k=2)
        if a == b:
            continue
        day += timedelta(draw.choice((0, 0, 0, 0, 0, 1, 7)))
        won = draw.random() < 1 / (1 + math.exp(strengths[b] - strengths[a]))
        result = 0.5 if draw.random() < draws else float(won)
        length = {"length": draw.choice(lengths)} if lengths else {}
        results.append({"date": day, "a": a, "b": b, "result": result, **length})
    return results


def elo_ratings(results, start, k, first_k=None, first_games=0, white=0, each_change=float):
    ratings, games = defaultdict(lambda: start), defaultdict(int)
    for row in results:
        a, b = row["a"], row["b"]
        surprise = row["result"] - 1 / (1 + 10 ** ((ratings[b] - ratings[a] - white) / 400))
        for player, own in ((a, surprise), (b, -surprise)):
            ratings[player] += each_change((first_k if games[player] < first_games else k) * own)
            games[player] += 1
    return dict(ratings)


def _start(draw):
    return draw.choice((0, 400, 1000, 1200, 1350, 1400, 1500, 1600, 1800, 2000))


def elo(draw, size=None):
    start, k = _start(draw), draw.choice((10, 12.5, 15, 16, 20, 24, 25, 27, 30, 32, 40, 50, 64))
    results = played(draw, draws=draw.choice((0, 0.15)), size=size)
    system = fb.Elo(start=start, k=k)
    return Club(results, elo_ratings(results, start, k), system, draw.choice((0, 0, 1, 2, 9)))


def elo_with_a_first_k(draw, size=None):
    start, k = _start(draw), draw.choice((10, 16, 20, 24, 32))
    first_k, games = draw.choice((40, 48, 50, 60, 64)), draw.choice((5, 8, 10, 12, 15, 20, 25, 30))
    results = played(draw, draws=0.1, size=size)
    system = fb.Elo(start=start, k=k, boost=first_k / k, settled=games)
    ratings = elo_ratings(results, start, k, first_k, games)
    return Club(results, ratings, system, draw.choice((0, 1)))


def elo_with_an_edge(draw, size=None):
    start, k, white = _start(draw), draw.choice((16, 20, 32)), draw.choice((25, 35, 50, 100))
    results = [row | {"neutral": False} for row in played(draw, size=size)]
    system = fb.Elo(start=start, k=k, advantage=white)
    return Club(results, elo_ratings(results, start, k, white=white), system, draw.choice((0, 1)))


def fibs(draw, size=None):
    start, boost = _start(draw), draw.choice((1, 2, 3, 4, 5, 5))
    settled, counts = draw.choice((100, 200, 250, 400, 400, 500)), draw.random() < 0.4
    results = played(draw, draw.choice([(5,), (3, 5, 7, 11)]), size=size)
    ratings, experience = defaultdict(lambda: start), defaultdict(int)
    for row in results:
        a, b, root = row["a"], row["b"], math.sqrt(row["length"])
        surprise = row["result"] - 1 / (1 + 10 ** ((ratings[b] - ratings[a]) * root / 2000))
        for player, own in ((a, surprise), (b, -surprise)):
            seen = experience[player] + counts * row["length"]
            ratings[player] += 4 * root * own * max(1, boost - (boost - 1) * seen / settled)
            experience[player] += row["length"]
    ramp = {"settled": settled, "count_current": counts} if boost > 1 else {}
    system = fb.Fibs(start=start, boost=boost, **ramp)
    return Club(results, dict(ratings), system, draw.choice((0, 2)))


def glicko(draw, size=None):
    """Each match is rated at once, and idle time is counted in months of 30 days."""
    start, widest = _start(draw), draw.choice((150, 200, 250, 300, 350))
    growth, results, q = (
        draw.choice((0, 15, 20, 34.6, 50)),
        played(draw, size=size),
        math.log(10) / 400,
    )
    states = {}
    for row in results:
        now = {}
        for player in (row["a"], row["b"]):
            rating, variance, day = states.get(player, (start, widest**2, row["date"]))
            grown = variance + growth**2 * (row["date"] - day).days / 30
            now[player] = rating, min(grown, widest**2)
        for own, other, score in (("a", "b", row["result"]), ("b", "a", 1 - row["result"])):
            (rating, variance), (rival, doubt) = now[row[own]], now[row[other]]
            g = 1 / math.sqrt(1 + 3 * q * q * doubt / math.pi**2)
            expected = 1 / (1 + 10 ** (-g * (rating - rival) / 400))
            variance = 1 / (1 / variance + q * q * g * g * expected * (1 - expected))
            states[row[own]] = rating + q * variance * g * (score - expected), variance, row["date"]
    system = fb.Glicko(start=start, deviation=widest, growth=growth)
    return Club(results, {name: state[0] for name, state in states.items()}, system)


def glicko2(draw, size=None):
    """As in the paper: by periods, in which an idle player's deviation grows."""
    start, widest, scale = _start(draw), draw.choice((200, 300, 350, 350)), 173.7178
    volatility, days = draw.choice((0.06, 0.06, 0.09)), draw.choice((1, 7, 30))
    results, periods, states = played(draw, size=size), defaultdict(list), {}
    for row in results:
        periods[(row["date"] - results[0]["date"]).days // days].append(row)
    for period in range(max(periods) + 1):
        games = defaultdict(list)
        for row in periods[period]:
            for own, other, score in (("a", "b", row["result"]), ("b", "a", 1 - row["result"])):
                rival = states.setdefault(row[other], (0, widest / scale, volatility))
                games[row[own]].append((*rival[:2], score))
        for name, (mu, phi, sigma) in states.items():
            if name in games:
                new = update_rating(mu, phi, sigma, games[name], tau=0.5)
                states[name] = new.mu, new.phi, new.sigma
            else:
                states[name] = mu, max(phi, min(math.hypot(phi, sigma), widest / scale)), sigma
    system = fb.Glicko2(start=start, deviation=widest, volatility=volatility, period=days)
    return Club(results, {name: start + scale * each[0] for name, each in states.items()}, system)


def _by_peer(results, newcomer, rate, caution):
    states = defaultdict(newcomer)
    for row in results:
        sides = [[states[row["a"]]], [states[row["b"]]]]
        [states[row["a"]]], [states[row["b"]]] = rate(
            sides, ranks=[1 - row["result"], row["result"]]
        )
    return {name: each.mu - caution * each.sigma for name, each in states.items()}


def true_skill(draw, size=None):
    start, draws = draw.choice((25, 25, 1000, 1500)), draw.choice((0, 0.05, 0.1))
    beta = start / draw.choice((6, 6, 5))
    own = {"beta": beta, "tau": start / 300, "draw_probability": draws}
    peer = trueskill.TrueSkill(start, start / 3, **own)
    results = played(draw, draws=draws, size=size)
    ratings = _by_peer(results, peer.create_rating, peer.rate, draw.choice((0, 3)))
    system = fb.TrueSkill(start=start, deviation=start / 3, **own)
    return Club(results, ratings, system, 2 if start == 25 else 0)


def weng_lin(draw, size=None):
    start, deviation = draw.choice(((25, 25 / 3), (25, 5), (1200, 400)))
    own = {"beta": start / 6, "tau": start / 300}
    peer = openskill.models.PlackettLuce(mu=start, sigma=deviation, **own)
    results = played(draw, size=size)
    ratings = _by_peer(results, peer.rating, peer.rate, draw.choice((0, 3)))
    system = fb.WengLin(start=start, deviation=deviation, **own)
    return Club(results, ratings, system, 2 if start == 25 else 0)


KINDS = (elo, elo_with_a_first_k, elo_with_an_edge, fibs, glicko, glicko2, true_skill, weng_lin)


def club_of(kind, seed, size=None):
    return kind(random.Random(f"{kind.__name__} {seed}"), size)


if __name__ == "__main__":
    for kind in [each for each in KINDS if each.__name__ in sys.argv[1:]] or KINDS:
        exact, seconds = 0, []
        for club in (club_of(kind, seed) for seed in range(3000, 3020)):
            began = time.process_time()
            exact += fb.reproduce(club.results, club.table()).fit == "exact"
            seconds.append(time.process_time() - began)
        print(f"{kind.__name__}: {exact} of 20 exact, in at most {max(seconds):.1f} s", flush=True)
