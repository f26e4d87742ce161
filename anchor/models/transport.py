"""Posts JSON to a model's server, with bounded waits and retries."""

from __future__ import annotations

import ipaddress
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Any

import httpx
from attrs import frozen

from anchor.models.errors import ModelError
from anchor.models.spec import KEY_SETTING, ModelSpec

TRIES = 3
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30.0  # A server that asks for more is reported, so that a run never hangs on it.
CONNECT_SECONDS = 10.0
QUOTED_CHARACTERS = 300
_PASSING_STATUSES = (408, 409, 429)


@frozen
class Answer:
    status: int
    body: Mapping[str, Any]
    error: str | None
    """The server's own words, when it refused."""


def post(spec: ModelSpec, path: str, body: Mapping[str, Any], *, when_down: str) -> Answer:
    """Give the server's last answer. `when_down` tells a person how to start it."""
    key = spec.key()
    for tries_left in reversed(range(TRIES)):
        pause = FIRST_PAUSE_SECONDS * 2 ** (TRIES - 1 - tries_left)
        try:
            response = _send(spec, path, body, key)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ModelError(f"no model server answers at {spec.url} ({error}). {when_down}") from error
        except httpx.TimeoutException as error:
            # Asking again would only queue behind the request that is still running.
            raise ModelError(
                f"{spec.name} did not answer in {spec.timeout:g} s; use a smaller model, or add #timeout=SECONDS"
            ) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if not tries_left:
                raise ModelError(f"the connection to {spec.url} failed: {error}") from error
        else:
            pause = max(pause, _asked_pause(response))
            if not (tries_left and _may_pass(response) and pause <= LONGEST_PAUSE_SECONDS):
                break
        sleep(pause)
    if response.status_code in (401, 403):
        setting = spec.key_env or KEY_SETTING
        raise ModelError(f"{spec.url} refused access ({response.status_code}); put a valid key in {setting}")
    return _answer(response, key)


def _send(spec: ModelSpec, path: str, body: Mapping[str, Any], key: str | None) -> httpx.Response:
    return httpx.post(
        spec.url + path,
        json=body,
        headers={"Authorization": f"Bearer {key}"} if key else None,
        timeout=httpx.Timeout(spec.timeout, connect=CONNECT_SECONDS),
        trust_env=not _is_local(httpx.URL(spec.url).host),  # A proxy cannot reach this machine's loopback.
    )


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _may_pass(response: httpx.Response) -> bool:
    busy = response.status_code in _PASSING_STATUSES or response.is_server_error
    return busy and "insufficient_quota" not in response.text


def _asked_pause(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "0")
    try:
        return float(asked)
    except ValueError:
        pass
    try:
        return float((parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return 0.0


def _answer(response: httpx.Response, key: str | None) -> Answer:
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        body = {"error": response.text or "an empty reply"}
    error = body.get("error")
    if response.is_success and not error:
        return Answer(response.status_code, body, None)
    words = str(error.get("message", error) if isinstance(error, dict) else error or response.text)
    words = words.replace(key, "[key]") if key else words
    return Answer(response.status_code, body, " ".join(words.split())[:QUOTED_CHARACTERS])
