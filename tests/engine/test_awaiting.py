import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

import anchor
from tests.batch.desk import copy_automations, open_desk


def in_new_loop(coroutine):
    """pytest-playwright may be using this thread's loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def browsers(processes):
    alive = set()
    for process in processes:
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE and "--headless" in " ".join(process.cmdline()):
                alive.add(process)
    return alive


async def cancel_when(event, automation, **options):
    """Give the cancelled run's result, having seen its browser end."""
    before = browsers(psutil.Process().children(recursive=True))
    task = asyncio.create_task(anchor.run_async(automation, **options))
    while not event.is_set():
        assert not task.done(), task.result()
        await asyncio.sleep(0.02)
    started = browsers(psutil.Process().children(recursive=True)) - before
    assert started
    task.cancel()
    with pytest.raises(asyncio.CancelledError) as cancelled:
        await task
    deadline = time.monotonic() + 20
    while browsers(started) and time.monotonic() < deadline:
        await asyncio.sleep(0.05)
    assert not browsers(started)
    return cancelled.value.result


def test_cancelling_with_a_write_in_flight_ends_the_browser_and_says_unknown(tmp_path):
    with open_desk() as desk:
        desk.held = {"Ada"}
        params = {"base": desk.url, "name": "Ada", "zip": "1"}
        result = in_new_loop(cancel_when(desk.holding, copy_automations(tmp_path), params=params))
    assert (result.status, desk.names()) == ("unknown", ["Ada"])
    assert not list(tmp_path.glob("*.lock.json"))


def test_cancelling_ends_the_browser_even_when_a_callback_never_returns(tmp_path, page, monkeypatch):
    monkeypatch.setattr("anchor.api.awaiting.GRACE_SECONDS", 0.2)
    asked, answer = threading.Event(), threading.Event()

    def approve(_):
        asked.set()
        return answer.wait(120)

    automation = copy_automations(tmp_path)
    with open_desk() as desk:
        params = {"base": desk.url, "name": "Ada", "zip": "1"}
        assert anchor.run(automation, page=page, params=params)
        desk.save_path, params["name"] = "/other", "Bo"
        result = in_new_loop(cancel_when(asked, automation, params=params, guard="always", approve=approve))
        answer.set()
        for thread in threading.enumerate():
            if thread.name == "anchor-run":
                thread.join()
    assert (result.status, desk.names()) == ("unknown", ["Ada"])


def test_what_cannot_work_in_a_coroutine_says_what_does(tmp_path):
    automation, params = copy_automations(tmp_path), {"base": "http://127.0.0.1", "name": "Ada", "zip": "1"}

    async def misuse():
        with pytest.raises(anchor.AnchorError, match=r"await anchor\.run_async"):
            anchor.run(automation, params=params)
        with pytest.raises(anchor.AnchorError, match=r"async_api\.Page"):
            await anchor.run_async(automation, params=params, page=object())
        with pytest.raises(anchor.AnchorError, match="'base' is missing"):
            await anchor.run_async(automation)

    in_new_loop(misuse())
