"""`{% remember a b %}…{% endremember %}` renders its content once for each language, `a` and `b`.

List every value that the content depends on. Django's `{% cache %}` takes as long as most of these
fragments, since it hashes its key and pickles its text.
"""

from django import template
from django.template import Context
from django.template.base import FilterExpression, Node, NodeList, Parser, Token
from django.utils.translation import get_language

register = template.Library()

# A key may come from the address, so both its size and the number of them need a bound.
LONGEST_TEXT, MOST_TEXTS = 10_000, 200


class _Remembered(Node):
    def __init__(self, nodelist: NodeList, values: list[FilterExpression]) -> None:
        self.nodelist, self._values = nodelist, values
        self._texts: dict[str, str] = {}

    def render(self, context: Context) -> str:
        key = repr([get_language(), *(value.resolve(context) for value in self._values)])
        if (text := self._texts.get(key)) is None:
            text = self.nodelist.render(context)
            if len(self._texts) >= MOST_TEXTS:
                self._texts.clear()
            if len(key) + len(text) <= LONGEST_TEXT:
                self._texts[key] = text
        return text


@register.tag
def remember(parser: Parser, token: Token) -> Node:
    nodelist = parser.parse(("endremember",))
    parser.delete_first_token()
    return _Remembered(nodelist, list(map(parser.compile_filter, token.split_contents()[1:])))
