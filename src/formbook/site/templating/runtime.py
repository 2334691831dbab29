"""What compiled templates call. Each handles the usual case, and hands any other to Django."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from html import escape
from typing import Any

from django.template import Context, Engine, Variable, VariableDoesNotExist
from django.template.base import Node, render_value_in_context
from django.utils.safestring import SafeData, SafeString, mark_safe
from django.utils.translation import gettext, pgettext

MISSING: Any = object()
_TEXTS_REMEMBERED = 1024

_variable = cache(Variable)


class _Scope(dict[str, Any]):
    """The least that Django needs of a context to look a name up."""

    template = Engine().from_string("")


def _as_django_would(value: object, path: str) -> Any:
    try:
        return _variable(path).resolve(_Scope(it=value))
    except VariableDoesNotExist:
        return MISSING


def called(value: Any) -> Any:
    return _as_django_would(value, "it") if callable(value) else value


def find(scopes: list[dict[str, Any]], name: str) -> Any:
    for scope in reversed(scopes):
        if name in scope:
            value = scope[name]
            return _as_django_would(value, "it") if callable(value) else value
    return MISSING


def dot(value: Any, name: str) -> Any:
    """Return what `value.name` means in a template."""
    kind: Any = type(value)
    if value is MISSING or value is None:
        return MISSING
    try:
        if kind is dict:
            found = value[name]
        elif (kind is list or kind is tuple) and name.isdecimal():
            found = value[int(name)]
        elif _has_items(kind):
            return _as_django_would(value, f"it.{name}")
        else:
            found = getattr(value, name)
    except Exception as error:
        is_silent = getattr(error, "silent_variable_failure", False)
        if not (is_silent or isinstance(error, (LookupError, AttributeError, ValueError))):
            raise
        return _as_django_would(value, f"it.{name}")
    return _as_django_would(found, "it") if callable(found) else found


@cache
def _has_items(kind: Any) -> bool:
    """Whether a name may be a key. A sequence has none."""
    return hasattr(kind, "__getitem__") and not issubclass(kind, Sequence)


def needed(value: Any) -> Any:
    if value is MISSING:
        raise VariableDoesNotExist("A filter's argument is not in the context.")
    return value


def keeping_safe(function: Callable[..., Any], value: Any, *args: Any, **kwargs: Any) -> Any:
    result = function(value, *args, **kwargs)
    return mark_safe(result) if isinstance(value, SafeData) else result


def shown(value: Any, context: Context) -> str:
    kind = type(value)
    if kind is str:
        return escape(value) if context.autoescape else str(value)
    # The site has no USE_THOUSAND_SEPARATOR, so a whole number is the same in every language.
    if kind is int or kind is SafeString:
        return str(value)
    return str(render_value_in_context(value, context))


def holds(condition: Any, context: Context) -> Any:
    try:
        return condition.eval(context)
    except VariableDoesNotExist:
        return None


def remembering(node: Node) -> Callable[..., str]:
    """Return the `render` of a node whose text depends only on the key that is passed with it."""
    texts: dict[tuple[object, ...], str] = {}

    def render(context: Context, *key: object) -> str:
        if (text := texts.get(key := (context.autoescape, *key))) is None:
            if len(texts) >= _TEXTS_REMEMBERED:
                texts.clear()
            text = texts[key] = node.render(context)
        return text

    return render


def including(name: str) -> Callable[[Context], str]:
    """Return the `render` of a template that is included by its name."""
    found: list[Any] = []

    def render(context: Context) -> str:
        if not found:
            assert context.template
            found.append(context.template.engine.get_template(name))
        # Blocks and cycles keep their state there.
        states = context.render_context.dicts
        states.append({})
        text: str = found[0].nodelist.render(context)
        states.pop()
        return text

    return render


def translating(node: Node, message: str, meaning: str | None) -> Callable[..., str]:
    """Return the `render` of a `blocktranslate` that has no plural."""
    translations: dict[str, str] = {}

    def render(context: Context, language: str, values: dict[str, str]) -> str:
        if language not in translations:
            translations[language] = pgettext(meaning, message) if meaning else gettext(message)
        try:
            return translations[language] % values
        except (KeyError, ValueError):
            return node.render(context)

    return render


def turns(values: Any, scopes: list[dict[str, Any]], scope: dict[str, Any]) -> Iterator[Any]:
    """Yield a loop's items, and keep its `forloop` up to date in its own `scope`."""
    items, outer = list(() if values is None else values), find(scopes, "forloop")
    loop = scope["forloop"] = {"parentloop": {} if outer is MISSING else outer}
    for number, item in enumerate(items):
        left = len(items) - number
        loop["counter0"], loop["counter"], loop["first"] = number, number + 1, number == 0
        loop["revcounter0"], loop["revcounter"], loop["last"] = left - 1, left, left == 1
        yield item
