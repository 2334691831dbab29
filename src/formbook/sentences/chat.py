"""A sentence without the words that change nothing."""

from formbook.sentences.tokens import Token, Tokens, tags_of
from formbook.sentences.words import Tag, shape

_SALUTE = shape("^ GREETING+ [KNOWN WORD OTHER]{1,2} [COMMA DASH]")
_SIGN_OFF = shape("GREETING COMMA? [KNOWN WORD]{1,2} $")
_PASSIVE = {"was", "were", "is", "are", "got", "been"}
_PERFECT = {"has", "have", "had"}
# "Ann was drawn against Bob" and "Ann is tied with Bob" are no results.
_IN_THE_PASSIVE = {Tag.BEAT: Tag.BEATEN, Tag.DREW: Tag.MENTION}


def without_chat(tokens: Tokens) -> Tokens:
    """Less fillers, an opening "Hi Tom," and a closing "cheers, Ann"."""
    is_question = Tag.QUERY in tags_of(tokens)
    kept: list[Token] = []
    # The last of the verbs that help another, since the last word that was kept.
    helper = ""
    for token in tokens:
        if token.tag == Tag.FILLER:
            helper = token.key if token.key in _PASSIVE | _PERFECT else helper
            continue
        passive = helper in _PASSIVE or (token.key == "beaten" and helper not in _PERFECT)
        if passive and token.tag in _IN_THE_PASSIVE and token.key != "draw":
            token = token._replace(tag=_IN_THE_PASSIVE[token.tag])
        elif token.tag == Tag.HEDGE and not is_question and _only_asks(token, is_first=not kept):
            token = token._replace(tag=Tag.OTHER)
        kept.append(token)
        helper = "have" if token.key in ("i've", "i have", "we've") else ""
    return _without_greetings(tuple(kept))


def _only_asks(hedge: Token, *, is_first: bool) -> bool:
    """Outside a question these hedge nothing: "Ann did beat Bob" tells of a result."""
    return hedge.key in ("when", "who") or (hedge.key in ("did", "does", "do") and not is_first)


def _without_greetings(tokens: Tokens) -> Tokens:
    tags = tags_of(tokens)
    if Tag.GREETING not in tags:
        return tokens
    salute, sign_off = _SALUTE.search(tags), _SIGN_OFF.search(tags)
    tokens = tokens[salute.end() if salute else 0 : sign_off.start() if sign_off else None]
    return tuple(token for token in tokens if token.tag != Tag.GREETING)
