"""The phrases of everyday mail that say nothing about a result.

Each pattern is for casefolded words, with single spaces and no punctuation.
"""

import re

from formbook.sentences.words import VOCABULARY, Tag

_HELLO = (
    r"hi|hello|hey|yo|dear|hiya|howdy|greetings|(good )?(morning|afternoon|evening)|hallo"
    r"|liebe[rs]?|bonjour|bonsoir|salut|hola|olá|ciao|hej|hei|hoi"
)
_THANKS = r"(many )?thanks|thank you|thx|ta|cheers|danke|merci|gracias"
_GOODBYE = (
    r"(with )?((very )?(best|kind|kindest|warm|warmest) )?(regards|wishes)|(all the )?(very )?best"
    rf"|(with )?({_THANKS})( (again|a lot|so much|very much|in advance|as ever|as always))*"
    r"|much appreciated|(yours )?(sincerely|faithfully|truly)|yours|warmly|(lots of |much )?love"
    r"|take care|stay (safe|well|warm)|(good)?bye( for now)?|good ?night|later|cya"
    r"|br|kr|bw|atb|rgds|tia|safe (travels|home)|onwards( and upwards)?"
    r"|x[xo]*|(viele|liebe|beste) grüsse|gruss|[lv]g|mfg|mit freundlichen grüssen|cordialement"
    r"|saludos|groet(en|jes)?|mvh|hilsen"
)
_EVERYONE = r"all|everyone|everybody|there|folks|team|guys|both|again|mate|chaps|friends|you"
_WHEN = (
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|week(end)?|month|time|day|night|evening|year"
    r"|tonight|today|tomorrow|soon|later|then|christmas|xmas|easter|holidays?|summer|break"
)
_GOOD = (
    r"good|great|nice|lovely|fun|close|tight|tough|exciting|enjoyable|brilliant|excellent|cracking"
    r"|wonderful|fantastic|super|epic|happy|merry|relaxing|safe"
)
_VERY = r"(very|really|so|such|a|an|another|what|quite|pretty|always) "
_OCCASION = rf"games?|match(es)?|one|session|turnout|club|trip|journey|{_WHEN}"
# What a pleasantry may go on with. After an article, any thing may be named: "the mince pies".
_MORE = (
    rf"( ({_EVERYONE}|{_WHEN}|{_GOOD}|{_OCCASION}|(the|an?|your|another)( [\w']+){{1,2}}"
    r"|is|are|was|went|had|have|having|got|going|doing|keeping|enjoyed|enjoying|feeling|finds"
    r"|well|ok|okay|fine|better|home|safely|back|things|everything|yours|family|this|next|new|last"
    r"|e?mail|help|hosting|organi[sz]ing|running|arranging|sorting|updating|adding|recording"
    r"|seeing|playing|work|out|up|and|at|in|on|of|for|with|to|too|as|always|ever|very|really"
    r"|us|rest|season|setting|\d{4}))*"
)
_PLEASANTRY = (
    rf"(i )?(hope|trust|hoping)( that)? (you|you're|you've|your|all|all's|things|the \w+"
    rf"|everyone|everyone's|everybody|everything|this( e?mail)? finds|to see){_MORE}"
    rf"|how are (you|things){_MORE}|how's it going"
    rf"|(i'll |will )?(see|catch|speak to|talk to) (you|ya|everyone){_MORE}|(speak|talk|chat) soon"
    rf"|(i'm |i )?look(ing)? forward to( it)?{_MORE}|(un)?till? next ({_WHEN})"
    rf"|(have an?|enjoy( the| your)?|wishing you|happy|merry|good luck|best of luck){_MORE}"
    rf"|({_GOODBYE}) (for|to){_MORE}|season's greetings|keep up the good work"
    rf"|((it|that|tonight) was )?({_VERY})*({_GOOD})( ({_GOOD}|{_OCCASION}|as always|as ever))*"
    rf"|({_GOOD}) to (see|meet|catch up with){_MORE}|(i )?(really )?enjoyed( it| that)?{_MORE}"
    r"|well (played|done|deserved)|gg|congrat(ulation)?s|(bad|hard) luck|better luck next time"
    r"|phew|ouch|wow|argh|woo+ ?hoo+|(ha)+|(what )?a (nail ?biter|thriller|battle)"
    r"|any (questions|problems)|just (ask|shout)|(follow|find) us on \w+"
    r"|(just )?(a|one) (quick|short) (one|note|message|e?mail|update|result)( (from me|for you))?"
    r"|(please )?(see|find)( (the|my|our|results?))* below|(the |my )?results? (are|is) below"
    r"|(please )?((can|could|would) you )?(please )?(add|record|enter|log)"
    r"( (the|this|these|it|my|our|following|results?|match(es)?|below|please|to|ladder|table))+"
    r"|(here's )?(another( one| result)?|one( more)?|a result) for (you|the \w+)( please)?"
    r"|((i've|i have|see|a|the|is|of|photo|picture|pic|score ?(sheet|card)|board) )*attached"
    r"( (a|the|is|of|photo|picture|pic|score ?(sheet|card)|board))*|please"
)
# "Sorry" and "if" usually bring a correction, but not in these.
_FORMALITY = (
    r"(sorry|apologies|(please )?(excuse|forgive|pardon))( (for|about|the|my|any|this is|it's))*"
    r" (delay|late|lateness|brevity|typos)( (and|or|any|in|sending|this|reply|report|e?mail|result"
    r"|brevity|typos))*"
    r"|(please )?(do )?let me know if (you need|you have|there are|there's|there is)"
    r" (anything( else| more)?|any (questions|problems|issues)|more (details|info))"
)
_COURTESY = rf"{_GOODBYE}|{_PLEASANTRY}|{_EVERYONE}"

