"""Serves a bicycle workshop's job book in NiceGUI."""

import importlib
import os
import socket
import threading
import time

import bike_store
from shared import hosting
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"


class WithPolicy:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def add_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"content-security-policy", hosting.POLICY.encode())]
            await send(message)

        await self.app(scope, receive, add_policy)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def announce_when_open(port: int) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                break
        time.sleep(0.05)
    hosting.announce(port)


hosting.end_with_parent()
bike_store.seed()
# On import, NiceGUI chooses its storage in the working folder and may load Matplotlib.
os.chdir(hosting.FOLDER)
os.environ["MATPLOTLIB"] = "false"
# Under pytest's variable, NiceGUI would ignore the port that it is given.
os.environ.pop("PYTEST_CURRENT_TEST", None)
nicegui = importlib.import_module("nicegui")
importlib.import_module("bike_pages")
nicegui.app.add_middleware(WithPolicy)
port = free_port()
threading.Thread(target=announce_when_open, args=(port,), daemon=True).start()
nicegui.ui.run(host=HOST, port=port, title="Spoke & Chain", show=False, reload=False)
