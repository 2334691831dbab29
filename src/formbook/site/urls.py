from django.contrib.auth.views import LogoutView
from django.urls import include, path

from formbook.site.api.routes import api
from formbook.site.lab.club_replay import club_replay
from formbook.site.officers import accounts
from formbook.site.officers import matches as desk_matches
from formbook.site.pages import urls as pages
from formbook.site.web import errors

urlpatterns = [
    path("api/v1/", api.urls),
    *pages.urlpatterns,
    path("sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("invitation/<secret:secret>", accounts.invitation, name="invitation"),
    path("desk", desk_matches.desk, name="desk"),
    path("desk/password", accounts.ChangePassword.as_view(), name="password"),
    path("desk/", include("formbook.site.officers.urls")),
    path("", include("formbook.site.backups.urls")),
    path("", include("formbook.site.mail.urls")),
    path("", include("formbook.site.chat.urls")),
    path("", include("formbook.site.sharing.urls")),
    path("", include("formbook.site.lab.urls")),
    path("lab/replay", club_replay, name="lab-replay"),
]

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
