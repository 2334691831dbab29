from django.apps import AppConfig
from django.utils.formats import date_format, get_format
from django.utils.translation import gettext

from formbook import wording


class WebConfig(AppConfig):
    name = "formbook.site.web"

    def ready(self) -> None:
        wording.translate_with(gettext, date_format, lambda: get_format("DECIMAL_SEPARATOR"))
