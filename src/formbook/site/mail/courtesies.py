"""Telling greetings and signatures from words that may change a result.

The list is of what is harmless. Anything else is shown to its sender, which costs them one tap.
"""

import re
from collections.abc import Iterator

from formbook.sentences import Kind, Verdict
from formbook.site.mail.parsing import ParsedText, ResultParser
from formbook.site.mail.quotes import POSTSCRIPT
from formbook.site.mail.venue import has_heading
from formbook.site.mailbox.models import InboundEmail

_HELLO = (
    r"hi|hello|hey|dear|hiya|greetings|(good )?(morning|afternoon|evening)|hallo|liebe[rs]?"
    r"|bonjour|bonsoir|salut|hola|olá|ciao|hej|hei|hoi"
)
_GOODBYE = (
    r"((with )?(very )?(best|kind|kindest|warm|warmest) )?(regards|wishes)|(all the )?(very )?best"
    r"|(many )?thanks( (again|all|a lot|so much|very much|in advance|and regards))?"
    r"|thank you( (all|so much|very much))?|thx|ta|cheers|(yours )?(sincerely|faithfully|truly)"
    r"|yours|warmly|love|take care|bye|br|kr|atb|rgds|x+|(viele|liebe|beste) grüße|gruß|[lv]g|mfg"
    r"|mit freundlichen grüßen|danke|cordialement|merci|saludos|gracias|groet(en|jes)?|mvh|hilsen"
)
_DAY = r"((mon|tues|wednes|thurs|fri|satur|sun)day|week(end)?|month|time|day|night|evening|year)"
_PLEASANTRY = (
    r"(i )?(hope|trust) (that )?(you( are|'re)( all)?|all('s| is)|everyone('s| is)"
    r"|this( e?mail)? finds you)( doing| keeping)? (well|ok|good)|how are you"
    rf"|(see|speak to|talk to) (you|ya)( all)?( (soon|later|then|there|tomorrow|on|next|{_DAY}))*"
    rf"|(have a|enjoy (the|your))( (good|great|nice|lovely))? ({_DAY}|one)"
    r"|(many )?(thanks|thank you)( again)? for( (a|an|the|your|all|another|great|good|lovely|fun"
    rf"|nice|last|games?|match(es)?|help|hosting|organi[sz]ing|running|everything|this|{_DAY}))+"
    r"|happy (new year|holidays|christmas|easter)|merry christmas"
    r"|(please )?(see|find)( (the|my|our|results?))* below|(the |my )?results? (are|is) below"
    r"|(please )?((can|could|would) you )?(please )?(add|record|enter|log)"
    r"( (the|this|these|it|my|our|following|results?|match(es)?|below|please))+"
    r"|(here's )?(another( one| result)?|one more|a result) for you"
    r"|(good|great|nice) (game|match)s?( \w+)?|(well played|gg)( \w+)?"
)
_GREETING = re.compile(rf"({_HELLO})(?P<name>( [\w']+){{0,3}})", re.IGNORECASE)
_SIGN_OFF = re.compile(rf"({_GOODBYE})(?P<name>( [\w']+){{0,3}})", re.IGNORECASE)
_COURTESY = re.compile(
    rf"(({_HELLO}) (\w+ )?)?({_PLEASANTRY})( all| everyone)?( ({_GOODBYE}))?", re.IGNORECASE
)
# What a phone or a virus scanner adds.
_FOOTER = re.compile(
    r"(sent (from|with|via|using)|get outlook|envoyé (de|depuis|à partir)|enviado (desde|do)"
    r"|von meinem|gesendet (von|mit)|inviato da|verzonden (vanaf|met)|verstuurd vanaf"
    r"|skickat från|sendt fra|virus free|scanned (for|by)"
    r"|this (e ?mail|message) (and any|is confidential|is intended|has been (checked|scanned)"
    r"|may contain|contains)|disclaimer|confidentiality notice)\b",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"\b(sorry|apolog\w+|meant|oops|whoops|actually|instead|wait|wrong|correction|kidding|joking"
    r"|scratch|friendly|unrated|revers\w+|swap\w*)\b|\bnot$|^(no|nope|not)\b"
    r"|\b((this|that|it) was|make (it|that)|(i|we) (played|only|think|forgot))\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_PRONOUNS = re.compile(" (she her|he him|they them)$")
_EVERYONE = {"all", "everyone", "everybody", "there", "folks", "team", "guys", "both", "again"}


def unknown_lines(email: InboundEmail, content: ParsedText, parser: ResultParser) -> list[str]:
    """Return the sentences that are neither results nor mere courtesy."""
    sentences = content.sentences
    if email.subject and email.lines.partition("\n")[0] == email.subject:
        # A subject is a title, and may be anything.
        sentences = [each for each in sentences if each.line > 1 or each.question]
    return [each.text for each in _unknown(sentences, _own_names(email, parser), parser)]


def _unknown(sentences: list[Verdict], own: set[str], parser: ResultParser) -> Iterator[Verdict]:
    is_past_a_result = in_signature = False
    for sentence in sentences:
        text = " ".join(_WORD.findall(sentence.text.removeprefix(POSTSCRIPT)))
        is_past_a_result |= sentence.kind != Kind.NOT_A_RESULT
        in_signature &= not sentence.text.startswith(POSTSCRIPT)
        if sentence.kind != Kind.NOT_A_RESULT:
            is_known, in_signature = not sentence.has_unknown_words, False
        elif _begins_signature(text, own):
            is_known, in_signature = True, True
        elif in_signature:
            # A signature may say anything but that the result was otherwise.
            is_known = not (_AFTERTHOUGHT.search(text) or _names_another(text, own, parser))
        else:
            is_chat = not (sentence.has_unknown_words or _names_another(text, own, parser))
            is_known = is_chat or sentence.is_heading or _is_courtesy(text, parser)
        # "Thanks" above the first result is no end to the message.
        in_signature &= is_past_a_result or not _SIGN_OFF.fullmatch(text)
        if not is_known:
            yield sentence


def _begins_signature(text: str, own: set[str]) -> bool:
    if _FOOTER.match(text):
        return True
    if sign_off := _SIGN_OFF.fullmatch(text):
        return _is_a_name(sign_off["name"], own)
    # The sender's name may be shortened, down to its initials.
    words = _PRONOUNS.sub("", text.casefold()).split()
    return bool(words) and all(any(name.startswith(word) for name in own) for word in words)


def _is_courtesy(text: str, parser: ResultParser) -> bool:
    if not text or (_COURTESY.fullmatch(text) and not _AFTERTHOUGHT.search(text)):
        return True
    if greeting := _GREETING.fullmatch(text):
        return _is_a_name(greeting["name"], set())
    return has_heading(text, parser.game.name) or has_heading(text, parser.club.name)


def _is_a_name(text: str, own: set[str]) -> bool:
    """Whether the words beside a greeting could be no more than whom it is to or from."""
    words = [word for word in text.split() if word.casefold() not in own | _EVERYONE]
    return not _AFTERTHOUGHT.search(text) and (len(words) < 2 or all(map(str.istitle, words)))


def _names_another(text: str, own: set[str], parser: ResultParser) -> bool:
    # Small print is full of words such as "may" and "will", which are also names.
    words = text.split()
    names = {word.casefold() for word in words if len(words) < 8 or word.istitle()} - own
    names -= set(parser.club.name.casefold().split())
    return any(parser.everyone.roster.find(name, None) for name in names)


def _own_names(email: InboundEmail, parser: ResultParser) -> set[str]:
    player = parser.everyone.directory.name(parser.sender) if parser.sender else ""
    spellings = f"{player} {email.name} {email.address.partition('@')[0]}"
    return set(re.findall(r"[^\W\d_]+(?:'\w+)?", spellings.casefold()))
