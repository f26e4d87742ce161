"""Shared by the programs in this folder, which run in a release's own environment and cannot import ANCHOR."""

import os
import shutil
import threading
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

FOLDER = Path(os.environ["HOSTED_FOLDER"])
PASSWORD = os.environ["HOSTED_PASSWORD"]
POLICY = os.environ["HOSTED_POLICY"]
DATABASE = FOLDER / "live.sqlite3"


def end_with_parent() -> None:
    """The parent holds the other end of standard input, so it closes however the parent ends."""

    def wait() -> None:
        while os.read(0, 1):
            pass
        shutil.rmtree(FOLDER, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def announce(port: int) -> None:
    draft = FOLDER / "port.part"
    draft.write_text(str(port))
    draft.rename(FOLDER / "port")


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


def serve(application) -> None:
    def with_policy(environ, start_response):
        def start(status, headers, *error):
            return start_response(status, [*headers, ("Content-Security-Policy", POLICY)], *error)

        return application(environ, start)

    server = make_server("127.0.0.1", 0, with_policy, _Server)
    announce(server.server_port)
    server.serve_forever()
