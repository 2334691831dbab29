"""The addresses that a published page may name. The rest would only take time to import."""

from django.urls import include, path

from formbook.site.pages import urls as pages

urlpatterns = [
    *pages.urlpatterns,
    path("", include("formbook.site.sharing.urls")),
    path("", include("formbook.site.lab.urls")),
]
