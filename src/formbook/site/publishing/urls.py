"""The addresses that a published page may name. The rest would only take time to import."""

from django.urls import include, path

from formbook.site.lab.explained import explained
from formbook.site.pages import urls as pages

urlpatterns = [
    *pages.urlpatterns,
    path("", include("formbook.site.sharing.urls")),
    path("explained", explained, name="explained"),
]
