"""Addresses without their host, port or base path, so that what is learned on staging holds in production."""

from __future__ import annotations

from urllib.parse import unquote, urlsplit


def origin(url: str) -> str:
    parts = urlsplit(url)
    default_port = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].removesuffix(default_port)}".casefold()


def segments(url: str) -> list[str]:
    return [unquote(part) for part in urlsplit(url).path.split("/") if part]


def _folder(start: str) -> list[str]:
    return segments(start) if urlsplit(start).path.endswith("/") else segments(start)[:-1]


def endings(url: str, start: str) -> list[list[str]]:
    """The path, less each run of leading folders that it shares with the start address; shortest first."""
    path, folder = segments(url), _folder(start)
    shared = 0
    while shared < min(len(path), len(folder)) and path[shared] == folder[shared]:
        shared += 1
    return [path[cut:] for cut in range(shared, -1, -1)]


def portable(url: str, start: str) -> str:
    """A link's or a form's address as a clue."""
    if "://" not in url:
        return url
    parts = urlsplit(url)
    query = f"?{unquote(parts.query)}" if parts.query else ""
    return "/" + "/".join(endings(url, start)[0]) + query + (f"#{parts.fragment}" if parts.fragment else "")
