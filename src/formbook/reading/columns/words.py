"""A header as plain English words, from the commoner languages of Europe."""

import re
import unicodedata
from functools import lru_cache


def table(**phrases: str) -> dict[str, str]:
    """From each phrase, in lists with commas, to the keyword that it is listed under."""
    return {
        phrase: key.replace("_", "-")
        for key, text in phrases.items()
        for phrase in text.split(", ")
    }


# Without accents. A hyphen in the English stands between two words.
_ENGLISH = table(
    date="datum, fecha, dato",
    day="tag, jour, dia, giorno, dag",
    player="spieler, spielerin, joueur, joueuse, jugador, jugadora, giocatore, giocatrice, "
    "speler, speelster, teilnehmer, participante, partecipante, deelnemer, fahrer, pilote, "
    "piloto, pilota, coureur, jogador, spelare, spiller, gracz, zawodnik, plyr, pl",
    players="joueurs, jugadores, giocatori, spelers, participants, participantes, partecipanti, "
    "deelnemers, mitspieler, members",
    name="nom, nombre, nome, naam, namn, navn, names",
    team="mannschaft, equipe, equipo, squadra, ploeg, pair, paar, paire, pareja, coppia, koppel, "
    "doppel, teams, sides",
    partner="partenaire, companero, compagno, teammate",
    opponent="gegner, adversaire, oponente, rival, contrincante, avversario, tegenstander, opp, "
    "opponents, versus",
    winner="sieger, siegerin, gewinner, gewinnerin, gagnant, gagnante, gagnants, vainqueur, "
    "vainqueurs, ganador, ganadora, ganadores, vencedor, vincitore, vincitrice, vincitori, "
    "vincente, winnaar, winnaars, vinnare, vinder, vinner, zwyciezca, winners, winning, victor, "
    "champion",
    loser="verlierer, verliererin, perdant, perdante, perdants, vaincu, perdedor, perdedora, "
    "perdedores, perdente, perdenti, sconfitto, verliezer, verliezers, losers, losing, looser, "
    "loosers, forlorare, taber, taper, przegrany, defeated",
    home="heim, domicile, dom, recevant, local, locale, locaux, casa, thuis, mandante, hemma, "
    "hemmalag, hjemme, hjemmehold, hjemmelag, gospodarz, gospodarze, host",
    away="gast, gaste, auswarts, exterieur, ext, visiteur, visiteurs, visitante, ospite, ospiti, "
    "trasferta, fuori, uit, bezoekers, fora, borta, bortalag, borte, bortelag, ude, udehold, "
    "gosc, goscie, visitor, visitors, visiting, guest, road",
    white="weiss, blanc, blancs, blanco, blancas, bianco, wit",
    black="schwarz, noir, noirs, negro, negras, nero, zwart",
    red="rot, rouge, rojo, rosso, rood",
    blue="blau, bleu, azul, blu, blauw",
    challenger="herausforderer, forderer, retador, sfidante, uitdager",
    challenged="geforderter, herausgeforderter, defie, retado, sfidato, uitgedaagde, challengee",
    result="ergebnis, resultat, resultado, risultato, esito, uitslag, resultaat, wynik, results, "
    "res",
    score="endstand, spielstand, marcador, puntuacion, punteggio, eindstand, stand, placar, scores",
    points="punkte, pkt, puntos, punti, punten, pontos, poang, punkty, pts",
    goals="tore, buts, goles, gol, gols, golos, reti, doelpunten",
    sets="satze, manches",
    set="satz, manche",
    games="spiele, jeux, juegos, giochi",
    game="spiel, partie, partido, partida, partita, wedstrijd, partij, spel, jeu, juego, gioco",
    round="runde, ronde, ronda, turno",
    race="rennen, carrera, gara",
    table="tisch, mesa, tavolo, tafel",
    number="nr, no, nummer, numero, num",
    position="platz, platzierung, rang, classement, posicion, puesto, lugar, posizione, posto, "
    "plaats, positie, pos, rank",
    length="lange, laenge, longueur, longitud, lunghezza, lengte",
    club="verein, circolo, vereniging",
    status="statut, estado, stato",
    draw="unentschieden, remis, nul, empate, pareggio, gelijkspel, remise",
    notes="note, comment, comments, remark, remarks, bemerkung, anmerkung, kommentar, remarque, "
    "commentaire, notas, observaciones, opmerking, opmerkingen",
    defence="defense, abwehr, hinten, defensa, difesa, verdediging, achter, back, goalie, keeper, "
    "def",
    attack="offense, offence, attacker, striker, forward, front, sturm, angriff, vorne, attaque, "
    "ataque, attacco, aanval, voor, off, att",
    first="erster, premier, primero, primo, eerste, gold",
    second="zweiter, deuxieme, segundo, secondo, tweede, silver",
    third="dritter, troisieme, tercero, terzo, derde, bronze",
    fourth="vierter, quatrieme, cuarto, quarto, vierde",
    tournament="turnier, tournoi, torneo, toernooi, tourney",
    season="saison, temporada, stagione, seizoen",
    last="letzter, dernier, ultimo, laatste",
    # As football's results are published.
    home_goals="fthg, hg",
    away_goals="ftag, ag",
    goals_our="gf",
    goals_against="ga",
)
_FILLERS = {"of", "the", "de", "du", "des", "del", "della", "di", "der", "van", "la", "l"}
_FILLERS |= {"final", "finale", "ft", "full", "total", "in", "end", "str", "int"}
# What may be run together, as in "hometeam", "scorea" and "Heimmannschaft".
_PARTS = {word for pair in _ENGLISH.items() for word in pair if len(word) > 2 and "-" not in word}
_PARTS |= {"a", "b", "id", "one", "two", "side", "runs", "wins", "match", "place", "end"}
_PARTS |= {"username"}
_COMPOUND = re.compile("({0})({0})({0})?".format("|".join(sorted(_PARTS, key=len, reverse=True))))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_ASIDE = re.compile(r"['’]s\b|\bà\b|(?i:full[ _-]?time|/neutral)")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# In brackets, these say whose column it is. Anything else there is a remark.
_SAID_IN_BRACKETS = {"a", "b", "home", "away", "white", "black", "red", "blue", "winner", "loser"}
_LONGEST_HEADER = 100


def squashed(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return "".join(_as_written(header))


def _as_written(header: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", header))]


@lru_cache(maxsize=4096)
def words_of(header: str) -> tuple[str, ...]:
    """In lower case, translated, and without the words that say nothing."""
    if len(header) > _LONGEST_HEADER:
        return ()
    bare = _BRACKETS.sub(" ", header)
    words = _translated(bare if bare.strip() else header)
    if len(words) == 1 and bare.strip():
        for aside in map(_translated, _BRACKETS.findall(header)):
            if set(aside) <= _SAID_IN_BRACKETS and words[0] not in _SAID_IN_BRACKETS:
                words += aside
    return tuple(words)


def _translated(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", _ASIDE.sub("", unicodedata.normalize("NFC", text)))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [
        english
        for word in _as_written(plain.replace("ß", "ss"))
        for part in _unjoined(word)
        for english in _ENGLISH.get(part, part).split("-")
        if english not in _FILLERS
    ]


def _unjoined(word: str) -> list[str]:
    found = None if word in _PARTS or word in _ENGLISH else _COMPOUND.fullmatch(word)
    return [part for part in found.groups() if part] if found else [word]