GREETING = re.compile(rf"({_HELLO})( ({_EVERYONE}))*\b")
SIGN_OFF = re.compile(rf"({_GOODBYE})( ({_EVERYONE}))*")
THANKS = re.compile(rf"({_THANKS})\b")
FORMALITY = re.compile(rf"\b({_FORMALITY})\b", re.IGNORECASE)
COURTESY = re.compile(rf"(and )?({_COURTESY}|for{_MORE})( (and )?({_GOODBYE}|{_EVERYONE}))?")
# What a phone or a mail program adds, with a few words for its name.
FOOTER = re.compile(
    r"(sent (from|with|via|using)|get outlook|envoyé (de|depuis|à partir)|enviado (desde|do)"
    r"|von meinem|gesendet (von|mit)|inviato da|verzonden (vanaf|met)|verstuurd vanaf"
    r"|skickat från|sendt fra|virus free|scanned (for|by))( [\w']+){0,8}"
)
CONTACT_DETAIL = re.compile(r"(office|room|address|phone|mobile|tel|web|e ?mail|skype)( \w+){0,3}")
# The words of an employer's or a virus scanner's small print.
SMALL_PRINT = re.compile(
    r"\b(this (e ?mail|message|communication)|confidential\w*|privileged|intended|recipients?"
    r"|addressee|sender|notify|attachments|(anti)?virus\w*|liability|disclos\w+|prohibited|unlawful"
    r"|unauthori[sz]ed|registered|company|charity|england|regulated|environment|printing|consider"
    r"|views|opinions|privacy|policy|disclaimer|notice|received|in error|copying|distribution"
    r"|authori[sz]ed|partnership|working (days|hours))\b"
)

_DOUBTING = (Tag.CORRECTION, Tag.SECOND_THOUGHT, Tag.UNRATED)
# Where any name may stand, as in a subject or a job's title, these words may not.
DOUBT = re.compile(
    r"\b(sorry|apolog\w+|whoops|instead|scra(tch|p)|revers\w+|swap\w*|switch\w*|flip\w*|versa"
    r"|opposite|backwards|cancel\w+|retract\w*|withdraw\w*|error|predict\w*|forecast|hypothetical"
    r"|test(ing)?|warm up|provisional|unconfirmed|pending|hold|no|nope|not|\w+n't|but|if|unless"
    r"|real|fake|fantasy|pretend|abandon\w*|bin|forget|never ?mind"
    r"|until(?! next)|only|he|she|him|they|"
    + "|".join(re.escape(phrase) for phrase, tag in VOCABULARY.items() if tag in _DOUBTING)
    + r")\b"
)
# Small print uses many of those, and speaks of neither the match nor the writer.
ABOUT_THE_MATCH = re.compile(
    r"\b(i|me|my(?! working)|results?|match|game|scores?|rat(ed?|ings?)|disregard|another)\b"
)
# They cross a result out, turn it round or make a joke of it.
DOUBTING_SIGN = re.compile("[❌❎✖✗✘🚫⛔🔄🔁🔃↔⇄🤥🙃😜🤞]")
