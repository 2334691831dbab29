from django.urls import path

from formbook.site.lab import explained, views

urlpatterns = [
    path("explained", explained.explained, name="explained"),
    path("explained/<slug:part>", explained.explained_part, name="explained-part"),
    path("lab", views.lab, name="lab"),
    path("lab/season", views.season, name="lab-season"),
    path("lab/seasons", views.seasons, name="lab-seasons"),
]
