"""Starts one release of changedetection.io, and reads its watches and settings."""

from __future__ import annotations

from typing import Any

import httpx

from benchmark.suites.apps.changes import Record, Records
from benchmark.suites.apps.process import HostedApplication
from benchmark.suites.first_contact.round4.programs import PROGRAMS, SHARED

# What each release needs beyond its own requirements, which admit libraries that came later and break it.
_PINS = {
    "0.39.22.1": "flask-login==0.6.2 flask-wtf==1.0.1 wtforms==3.0.1 validators==0.20.0 setuptools<80",
    "0.45.26": "",
    "0.50.43": "",
    "0.60.10": "",
}
RELEASES = tuple(_PINS)

_TEXTS = (
    "body",
    "extract_text",
    "headers",
    "ignore_text",
    "include_filters",
    "notification_body",
    "notification_title",
    "notification_urls",
    "subtractive_selectors",
    "text_should_not_be_present",
    "trigger_text",
)
_SWITCHES = ("paused", "notification_muted", "check_unique_lines")
_SETTINGS = ("notification_urls", "global_ignore_text", "global_subtractive_selectors", "password", "all_paused")
_SECONDS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_ANSWER_SECONDS = 60


class ChangeDetection(HostedApplication):
    def __init__(self, release: str) -> None:
        requirements = [f"changedetection.io=={release}", *_PINS[release].split()]
        super().__init__(str(PROGRAMS / "serve_changedetection.py"), f"changedetection-{release}", requirements, SHARED)
        self.secrets = {}

    def reset(self) -> None:
        self._ask("POST")

    def records(self) -> Records:
        data = self._ask("GET")
        settings = data["settings"]["application"]
        tags = {key: tag["title"] for key, tag in settings.get("tags", {}).items()}
        general = {name: settings.get(name) or None for name in _SETTINGS}
        return {
            "watch": {key: _watch(watch, tags) for key, watch in data["watching"].items()},
            "settings": {1: {"name": "general", "interval": _interval(data["settings"]["requests"]), **general}},
        }

    def _ask(self, method: str) -> Any:
        answer = httpx.request(method, f"{self.url}/.judge/", timeout=_ANSWER_SECONDS, trust_env=False)
        return answer.raise_for_status().json()


def _watch(watch: dict[str, Any], tags: dict[str, str]) -> Record:
    """A watch is named by its address. What is blank or off is left out, however the release spells that."""
    labels = [tags.get(key, key) for key in watch["tags"]] if "tags" in watch else [watch["tag"] or ""]
    fields = {
        "title": watch["title"],
        "tags": ", ".join(labels),
        "interval": 0 if watch.get("time_between_check_use_default") else _interval(watch),
        **{name: watch.get(name) for name in _SWITCHES},
        **{name: _text(watch.get(name)) for name in _TEXTS},
    }
    return {"name": watch["url"], **{name: value for name, value in fields.items() if value}}


def _text(value: Any) -> str:
    return "; ".join(filter(None, value)) if isinstance(value, list) else str(value or "")


def _interval(owner: dict[str, Any]) -> int:
    return sum((owner["time_between_check"].get(unit) or 0) * seconds for unit, seconds in _SECONDS.items())
