"""Serves changedetection.io from a data folder in its oldest format, which each release upgrades by itself.

The same server has the pages that are watched, under /shop/. The application keeps its data in memory and saves it
only now and then, so the judge reads and resets it here, under /.judge/.
"""

import importlib
import importlib.util
import json
import os
import shutil
import socket
import sys
import threading
import time
import uuid
from copy import deepcopy

from loopback import free_port, refuse_other_hosts
from shared import hosting

PORT = free_port()
STORE = hosting.FOLDER / "store"
# Each is a title, its page, its tag and the price on the page.
WATCHES = (
    ("Coffee grinder", "coffee-grinder", "kitchen", "74.50"),
    ("Coffee grinder Pro", "coffee-grinder-pro", "kitchen", "129.00"),
    ("Desk lamp", "desk-lamp", "office", "32.90"),
    ("Desk lamp shade", "desk-lamp-shade", "office", "11.40"),
    ("Rain jacket", "rain-jacket", "outdoor", "88.00"),
    ("Rain jacket, kids", "rain-jacket-kids", "outdoor", "46.25"),
)
PRICES = {page: price for _, page, _, price in WATCHES}


def text_of(page: str) -> str:
    return f"{page.replace('-', ' ').capitalize()}\nPrice: {PRICES.get(page, '19.99')}\nIn stock"


def seed() -> None:
    now = int(time.time())
    watching = {}
    for age, (title, page, tag, _) in enumerate(WATCHES, 1):
        key = str(uuid.uuid5(uuid.NAMESPACE_URL, page))
        checked = now - 60 * age
        (STORE / key).mkdir(parents=True)
        (STORE / key / "first.txt").write_text(text_of(page))
        (STORE / key / "history.txt").write_text(f"{checked},first.txt\n")
        url = f"http://127.0.0.1:{PORT}/shop/{page}"
        watching[key] = {"url": url, "title": title, "tag": tag, "last_checked": checked, "last_viewed": checked}
    # With this file in place, the application adds no watches of its own.
    settings = {"application": {"schema_version": 8}, "requests": {"workers": 1}}
    (STORE / "url-watches.json").write_text(json.dumps({"watching": watching, "settings": settings}))


class Judge:
    def __init__(self, store) -> None:
        self.store = store
        self.watches = {key: (watch, deepcopy(dict(watch))) for key, watch in store.data["watching"].items()}
        self.settings = deepcopy(store.data["settings"])
        self.files = shutil.copytree(STORE, hosting.FOLDER / "first")

    def records(self) -> dict:
        return {"watching": dict(self.store.data["watching"]), "settings": self.store.data["settings"]}

    def reset(self) -> None:
        watching = self.store.data["watching"]
        for key in set(watching) - set(self.watches):
            self.store.delete(key)
        for key, (watch, fields) in self.watches.items():
            shutil.rmtree(STORE / key, ignore_errors=True)
            shutil.copytree(self.files / key, STORE / key)
            for added in set(watch) - set(fields):
                del watch[added]
            watch.update(deepcopy(fields))
            # Taken out first, so that one which was deleted gets its old place back.
            watching.pop(key, None)
            watching[key] = watch
            # Reading the history also renews what the watch remembers of it.
            len(watch.history)
        self.store.data["settings"].update(deepcopy(self.settings))


def with_extras(application):
    def respond(environ, start_response):
        def start(status, headers, *error):
            return start_response(status, [*headers, ("Content-Security-Policy", hosting.POLICY)], *error)

        section, _, rest = environ["PATH_INFO"][1:].partition("/")
        if section == "shop":
            start("200 OK", [("Content-Type", "text/html")])
            lines = text_of(rest if rest in PRICES else "product").splitlines()
            return ["".join(f"<div>{line}</div>" for line in lines).encode()]
        if section == ".judge":
            if environ["REQUEST_METHOD"] == "POST":
                judge.reset()
            start("200 OK", [("Content-Type", "application/json")])
            return [json.dumps(judge.records(), default=str).encode()]
        return application(environ, start)

    return respond


def announce_when_listening() -> None:
    global judge
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", PORT)) == 0:
                break
        time.sleep(0.05)
    judge = Judge(web.datastore)
    hosting.announce(PORT)


def module(*names: str):
    """Give the first of these modules that the release has."""
    return importlib.import_module(next(filter(importlib.util.find_spec, names)))


# The application spawns processes, which import this file again.
if __name__ == "__main__":
    hosting.end_with_parent()
    refuse_other_hosts()
    seed()
    os.environ.update(
        # The old releases know only the second way to switch off the update check.
        DISABLE_VERSION_CHECK="true",
        GITHUB_REF="none",
        # The watched pages are on loopback.
        ALLOW_IANA_RESTRICTED_ADDRESSES="true",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        LOGGER_LEVEL="WARNING",
    )
    sys.argv[1:] = ["-d", str(STORE), "-h", "127.0.0.1", "-p", str(PORT)]
    web = module("changedetectionio.flask_app", "changedetectionio")
    web.app.wsgi_app = with_extras(web.app.wsgi_app)
    threading.Thread(target=announce_when_listening, daemon=True).start()
    module("changedetectionio.changedetection", "changedetectionio").main()
