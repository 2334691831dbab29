"""A language with no Latin letters, so that any that a page shows were never marked."""

import re
from pathlib import Path

import django
import polib
from django.apps import apps
from django.template.base import Lexer, TokenType
from selectolax.lexbor import LexborHTMLParser

from formbook.systems import all_systems

CODE = "xx"

# Placeholders, tags and entities stay as they are.
_KEPT_OR_LETTER = re.compile(r"%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>|&\w+;|([A-Za-z])")
_DATE_FORMAT = re.compile(r"\w(\W+\w)+\W*")
_READ_ALOUD = ("alt", "aria-label", "placeholder", "title")
_NOT_LANGUAGE = "script, style, code, [translate=no]"
# An address, or a parameter as it is typed after --set.
_ADDRESS = re.compile(r"\S*(://|@|\w=)\S*")
# Names of products and formats, and the symbols in formulas.
_THE_SAME_EVERYWHERE = {"formbook", "api", "csv", "atom", "rd", "ln", "max"}
_TYPED_BY_USERS = {"name", "username", "reason", "note", "context", "about", "subject", "text"}


def _translated(message):
    if _DATE_FORMAT.fullmatch(message):
        return message
    return _KEPT_OR_LETTER.sub(lambda found: "ы" if found[1] else found[0], message)


def write(own, folder):
    """Compile a catalogue of the site's messages and Django's, and return its folder."""
    catalogue = polib.POFile()
    catalogue.metadata = {
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    djangos = Path(django.__file__).parent.glob("**/locale/en/LC_MESSAGES/django.po")
    for entries in (own, *map(polib.pofile, djangos)):
        for entry in entries:
            forms = map(_translated, (entry.msgid, entry.msgid_plural))
            text = (
                {"msgstr_plural": dict(enumerate(forms))}
                if entry.msgid_plural
                else {"msgstr": next(forms)}
            )
            catalogue.append(
                polib.POEntry(
                    msgctxt=entry.msgctxt,
                    msgid=entry.msgid,
                    msgid_plural=entry.msgid_plural,
                    **text,
                )
            )
    (messages := folder / CODE / "LC_MESSAGES").mkdir(parents=True)
    catalogue.save_as_mofile(messages / "django.mo")
    return folder


def _words(text):
    return set(re.findall(r"[a-z]{2,}", _ADDRESS.sub("", text).lower()))


def users_words():
    """The words of all that people have typed into the site, which no language changes."""
    typed = (
        text
        for model in apps.get_models()
        if model.__module__.startswith("formbook") or model.__name__ == "User"
        for field in model._meta.concrete_fields
        if field.name in _TYPED_BY_USERS
        for text in model.objects.values_list(field.name, flat=True)
    )
    return _words(" ".join(map(str, typed)))


def unmarked(texts, allowed=frozenset()):
    """Those of the texts that have an English word."""
    titles = _words(" ".join(system.title for system in all_systems().values()))
    known = allowed | titles | _THE_SAME_EVERYWHERE
    return {" ".join(text.split()) for text in texts if _words(text) - known}


def texts_of(html):
    """All that a page shows or says, with what its scripts and its link previews would."""
    document = LexborHTMLParser(html)
    for node in reversed(document.css(_NOT_LANGUAGE)):
        node.decompose()
    for node in document.root.traverse(include_text=True):
        if node.is_text_node:
            yield node.text_content
        elif node.is_element_node:
            for name, value in node.attributes.items():
                if value and is_for_reading(node, name):
                    yield value


def is_for_reading(node, attribute):
    if attribute == "content":
        kind = node.attributes.get("property") or node.attributes.get("name") or ""
        return kind.endswith(("title", "description", "alt"))
    # What a script shows begins with a capital, and what it only reads does not.
    is_shown = attribute.startswith("data-") and re.match(
        r"[^\x00-@\[-\x7f]", node.attributes[attribute] or ""
    )
    return attribute in _READ_ALOUD or bool(is_shown)


def outside_tags(template):
    """A template's own text, in all its branches, less what is marked."""
    kept, is_marked = [], False
    for token in Lexer(template).tokenize():
        if token.token_type == TokenType.BLOCK and "blocktrans" in token.contents.split()[0]:
            is_marked = not token.contents.startswith("end")
        kept.append(token.contents if token.token_type == TokenType.TEXT and not is_marked else " ")
    return "".join(kept)
