"""Compiled templates give the text that Django's own renderer gives."""

import re
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC, date, datetime
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.template import Context, Engine, VariableDoesNotExist
from django.test import override_settings
from django.utils import translation
from django.utils.safestring import mark_safe

from formbook.site.templating.compiler import speed_up
from tests.site.routes import CALLS


class Odd:
    @property
    def gone(self):
        raise ObjectDoesNotExist

    @property
    def broken(self):
        raise AttributeError("A fault in the property")

    def method(self):
        return "<called>"


VALUES = {
    "text": "<a href='x'>&\"",
    "safe": mark_safe("<b>Ja</b>"),
    "plain": "<b>Ja</b>",
    "big": -1234567,
    "half": 0.5,
    "day": date(2026, 5, 3),
    "moment": datetime(2026, 5, 3, 12, tzinfo=UTC),
    "none": None,
    "pairs": [("a", 1), ("a", 2), ("<", 3)],
    "row": {"name": "<Ann>", "items": "own", 1: "by number", "next": lambda: "called"},
    "other": {"a": 1},
    "named": urlsplit("http://localhost/<"),
    "odd": Odd(),
    "thing": SimpleNamespace(inner=SimpleNamespace(list=[[1, 2], []])),
}
SOURCES = [
    "{{ text }}{{ safe }}{{ big }}{{ half }}{{ day }}{{ moment }}{{ none }}{{ True }}{{ 1.5 }}",
    "{{ absent }}{{ absent.x }}{{ none.x }}{{ row.absent }}{{ pairs.9 }}{{ pairs.x }}{{ odd.x }}",
    "{{ row.name }}{{ row.items }}{{ row.1 }}{{ row.next }}{{ other.items }}{{ text.0 }}",
    "{{ odd.gone }}{{ odd.method }}{{ text.upper }}{{ pairs.2.0 }}{{ thing.inner.list.0.1 }}",
    "{{ named.path }}{{ named.1 }}{{ named.geturl }}{{ named.x }}{{ pairs.count }}",
    "{{ odd.broken }}",
    "{{ text|default:absent }}",
    "{{ safe|lower }}{{ text|lower }}{{ absent|default:'<i>' }}{{ pairs.2|join:text }}",
    "{{ moment|date:'H' }}{{ day|date }}{{ text|linebreaksbr }}{{ none|default:_('Yes') }}",
    "{% autoescape off %}{{ text }}{% if 1 %}{{ row.name }}{% endif %}{% endautoescape %}",
    "{% localize off %}{{ half }}{% endlocalize %}{{ half }}",
    "{% if absent > 1 or big %}a{% endif %}{% if not none < 1 %}b{% elif 1 %}c{% endif %}",
    "{% if absent is None and 'a' not in text %}a{% elif text|add:absent %}b{% else %}c{% endif %}",
    "{% if big == 1 == False %}a{% endif %}{% if odd.broken and 1 %}b{% endif %}",
    "{% for a, b in pairs %}{% ifchanged %}{{ a }}{% endifchanged %}{% endfor %}{{ a }}",
    "{% for a in pairs %}{% for b in forloop.items|dictsort:0 %}{{ b }}{% endfor %}{% endfor %}",
    "{% for a in thing.inner.list %}{% for a in a %}{{ a }}{{ forloop.parentloop.last }}"
    "{% endfor %}{{ a }}{% endfor %}{% for a in absent %}a{% endfor %}",
    "{% for a in none %}{% empty %}{{ text }}{% endfor %}",
    "{% for a in text reversed %}{{ a }}{% endfor %}",
    "{% for a, b, c in pairs %}{% endfor %}",
    "{% with text=big big=text %}{{ text }}{% with x=1 %}{% translate 'No' as big %}{{ big }}"
    "{% endwith %}{{ big }}{% endwith %}{{ text }}",
    "{% translate 'Yes' %}{% translate '<9%' %}{% translate 'May' context 'alt. month' %}",
    "{% for a in pairs %}{% translate a.0 %}{% endfor %}{% translate safe %}{% translate plain %}",
    "{% language 'fr' %}{% translate 'Yes' %}{% endlanguage %}{% translate 'Yes' %}",
    "{% blocktranslate %}Yes{% endblocktranslate %}{% blocktranslate trimmed with a=half b=text %}"
    "\n {{ a }}%\n{{ b }}{{ text }}{{ absent }}{% endblocktranslate %}",
    "{% blocktranslate count n=1 %}{{ n }} a{% plural %}{{ n }} b{% endblocktranslate %}",
    "{% for a, b in pairs %}{% url 'match' b %}{% endfor %}{% static 'a b.css' %}",
    "'\"\\\n{# comment #}''')\nimport os",
]


def outcome(template):
    try:
        return template.render(Context(dict(VALUES)))
    except (AttributeError, ValueError, VariableDoesNotExist) as error:
        return type(error)


@pytest.mark.parametrize("source", SOURCES)
def test_each_construct_is_as_djangos(source):
    engine = Engine(builtins=[f"django.templatetags.{name}" for name in ("i18n", "l10n", "static")])
    plain, quick = engine.from_string(source), engine.from_string(source)
    speed_up(quick.nodelist, "test")
    for language in ("en", "de", "en"):
        with translation.override(language):
            assert outcome(quick) == outcome(plain)


@contextmanager
def djangos_own(settings):
    templates = deepcopy(settings.TEMPLATES)
    ((_, loaders),) = templates[0]["OPTIONS"]["loaders"]
    templates[0]["OPTIONS"]["loaders"] = [("django.template.loaders.cached.Loader", loaders)]
    with override_settings(TEMPLATES=templates):
        yield


def test_every_page_is_as_djangos(clock, things, admin, member, settings):
    reads = [call for call in CALLS if call.method == "GET" and not call.is_api]
    member.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    # This takes the message that is waiting.
    member.get("/")

    def pages():
        replies = ((call, call.make(each, things)) for each in (admin, member) for call in reads)
        return [
            (call, re.sub(r'value="[\w-]{24,}"', "", reply.text))
            for call, reply in replies
            if "html" in reply["Content-Type"]
        ]

    with djangos_own(settings):
        expected = pages()
    for (call, page), (_, djangos) in zip(pages(), expected, strict=True):
        assert page.splitlines() == djangos.splitlines(), call
