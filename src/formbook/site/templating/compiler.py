"""Turning a parsed template into the source of a Python function.

Django parses the template, and renders every tag that is not handled here. The two share one
context, so they can be mixed freely. `tests/site/test_templating.py` holds them to the same text.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.template import Context, Variable
from django.template.base import FilterExpression, Node, NodeList, TextNode, VariableNode
from django.template.defaulttags import ForNode, IfNode, TemplateLiteral, URLNode, WithNode
from django.template.library import SimpleNode
from django.template.loader_tags import IncludeNode
from django.templatetags.i18n import BlockTranslateNode, TranslateNode
from django.templatetags.static import StaticNode
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import template_localtime  # type: ignore[attr-defined]
from django.utils.translation import get_language

from formbook.site.templating import runtime

_GLOBALS = vars(runtime) | {
    each.__name__: each
    for each in (SafeString, conditional_escape, get_language, template_localtime)
}


def speed_up(nodes: NodeList, file: str) -> None:
    """Replace the list's `render`, which compiles itself when it is first called."""

    def first_render(context: Context) -> SafeString:
        render = vars(nodes)["render"] = _Function(file).compiled(nodes)
        return render(context)

    vars(nodes)["render"] = first_render


def _is_literal(expression: FilterExpression | None) -> bool:
    if expression is None:
        return True
    return not expression.filters and getattr(expression.var, "lookups", None) is None


