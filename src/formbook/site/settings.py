"""Django's settings. `boot` passes the command line's choices in through the environment."""

import os
import secrets
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from formbook.site import sqlite_file
from formbook.site.folder import DataFolder
from formbook.site.mail_settings import AUTHSERV_ID, mail_settings

FOLDER = DataFolder(Path(os.environ.get("FORMBOOK_DATA", "formbook-data")))
# Where members' phones reach the site, if that is known. It goes into links and QR codes.
PUBLIC_URL = os.environ.get("FORMBOOK_URL", "").rstrip("/")
# Where a browser on this machine reaches it.
LOCAL_URL = os.environ.get("FORMBOOK_LOCAL_URL", "")
# Whether it is served by `serve --room`.
IN_A_ROOM = bool(os.environ.get("FORMBOOK_IN_A_ROOM"))
# The second folder for backups, if there is one.
BACKUP_TO = Path(_PLACE) if (_PLACE := os.environ.get("FORMBOOK_BACKUP_TO")) else None

# None unless mail is configured.
MAIL = mail_settings(os.environ)
# The mail server whose word is taken that a sender is not forged.
MAIL_AUTHSERV_ID = os.environ.get(AUTHSERV_ID, "").strip()
# What links in mail start with. Failing a public address, it is the one for this machine.
MAIL_LINKS = PUBLIC_URL or LOCAL_URL

HAS_CLUBS = True
DEBUG = False
SECRET_KEY = os.environ.get("FORMBOOK_SECRET_KEY") or FOLDER.secret() or secrets.token_urlsafe(50)
ALLOWED_HOSTS = os.environ.get("FORMBOOK_HOSTS", "localhost 127.0.0.1 [::1]").split()
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "formbook.site.web.errors.stale_form"
CSRF_COOKIE_HTTPONLY = True
NIGHT_PASS_COOKIE = "night-pass"
SESSION_COOKIE_AGE = 90 * 24 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = urlsplit(PUBLIC_URL).scheme == "https"
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# The proxy redirects to HTTPS, and the rest of the domain is not this site's to bind.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 1 << 20
# Only an officer's upload may be larger.
LARGEST_UPLOAD = 50 << 20

_DATABASE: Any = sqlite_file.database_settings(FOLDER.database)
if _URL := os.environ.get("DATABASE_URL"):
    _DATABASE = dj_database_url.parse(_URL, conn_max_age=600, conn_health_checks=True)
    # Behind PgBouncer in transaction mode, a cursor can't outlast its transaction.
    _DATABASE["DISABLE_SERVER_SIDE_CURSORS"] = True
DATABASES = {"default": _DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

INSTALLED_APPS = [
    "formbook.site.clubs",
    "formbook.site.ledger",
    "formbook.site.events",
    "formbook.site.mailbox",
    "formbook.site.web",
    "formbook.site.pages",
    "formbook.site.officers",
    "formbook.site.lab",
    "formbook.site.mail",
    "formbook.site.chat",
    "formbook.site.sharing",
    "formbook.site.backups",
    "formbook.site.room",
    "formbook.site.publishing",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]
# The API's docs page needs Ninja's files. As an app it would take every command longer to start.
_NINJA = Path(find_spec("ninja").origin).parent  # type: ignore[arg-type, union-attr]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "formbook.site.web.middleware.security_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # What comes after this is skipped for an answer that was kept.
    "formbook.site.caching.middleware.page_cache",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "formbook.site.sharing.access.cross_origin_reads",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "formbook.site.room.middleware.RoomMiddleware",
    "formbook.site.web.languages.in_the_language",
    "formbook.site.web.middleware.size_limit",
    "formbook.site.web.middleware.PageMessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "formbook.site.web.middleware.PrivateSiteMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "formbook.site.room.urls" if IN_A_ROOM else "formbook.site.urls"
APPEND_SLASH = False
_TEMPLATE_FINDERS = [
    "django.template.loaders.filesystem.Loader",
    "django.template.loaders.app_directories.Loader",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_NINJA / "templates"],
        "OPTIONS": {
            "loaders": [("formbook.site.web.template_loader.Loader", _TEMPLATE_FINDERS)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "formbook.site.web.scope.context",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.l10n",
                "formbook.site.web.templatetags.formbook",
                "formbook.site.web.templatetags.fragments",
                "formbook.site.web.templatetags.rows",
            ],
        },
    }
]
FORM_RENDERER = "formbook.site.web.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_NINJA / "static"]
WHITENOISE_USE_FINDERS = True

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "sign-in", "desk", "table"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
# Failures are counted by the pair. By account alone, a stranger could shut its owner out, and by
# address alone one officer could shut out all who share the club's Wi-Fi.
AXES_LOCKOUT_PARAMETERS = [["ip_address", "username"]]
AXES_CLIENT_IP_CALLABLE = "formbook.site.web.lockout.counted_address"
AXES_LOCKOUT_CALLABLE = "formbook.site.web.errors.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

TIME_ZONE = "UTC"

LANGUAGE_CODE = "en"
# Each has a catalogue in `locale`, and is named here in its own words.
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("fr", "Français"),
    ("tr", "Türkçe"),
    ("ja", "日本語"),
]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
FORMAT_MODULE_PATH = "formbook.site.web.formats"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "timed", "level": "ERROR"}
    },
    "root": {"handlers": ["stderr"]},
    "loggers": {"django": {"handlers": []}},
}
