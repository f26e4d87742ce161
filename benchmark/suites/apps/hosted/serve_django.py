"""Serves a small shop's Django admin, in the skin and language that the environment names."""

import os

import django
import hosting
from django.conf import settings
from django.core.management import call_command

SKIN = os.environ["HOSTED_SKIN"]
CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")

hosting.end_with_parent()
settings.configure(
    SECRET_KEY=os.urandom(24).hex(),
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF="shop.urls",
    INSTALLED_APPS=[*([SKIN] if SKIN else []), *(f"django.contrib.{name}" for name in CONTRIB), "shop"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "shop.visits.record_visits",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(hosting.DATABASE)}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    # Every row logs in, and the password is thrown away with the process.
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    # The tables are made straight from the models, which is quicker than replaying migrations.
    MIGRATION_MODULES=dict.fromkeys(CONTRIB),
    LANGUAGE_CODE=os.environ["HOSTED_LANGUAGE"],
    TIME_ZONE="UTC",
    USE_TZ=False,
    STATIC_URL="/static/",
    LOGIN_REDIRECT_URL="/admin/",
    LOGGING={
        "version": 1,
        "handlers": {"log": {"class": "logging.StreamHandler"}},
        "root": {"handlers": ["log"], "level": "ERROR"},
    },
    JAZZMIN_SETTINGS={"use_google_fonts_cdn": False},
)
django.setup()


def main() -> None:
    # These need the settings above.
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.wsgi import get_wsgi_application
    from shop.seed import seed

    call_command("migrate", run_syncdb=True, verbosity=0)
    seed(hosting.PASSWORD)
    hosting.serve(StaticFilesHandler(get_wsgi_application()))


main()
