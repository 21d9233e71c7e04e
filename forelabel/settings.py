"""With nothing set: SQLite in the data folder, the embedded worker, and only this computer. See docs/deployment.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from forelabel import environment
from forelabel.blas import keep_to_one_thread
from forelabel.home import data_folder, secret_key

keep_to_one_thread()

HOME = data_folder()
PUBLIC_URL = environment.public_url()
REDIS_URL = os.environ.get("REDIS_URL", "")
JOB_LEASE_SECONDS = environment.number("FORELABEL_JOB_LEASE", 20)
WORKER_IDLE_SECONDS = environment.number("FORELABEL_WORKER_IDLE", 30)
UNDO_DAYS = environment.number("FORELABEL_UNDO_DAYS", 30)
OIDC = environment.openid_provider()
MAIL = environment.mail_server(PUBLIC_URL)

SECRET_KEY = environment.secret_key() or secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]

PROXIES = environment.number("FORELABEL_PROXIES", int(PUBLIC_URL.startswith("https:")))
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^(health|ready)/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and its preloading bind other sites of the institution, so they are not ours to switch on.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

OWN_APPS = ["annotator", "preannotate", "metrics", "curation", "forelabel"]  # each imports only from those before it
INSTALLED_APPS = [
    *OWN_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "annotator.middleware.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotator.middleware.guards.GuardMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotator.middleware.actor.ActorMiddleware",
    "annotator.middleware.input_errors.InputErrorMiddleware",
]
ROOT_URLCONF = "forelabel.urls"
WSGI_APPLICATION = "forelabel.wsgi.application"

# A wheel has templates and static files inside the app; a checkout has them beside it.
_CHECKOUT = [root for root in [Path(__file__).parents[1]] if (root / "manage.py").exists()]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [root / "templates" for root in _CHECKOUT],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotator.templatetags.forelabel",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [root / "static" for root in _CHECKOUT]
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": environment.database(HOME / "forelabel.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "annotator.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = ["annotator.auth_backends.Backend"]
SESSION_ENGINE = "annotator.sessions"
SESSION_COOKIE_NAME = "forelabel_session"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
MAX_UPLOAD_BYTES = environment.number("FORELABEL_MAX_UPLOAD_MB", 1024) << 20
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 << 20
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_PATHS = [Path(__file__).parents[1] / "annotator" / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,  # OPTIONS would need one serializer a route; the schema describes them all
    "DEFAULT_PAGINATION_CLASS": "annotator.api.conventions.Pagination",
    "DEFAULT_SCHEMA_CLASS": "annotator.api.schema.GroupedSchema",
    "EXCEPTION_HANDLER": "annotator.api.conventions.answer_error",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Forelabel",
    "DESCRIPTION": "Make a token under *My account › API tokens*, and send it as `Authorization: Token …`.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {  # several things have a `kind`
        "LabelKindEnum": ["span", "relation", "category"],
        "OutsideModelKindEnum": "preannotate.outside.serializers.KINDS",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "forelabel.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
