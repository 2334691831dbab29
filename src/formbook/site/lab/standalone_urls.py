"""The URLconf of `formbook lab`, which runs without a database."""

from django.http import HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView

from formbook.site.web import errors, languages

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="lab")),
    path("language", languages.switch, name="language"),
    path("healthz", lambda request: HttpResponse("ok\n", "text/plain")),
    path("", include("formbook.site.lab.urls")),
]

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
