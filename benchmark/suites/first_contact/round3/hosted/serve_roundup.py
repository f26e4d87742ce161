"""Serves a Roundup tracker, made from the shipped template that the environment names."""

import os
import sys
from functools import cache
from pathlib import Path

from roundup import configuration, date, init, instance, password
from roundup.cgi.wsgi_handler import RequestDispatcher
from shared import hosting

TEMPLATE = os.environ["HOSTED_TEMPLATE"]
ISSUE, ASSIGNEE = os.environ["HOSTED_ISSUE"], os.environ["HOSTED_ASSIGNEE"]
HOME = hosting.FOLDER / "tracker"
USERS = (
    ("alima", "Ana Lima", "4102"),
    ("alimacosta", "Ana Lima Costa", "4120"),
    ("bokafor", "Ben Okafor", "4377"),
    ("cwei", "Chen Wei", "4518"),
    ("dsingh", "Dara Singh", "4631"),
    ("dsinghal", "Dara Singhal", "4613"),
)
ISSUES = (
    ("Printer jams", "It stops on every second page."),
    ("Printer jams on labels", "Only with the large labels."),
    ("VPN drops", "About once an hour."),
    ("VPN drops at night", "The backup does not finish."),
    ("Desk phone is silent", "It does not ring."),
    ("Desk phone is silent after transfer", "The caller hears nothing."),
)
REPLIES = {"Desk phone is silent": (("dsingh", "Sorry, wrong issue."), ("dsinghal", "Mine is silent too."))}
# Each is a page, a text in it, and what is put after that text.
PATCHES = {
    # The editor would fetch its icons and a dictionary from CDNs.
    "jinja2": ("issue.item.html", "new SimpleMDE({", " autoDownloadFontAwesome: false, spellChecker: false,"),
    # As shipped, the form that removes a note sends a GET, which Roundup refuses.
    "responsive": ("bug.item.html", '<form style="padding:0"', ' method="POST"'),
}


def patch(name: str, text: str, addition: str) -> None:
    page = HOME / "html" / name
    page.write_text(page.read_text("utf-8").replace(text, text + addition), "utf-8")


def install() -> None:
    init.install(str(HOME), str(Path(sys.prefix, "share", "roundup", "templates", TEMPLATE)))
    # No mail is sent.
    (HOME / "detectors" / "nosyreaction.py").unlink(missing_ok=True)
    if TEMPLATE in PATCHES:
        patch(*PATCHES[TEMPLATE])
    config = configuration.CoreConfig()
    settings = {
        "TRACKER_HOME": str(HOME),
        "TRACKER_NAME": "Help desk",
        "TRACKER_WEB": "http://127.0.0.1/",
        "RDBMS_BACKEND": "sqlite",
        "MAIL_DOMAIN": "example.test",
        "MAIL_HOST": "127.0.0.1",
        "MAIL_DEBUG": str(hosting.FOLDER / "mail"),
        "TEMPLATE_ENGINE": "jinja2" if TEMPLATE == "jinja2" else "zopetal",
        "STATIC_FILES": "" if TEMPLATE == "classic" else "static",
        # Every row logs in, so logging in is quick and has no limit.
        "WEB_LOGIN_ATTEMPTS_MIN": 0,
        "PASSWORD_PBKDF2_DEFAULT_ROUNDS": 1000,
    }
    for key, value in settings.items():
        config[key] = value
    config.save(str(HOME / "config.ini"))


def seed() -> None:
    tracker = instance.open(str(HOME))
    tracker.init(password.Password(hosting.PASSWORD, config=tracker.config))
    db = tracker.open("admin")
    # Where a template has developers, only they can be given an issue.
    staff = "User,Developer" if "developer" in db.security.role else "User"
    for name, real, phone in USERS:
        db.user.create(username=name, realname=real, phone=phone, address=f"{name}@example.test", roles=staff)
    if "coordinator" in db.security.role:
        db.user.set("1", roles="Admin,Coordinator")
    for title, text in ISSUES:
        thread = (("admin", text), *REPLIES.get(title, ()))
        notes = [db.msg.create(content=said, author=author, date=date.Date()) for author, said in thread]
        db.getclass(ISSUE).create(title=title, messages=notes, priority="3", status="1", **{ASSIGNEE: "bokafor"})
    db.commit()
    db.close()
    own = HOME / "db" / "db"
    own.rename(hosting.DATABASE)
    own.symlink_to(hosting.DATABASE)


@cache
def dispatcher(port: str) -> RequestDispatcher:
    """A tracker must be told its own address, which is not known before the server listens."""
    config = configuration.CoreConfig(str(HOME))
    config["TRACKER_WEB"] = f"http://127.0.0.1:{port}/"
    config.save()
    return RequestDispatcher(str(HOME))


hosting.end_with_parent()
install()
seed()
hosting.serve(lambda environ, start: dispatcher(environ["SERVER_PORT"])(environ, start))