class _Function:
    def __init__(self, file: str) -> None:
        self._file, self._globals = file, dict(_GLOBALS)
        self._lines: list[str] = []
        self._indent = 1
        # For each `for` and `with` that is open: its dict's name, and the names that it binds.
        self._scopes: list[tuple[str, set[str]]] = []
        self._needs_language = False

    def compiled(self, nodes: NodeList) -> Callable[[Context], SafeString]:
        self._nodes(nodes)
        source = (
            "def render(context):",
            " scopes, parts = context.dicts, []",
            " add = parts.append",
            " language = get_language()" if self._needs_language else "",
            *self._lines,
            " return SafeString(''.join(parts))",
        )
        exec(compile("\n".join(source), f"<compiled {self._file}>", "exec"), self._globals)
        render: Callable[[Context], SafeString] = self._globals["render"]
        return render

    def _line(self, code: str) -> None:
        self._lines.append(" " * self._indent + code)

    @contextmanager
    def _block(self, opening: str) -> Iterator[None]:
        self._line(opening)
        self._indent += 1
        self._line("pass")
        yield
        self._indent -= 1

    @contextmanager
    def _scope(self, names: set[str], values: str = "{}") -> Iterator[str]:
        scope = f"scope{len(self._scopes)}"
        self._line(f"scopes.append({scope} := {values})")
        self._scopes.append((scope, names))
        yield scope
        self._scopes.pop()
        self._line("scopes.pop()")

    def _constant(self, value: object) -> str:
        name = f"constant{len(self._globals)}"
        self._globals[name] = value
        return name

    def _nodes(self, nodes: NodeList) -> None:
        for node in nodes:
            self._node(node)

    def _node(self, node: Any) -> None:
        kind = type(node)
        if kind is IfNode:
            self._if(node.conditions_nodelists)
        elif kind is ForNode and not (node.is_reversed or node.nodelist_empty):
            self._for(node)
        elif kind is IncludeNode and _is_literal(node.template) and not node.isolated_context:
            with self._scope(set(), self._dict(node.extra_context)):
                self._line(f"add({self._constant(runtime.including(node.template.var))}(context))")
        elif kind is WithNode:
            with self._scope(set(node.extra_context), self._dict(node.extra_context)):
                self._nodes(node.nodelist)
        else:
            self._line(f"add({self._text(node) or self._left_to_django(node)})")

    def _text(self, node: Any) -> str | None:
        """Return an expression for the text of a node that has no others within it."""
        kind = type(node)
        # A tag that ends in "as name".
        for attribute in ("asvar", "target_var", "varname"):
            if name := getattr(node, attribute, None):
                for _, names in self._scopes:
                    names.discard(name)
                return None
        if kind is TextNode:
            return repr(str(node.s))
        if kind is VariableNode:
            return f"shown({self._value(node.filter_expression)}, context)"
        if kind is SimpleNode:
            arguments = ["context"] * bool(node.takes_context) + list(map(self._value, node.args))
            call = f"{', '.join([*arguments, '**' + self._dict(node.kwargs)])}"
            escape = "(conditional_escape if context.autoescape else str)"
            return f"{escape}({self._constant(node.func)}({call}))"
        if kind is StaticNode and _is_literal(node.path):
            return self._remembered(node)
        if kind is URLNode and not node.kwargs:
            given = [each for each in (node.view_name, *node.args) if not _is_literal(each)]
            return self._remembered(node, *(f"str({self._value(each)})" for each in given))
        if kind in (TranslateNode, BlockTranslateNode) and _is_literal(node.message_context):
            self._needs_language = True
            if kind is BlockTranslateNode:
                return None if node.plural else self._sentence(node)
            if not node.filter_expression.filters:
                is_literal = _is_literal(node.filter_expression)
                word = [] if is_literal else [self._typed(node.filter_expression.var)]
                return self._remembered(node, "language", *word)
        return None

    def _typed(self, variable: Variable) -> str:
        """Safe text equals plain text, but is not escaped."""
        return f"word := {self._lookup(variable.lookups or ())}, type(word)"

    def _left_to_django(self, node: Node) -> str:
        for name in node.child_nodelists:
            if nodes := getattr(node, name, None):
                speed_up(nodes, self._file)
        return f"{self._constant(node)}.render_annotated(context)"

    def _remembered(self, node: Node, *key: str) -> str:
        return f"{self._constant(runtime.remembering(node))}({', '.join(['context', *key])})"

    def _sentence(self, node: Any) -> str:
        message, names = node.render_token_list(node.singular)
        given = node.extra_context
        values = ", ".join(
            f"{name!r}: shown("
            + (self._value(given[name]) if name in given else f"context.get({name!r}, '')")
            + ", context)"
            for name in dict.fromkeys(names)
        )
        meaning = node.message_context and node.message_context.var
        render = runtime.translating(node, message, meaning)
        return f"{self._constant(render)}(context, language, {{{values}}})"

    def _if(self, branches: list[tuple[Any, NodeList]]) -> None:
        (condition, nodes), *others = branches
        if condition is None:
            self._nodes(nodes)
            return
        self._line(f"try: is_so = {self._condition(condition)}")
        # In a template, a comparison that raises is false.
        self._line(f"except Exception: is_so = holds({self._constant(condition)}, context)")
        with self._block("if is_so:"):
            self._nodes(nodes)
        if others:
            with self._block("else:"):
                self._if(others)

    def _condition(self, condition: Any) -> str:
        if condition.id == TemplateLiteral.id:
            return self._value(condition.value, if_missing="None")
        first = self._condition(condition.first)
        if condition.id == "not":
            return f"(not {first})"
        return f"({first} {condition.id} {self._condition(condition.second)})"

    def _for(self, node: Any) -> None:
        values = self._value(node.sequence, if_missing="None")
        self._line(f"values = {values}")
        with self._scope({*node.loopvars, "forloop"}) as scope:
            targets = ", ".join(f"{scope}[{name!r}]" for name in node.loopvars)
            with self._block(f"for {targets} in turns(values, scopes, {scope}):"):
                self._nodes(node.nodelist_loop)

    def _dict(self, expressions: dict[str, FilterExpression]) -> str:
        items = (f"{name!r}: {self._value(each)}" for name, each in expressions.items())
        return f"{{{', '.join(items)}}}"

    def _value(self, expression: FilterExpression, if_missing: str = "''") -> str:
        value = self._constant(expression.var)
        if isinstance(expression.var, Variable):
            found = self._variable(expression.var)
            value = f"({if_missing} if (found := {found}) is MISSING else found)"
        for function, given in expression.filters:
            if getattr(function, "expects_localtime", False):
                value = f"template_localtime({value}, context.use_tz)"
            arguments = [value] + [
                f"needed({self._variable(each)})"
                if is_variable
                else self._constant(mark_safe(each))
                for is_variable, each in given
            ]
            if getattr(function, "needs_autoescape", False):
                arguments.append("autoescape=context.autoescape")
            name = self._constant(function)
            start = f"keeping_safe({name}, " if getattr(function, "is_safe", False) else f"{name}("
            value = f"{start}{', '.join(arguments)})"
        return value

    def _variable(self, variable: Variable) -> str:
        if variable.lookups is None or variable.translate:
            return f"{self._constant(variable)}.resolve(context)"
        return self._lookup(variable.lookups)

    def _lookup(self, path: tuple[str, ...]) -> str:
        name, *attributes = path
        bound = (scope for scope, names in reversed(self._scopes) if name in names)
        scope = next(bound, None)
        value = f"called({scope}[{name!r}])" if scope else f"find(scopes, {name!r})"
        for attribute in attributes:
            value = f"dot({value}, {attribute!r})"
        return value
