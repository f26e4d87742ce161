"""Keeps a finished product on loopback, whatever address is typed into it."""

import os
import socket
import sys

_OWN = (None, "", "127.0.0.1", "::1", "localhost")


def refuse_other_hosts() -> None:
    def check(event: str, arguments: tuple) -> None:
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            host = arguments[0]
        elif event == "socket.connect" and isinstance(arguments[1], tuple):
            host = arguments[1][0]
        else:
            return
        if (host.decode() if isinstance(host, bytes) else host) not in _OWN:
            print(f"refused to reach {host}", file=sys.stderr, flush=True)
            raise socket.gaierror(socket.EAI_NONAME, f"{host} is not loopback")

    # A proxy on loopback would carry a request further.
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    sys.addaudithook(check)


def free_port() -> int:
    """For a server that must be told its port before it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
