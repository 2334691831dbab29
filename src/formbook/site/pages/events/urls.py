from django.urls import path

from formbook.site.pages.events import phone, pulse, views

urlpatterns = [
    path("events", views.events, name="events"),
    path("clubs/<str:club>/events", views.events, name="club-events"),
    path("events/<id:event>", views.event, name="event"),
    path("events/<id:event>/screen", views.screen, name="event-screen"),
    path("events/<id:event>/pulse", pulse.pulse, name="event-pulse"),
    path("events/<id:event>/play", phone.play, name="event-play"),
    path("events/<id:event>/check-in", phone.check_in, name="event-check-in"),
    path("events/<id:event>/report", phone.report, name="event-report"),
]
