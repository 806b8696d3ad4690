"""All settings. What a site can change comes from the environment: see docs/reference.md."""

import os
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.functional import lazy

from abbacus import __version__
from abbacus.home import home, secret_key

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and styles inside the package; a checkout has them at its top.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
ABBACUS_HOME = home()
ABBACUS_VERSION = __version__

SECRET_KEY = lazy(secret_key, str)()
DEBUG = os.environ.get("ABBACUS_DEBUG") == "1"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("ABBACUS_HOSTS", "").replace(",", " ").split()]
# The address that links for other people carry. Empty: the address of the request.
ABBACUS_URL = os.environ.get("ABBACUS_URL", "").rstrip("/")
if ABBACUS_URL:
    ALLOWED_HOSTS.append(urlsplit(ABBACUS_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [ABBACUS_URL]

# An https address means that a proxy stands in front.
_HTTPS = ABBACUS_URL.startswith("https://")
ABBACUS_PROXY = os.environ.get("ABBACUS_PROXY", "127.0.0.1")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS else 0

INSTALLED_APPS = [
    "abbacus",
    "annotator",
    "scoring",
    "corpora",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "axes",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "abbacus.middleware.security_headers",
    "abbacus.middleware.viewers_time_zone",
    "abbacus.middleware.refuse_huge_forms",  # before anything reads them
    "annotator.web.sent_forms.middleware",  # outside all that set cookies
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "abbacus.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "abbacus.middleware.InputErrors",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "abbacus.urls"
WSGI_APPLICATION = "abbacus.wsgi.application"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "abbacus.views.site_context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotator.templatetags.numbers",
                "annotator.templatetags.people",
                "annotator.templatetags.verse",
            ],
        },
    }
]

# SQLite needs all three together, or concurrent writes fail: WAL, IMMEDIATE and a timeout.
_SQLITE_OPTIONS = {
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
}
_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": ABBACUS_HOME / "abbacus.sqlite3"}
if os.environ.get("DATABASE_URL"):
    _database = dict(dj_database_url.config(conn_health_checks=True))
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = _SQLITE_OPTIONS
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = os.environ.get("REDIS_URL", "")
# A job whose worker is silent for this long passes to another.
JOB_LEASE = timedelta(seconds=float(os.environ.get("ABBACUS_LEASE_SECONDS", 30)))
# Whether `serve` loads the model for the first page's box at once, or only when somebody uses the box.
ABBACUS_PRELOAD = os.environ.get("ABBACUS_PRELOAD") != "0"
CELERY_APP = "abbacus.celery.app"

AUTH_USER_MODEL = "annotator.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "annotator.logins.Backend",
]
# One user at one address, so that a classmate's typing never locks out the room.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "annotator.accounts.login.throttled_name"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

OIDC_ISSUER = os.environ.get("ABBACUS_OIDC_ISSUER", "").rstrip("/")
OIDC_RP_CLIENT_ID = os.environ.get("ABBACUS_OIDC_CLIENT_ID", "")
OIDC_RP_CLIENT_SECRET = os.environ.get("ABBACUS_OIDC_CLIENT_SECRET", "")
OIDC_RP_SIGN_ALGO = "RS256"
OIDC_RP_SCOPES = "openid profile"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10
if OIDC_ISSUER:
    AUTHENTICATION_BACKENDS.append("abbacus.oidc.Backend")

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore the port, so the usual names would clash with other sites on the same computer.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME, LANGUAGE_COOKIE_NAME = "abbacus_session", "abbacus_csrf", "abbacus_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
CSRF_FAILURE_VIEW = "abbacus.views.csrf_failure"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch")]
LOCALE_PATHS = [PACKAGE / "locale"]
USE_TZ = True
TIME_ZONE = os.environ.get("ABBACUS_TIME_ZONE", "UTC")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("fonts", str(files("fontpkg_noto_serif") / "files"))]
WHITENOISE_USE_FINDERS = True

# Django's own limits answer with a bare 400, so they lie above those that the upload form explains.
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024 * 1024

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        "kombu.connection": {"level": "ERROR"},  # it asks for a host name even for a queue in files
        "waitress.queue": {"level": "ERROR"},
    },
}
