"""A sentence without the words that change nothing."""

from formbook.reading.typed.tokens import Token, Tokens, tags_of
from formbook.reading.typed.words import Tag, shape

_SALUTE = shape("^ GREETING+ [KNOWN WORD OTHER]{1,2} [COMMA DASH]")
_SIGN_OFF = shape("GREETING COMMA? [KNOWN WORD]{1,2} $")
_PASSIVE = {"was", "were", "is", "are", "got", "been"}
# "Ann was drawn against Bob" and "Ann is tied with Bob" are no results.
_IN_THE_PASSIVE = {Tag.BEAT: Tag.BEATEN, Tag.DREW: Tag.MENTION}
# These hedge only in a question: "Ann did beat Bob" is a result.
_ASKING = {"did", "does", "do"}
_ASKING_WITH_A_MARK = {"when", "who"}


def without_chat(tokens: Tokens) -> Tokens:
    """Less fillers, an opening "Hi Tom," and a closing "cheers, Ann"."""
    is_question = Tag.QUERY in tags_of(tokens)
    kept: list[Token] = []
    passive = False
    for token in tokens:
        if token.tag == Tag.FILLER:
            passive = token.key in _PASSIVE or (passive and token.key.endswith("ly"))
            continue
        if passive and token.tag in _IN_THE_PASSIVE:
            token = token._replace(tag=_IN_THE_PASSIVE[token.tag])
        elif token.tag == Tag.HEDGE and not is_question:
            if token.key in _ASKING_WITH_A_MARK or (token.key in _ASKING and kept):
                token = token._replace(tag=Tag.OTHER)
        kept.append(token)
        passive = False
    return _without_greetings(tuple(kept))


def _without_greetings(tokens: Tokens) -> Tokens:
    tags = tags_of(tokens)
    if Tag.GREETING not in tags:
        return tokens
    salute, sign_off = _SALUTE.search(tags), _SIGN_OFF.search(tags)
    tokens = tokens[salute.end() if salute else 0 : sign_off.start() if sign_off else None]
    return tuple(token for token in tokens if token.tag != Tag.GREETING)
