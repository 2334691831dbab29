"""The words of a result, by the part that they play."""

import re
from enum import StrEnum


class Tag(StrEnum):
    """Each is one letter, so that a sentence's tags can be matched by a regular expression."""

    KNOWN = "N"  # a name from the roster
    WORD = "n"  # any word that is not listed here: perhaps a new name
    ME = "i"
    WE = "w"
    HE = "h"
    BEAT = "B"
    BEATEN = "E"  # the same verb after "was" or "got"
    WON = "W"
    LOST = "L"
    DREW = "D"
    PLAYED = "P"
    WINNER = "R"
    LOSER = "r"
    MENTION = "m"  # speaks of a result, in a way that is never enough to record it
    VERSUS = "v"
    WITH = "u"
    TO = "t"
    BY = "b"
    FOR = "f"
    AND = "a"
    COMMA = "c"
    DASH = "d"
    SCORE = "S"
    NUMBER = "F"
    PLACE = "p"
    LENGTH = "l"
    REPEAT = "x"
    DATE = "T"
    CLUB = "C"
    UNRATED = "U"
    PHONE = "k"
    GREETING = "g"
    FILLER = "o"  # can be left out without changing what happened
    HEDGE = "z"  # makes what follows a hope, a question or a denial
    QUERY = "q"
    CORRECTION = "X"
    SECOND_THOUGHT = "j"  # puts the results beside it in doubt
    OTHER = "y"  # can't be a name, and can't be left out


