"""The site's addresses, and those that only a room has."""

from django.urls import include, path

from formbook.site.room import views
from formbook.site.web import errors

urlpatterns = [
    path("", include("formbook.site.urls")),
    path("desk/clubs/<str:club>/phone", views.phone, name="room-phone"),
    path("desk/clubs/<str:club>/phone/end", views.end_passes, name="room-end-passes"),
    path("pass/<secret:secret>", views.night_pass, name="night-pass"),
]

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
