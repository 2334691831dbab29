from functools import cache

from django.apps import AppConfig
from django.utils.formats import date_format, get_format
from django.utils.translation import get_language, gettext

from formbook import wording


class WebConfig(AppConfig):
    name = "formbook.site.web"

    def ready(self) -> None:
        wording.translate_with(gettext, date_format, lambda: _decimal_mark(get_language()))


@cache
def _decimal_mark(language: str) -> str:
    return str(get_format("DECIMAL_SEPARATOR", language))