_PHRASES = {
    Tag.ME: "i, me, myself, i've, i have",
    Tag.WE: "we, us, we've",
    Tag.HE: "he, she, him, her, they, them",
    Tag.BEAT: """beat, beats, beaten, bt, bts, d, def, defeat, defeats, defeated, >, thrashed,
        thrashes, crushed, crushes, hammered, trounced, trounces, destroyed, destroys, smashed,
        demolished, whitewashed, bested, edged, edges, edged out, pipped, overcame, downed,
        knocked out, saw off, outplayed, thumped, walloped, managed to beat, got the better of""",
    Tag.WON: "won, wins, win, victory, prevailed, triumphed, victorious, managed to win",
    Tag.LOST: "lost, loses, lose, loss, looses, lost out, fell, falls, went down",
    Tag.DREW: "drew, draws, draw, drawn, tie, ties, tied",
    Tag.PLAYED: "played, played against",
    Tag.WINNER: "winner, winners, won by",
    Tag.LOSER: "loser, losers",
    Tag.MENTION: """beating, winning, losing, defeating, resigned, resigns, conceded, concedes,
        forfeited, forfeits, retired, gammoned, checkmated, stalemate, runner up, split, <""",
    Tag.VERSUS: "v, vs, versus, against, over",
    Tag.WITH: "with",
    Tag.TO: "to",
    Tag.BY: "by",
    Tag.FOR: "for, between",
    Tag.AND: "and, &, +, /",
    Tag.COMMA: ":, ;, |, (, but, then, while, whilst",
    Tag.DASH: "-",
    Tag.LENGTH: "dmp",
    Tag.REPEAT: "twice, thrice",
    Tag.UNRATED: """w / o, w o, wo, walkover, walk over, by walkover, forfeit, by forfeit, ff,
        by default, unrated, not rated, non rated, not for rating, unranked, friendly, friendlies,
        casual""",
    Tag.GREETING: """hi, hello, hey, dear, hiya, cheers, thanks, thank you, many thanks, thx, ta,
        regards, best regards, kind regards, best wishes, all the best, good morning, good evening,
        hi there""",
    Tag.FILLER: """a, an, the, in, of, it, was, were, is, are, has, have, had, got, been, just,
        finally, again, also, too, as well, later, earlier, afterwards, eventually, in the end,
        at last, easily, narrowly, comfortably, convincingly, sadly, unfortunately, luckily, badly,
        alas, match, matches, game, games, those, rematch, result, results, score, scores, final,
        semi final, quarter final, ladder, league, tournament, rated, our, my, this, that, here,
        here's, these, another, her match, his match, her game, his game, their match, one more,
        great, good, nice, close, tough, tight, fun, lovely, exciting, very, really, what a, night,
        evening, afternoon, morning, all, folks, ok, okay, well, so, oh, fyi, btw, ps, p s, lol,
        yay, gg, well played, at the club, club night, from, update, please record, please add,
        please log, please enter, please note, pls add, reporting, to report, for the record,
        to let you know, letting you know, could you add, can you add, could you record,
        can you record, please could you add, please can you add, happy to report,
        pleased to report, by resignation, on time, by checkmate, subject, ), [, ], *, !, ', ", #,
        _, @""",
    Tag.HEDGE: """not, never, didn't, didnt, doesn't, don't, dont, hasn't, haven't, can't, cant,
        cannot, couldn't, won't, wont, wouldn't, wasn't, did, does, do, can, could, will, i'll,
        we'll, he'll, she'll, shall, would, i'd, should, may, might, must, if, unless, when,
        whether, who, whoever, hope, hopes, hoping, hopefully, wish, i bet, want, wants, going to,
        gonna, about to, used to, almost, nearly, failed to, yet to, try, trying, tried, need,
        needs, plan, plans, expect, expects, predict, prediction, predictions, fixtures, pairings,
        upcoming, standings, tomorrow, next, usually, always, often, sometimes, ever, let's,
        suppose, imagine, example, e g, see you""",
    Tag.QUERY: "?",
    Tag.CORRECTION: """correct, correction, corrections, corrected, fix, amend, change, delete,
        remove, undo, cancel, void, ignore, disregard, dispute, wrong, wrongly, incorrect, mistake,
        typo, oops, meant, i meant, i mean, should be, should read, should have been,
        other way round, other way around, duplicate, scratch that""",
    Tag.SECOND_THOUGHT: """kidding, joking, joke, jk, dream, dreams, dreamt, dreamed, not really,
        as if, wait, actually, practice, not count, doesn't count, don't count, shouldn't count,
        won't count, don't record, not record, don't rate, not rate, already reported,
        already entered, already recorded, already sent, disagrees, unfinished, adjourned,
        to be continued, finish it""",
    Tag.OTHER: """you, your, nobody, no one, noone, somebody, someone, anybody, anyone, everybody,
        everyone, nothing, neither, nor, or, no, both, each, each other, at, on, maybe, perhaps,
        probably, think, apparently, said, says, i'm, am, be, because, after, before, sorry, please,
        times, points, sets, plays, play, playing, leads, so far, via""",
}
VOCABULARY = {
    " ".join(phrase.split()): tag
    for tag, phrases in _PHRASES.items()
    for phrase in phrases.split(",")
} | {",": Tag.COMMA}
# For a first word, the most words in any phrase that begins with it.
REACH = {words[0]: len(words) for words in sorted(map(str.split, VOCABULARY), key=len)}

# With a capital, these may be part of a name that the roster doesn't have.
ALSO_NAMES = frozenset(
    re.findall(r"\w+", "will hope may drew won beat fell a an d v i so do ta can wo sun")
)

_SIDE = "(?: MEMBER (?: (?: COMMA MEMBER )* (?: AND MEMBER )+ )? )"
_MEMBER = "(?: [KNOWN WORD]+ | ME | WE )"


def shape(template: str) -> re.Pattern[str]:
    """A pattern over tags, written with their names. <a> is a side, captured as "a"."""
    template = re.sub(r"(?<!P)<(\w+)>", r"(?P<\1> SIDE )", template)
    template = template.replace("SIDE", _SIDE).replace("MEMBER", _MEMBER)
    return re.compile(re.sub(r"[A-Z]{2,}", lambda name: Tag[name[0]], template).replace(" ", ""))
