"""Results as people type them: "I beat Bob 7-3", in a mail, a paste box or a text file.

    roster = Roster([(1, "Ann Lee", ["Annie"]), (2, "Bob Ray", [])])
    setting = Setting(today=date.today(), sender=1, usual_length=5, lengths={5, 7})
    for verdict in read_typed("Great night! I beat Bob 7-3.", roster, setting):
        ...

Build a `Roster` once and keep it until players change. `read_typed` gives a `Verdict` for each
sentence, in order, and never raises. A verdict's `kind` is one of:

    Kind.UNDERSTOOD    `results` holds one `Result` or more
    Kind.ASKED         nothing of it counts: `question` says what is missing, `choices` what may fit
    Kind.FOR_OFFICER   a correction or the like
    Kind.NOT_A_RESULT  a greeting, a heading, a question, a hope, a line quoted with ">"

`Verdict.club` is the club that the text names, if any. First names depend on the club, so a caller
that finds another club there should read the text again with that club's setting.

A mail's subject can be given as the first line. One that begins "Re:" or "Fwd:" repeats an earlier
message, so a result in it is asked about. `formbook.reading.typed` reads a whole text file.
"""

from formbook.sentences.message import read_typed
from formbook.sentences.model import MOST_REPEATS, Kind, Player, Result, Setting, Verdict
from formbook.sentences.roster import Roster
from formbook.sentences.splitting import LONGEST_LINE

__all__ = [
    "LONGEST_LINE",
    "MOST_REPEATS",
    "Kind",
    "Player",
    "Result",
    "Roster",
    "Setting",
    "Verdict",
    "read_typed",
]
