from django.urls import include, path

from formbook.site.pages import (
    appearance,
    health,
    manifest,
    matches,
    me,
    players,
    report,
    results,
    seasons,
    tables,
    versus,
)
from formbook.site.pages.robots import robots
from formbook.site.web import converters, languages

converters.register()

urlpatterns = [
    path("", tables.table, name="table"),
    # Routes are tried in order, and publishing asks for thousands of these two.
    path("matches/<id:match>", matches.match, name="match"),
    path("players/<id:player>", players.player, name="player"),
    path("results", results.results, name="results"),
    path("report", report.choose_club, name="report"),
    path("head-to-head", versus.versus, name="versus"),
    path("names", report.suggestions, name="suggestions"),
    path("me", me.me, name="me"),
    path("manifest.webmanifest", manifest.manifest, name="manifest"),
    path("accents/<colour:colour>.css", appearance.accent, name="accent"),
    path("crests/<secret:picture>.png", appearance.crest, name="crest"),
    path("icons/<secret:picture>/<id:side>.png", appearance.icon, name="icon"),
    path("clubs/<str:club>", tables.table, name="club-table"),
    path("clubs/<str:club>/results", results.results, name="club-results"),
    path("clubs/<str:club>/nights/<day:day>", results.recap, name="club-night"),
    path("clubs/<str:club>/seasons", seasons.seasons, name="club-seasons"),
    path("clubs/<str:club>/seasons/<id:season>", seasons.season, name="club-season"),
    path("clubs/<str:club>/report", report.report, name="club-report"),
    path("clubs/<str:club>/stakes", report.stakes, name="club-stakes"),
    path("matches/<id:match>/undo", matches.undo, name="undo"),
    path("matches/<id:match>/another", matches.another, name="another"),
    path("matches/<id:match>/dispute", matches.dispute, name="dispute"),
    path("join/<secret:key>", report.join, name="join"),
    path("language", languages.switch, name="language"),
    path("healthz", health.healthz),
    path("robots.txt", robots),
    path("", include("formbook.site.pages.events.urls")),
]
