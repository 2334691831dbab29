"""The settings for `formbook lab`: the lab and the explanation, with no database."""

from formbook.site.settings import *  # noqa: F403
from formbook.site.settings import MIDDLEWARE, TEMPLATES

HAS_CLUBS = False
DATABASES = {}
ROOT_URLCONF = "formbook.site.lab.standalone_urls"
MIDDLEWARE = [
    name
    for name in MIDDLEWARE
    if not name.startswith(("django.contrib", "axes", "formbook.site.sharing"))
    and not name.endswith(("PrivateSiteMiddleware", "PageMessageMiddleware"))
]
TEMPLATES[0]["OPTIONS"]["context_processors"] = ["django.template.context_processors.request"]  # type: ignore[index]
