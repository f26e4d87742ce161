"""Reads the text that names a model: `[PROVIDER:]NAME[@URL][#OPTION=VALUE&...]`."""

from __future__ import annotations

import math
import os
import re
from urllib.parse import parse_qsl, urlsplit

from attrs import frozen

from anchor.core.errors import AnchorError
from anchor.models.local.catalogue import SUGGESTED, is_a_file

DEFAULT_MODEL = f"local:{SUGGESTED}"
PROVIDERS = ("local", "ollama", "openai")
OPTIONS = ("context", "threads", "timeout", "key_env")
_LOCAL_OPTIONS = ("context", "threads")
_SERVER_OPTIONS = ("context", "timeout", "key_env")
_MOST_THREADS = 512  # llama.cpp's own limit.
_LARGEST_CONTEXT = 2**24
KEY_SETTING = "ANCHOR_MODEL_KEY"
OLLAMA_PORT = 11434
CONTEXT_TOKENS = 8192
TIMEOUT_SECONDS = 300.0  # Loading a model and reading a page's worth of prompt takes minutes on a laptop's CPU.


@frozen(kw_only=True)
class ModelSpec:
    provider: str
    name: str
    url: str = ""
    key_env: str | None = None
    """The environment variable that must hold the key."""
    context: int = CONTEXT_TOKENS
    threads: int | None = None
    timeout: float = TIMEOUT_SECONDS

    def key(self) -> str | None:
        setting = self.key_env or KEY_SETTING
        key = os.environ.get(setting, "").strip()
        if self.key_env and not key:
            raise AnchorError(f"the model {self.name} needs a key: set the environment variable {setting}")
        if not (key.isascii() and key.isprintable()):
            raise AnchorError(f"{setting} holds characters that a key cannot have")
        return key or None


def parse_spec(text: str) -> ModelSpec:
    text = text.strip()
    # A folder's name may hold a "#".
    file = re.fullmatch(r"(.*\.gguf)(#|$)(.*)", text, re.IGNORECASE)
    rest, _, option_text = file.groups() if file else text.partition("#")
    name, url = re.split(r"@(?=\w+://)|@(?=[\w.]+:\d+(?:/|$))|$", rest, maxsplit=1)
    provider, separator, bare_name = name.partition(":")
    if separator and provider in PROVIDERS:
        name = bare_name
    else:
        provider = "local" if is_a_file(name) and not url else "ollama"
    if provider == "local" and name:
        return _local_spec(name, url, option_text)
    if not name or "://" in name or any(character.isspace() for character in name):
        raise AnchorError(f"a model is named like {DEFAULT_MODEL}, qwen3.5:4b or openai:NAME@http://HOST:PORT/v1")
    options = _options(name, option_text, _SERVER_OPTIONS)
    key_env = options.get("key_env")
    if key_env and not key_env.isidentifier():
        raise AnchorError(f"the model {name}: key_env is the name of an environment variable, not the key itself")
    if not url and provider == "openai":
        url = os.environ.get("OPENAI_BASE_URL", "")
        if not url:
            raise AnchorError(f"say where {name} is served: openai:{name}@http://HOST:PORT/v1, or set OPENAI_BASE_URL")
        # That key goes only to the server that it was set beside.
        key_env = key_env or ("OPENAI_API_KEY" if os.environ.get("OPENAI_API_KEY") else None)
    return ModelSpec(
        provider=provider,
        name=name,
        url=_checked_address(name, url or os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"),
        key_env=key_env,
        context=math.ceil(_positive(name, "context", options.get("context", CONTEXT_TOKENS))),
        timeout=_positive(name, "timeout", options.get("timeout", TIMEOUT_SECONDS)),
    )


def _local_spec(name: str, url: str, option_text: str) -> ModelSpec:
    if url:
        raise AnchorError(f"the model local:{name} runs in this process, so it takes no address")
    options = _options(name, option_text, _LOCAL_OPTIONS)
    return ModelSpec(
        provider="local",
        name=name,
        context=_count(name, "context", options.get("context", CONTEXT_TOKENS), _LARGEST_CONTEXT),
        threads=_count(name, "threads", options["threads"], _MOST_THREADS) if "threads" in options else None,
    )


def _options(name: str, text: str, known: tuple[str, ...]) -> dict[str, str]:
    options = dict(parse_qsl(text, keep_blank_values=True))
    if unknown := [option for option in options if option not in known]:
        raise AnchorError(f"the model {name} has the unknown option {unknown[0]!r}; use {', '.join(known)}")
    return options


def _count(name: str, option: str, value: str | int, most: int) -> int:
    if (count := math.ceil(_positive(name, option, value))) > most:
        raise AnchorError(f"the model {name}: {option} may be at most {most}, not {value}")
    return count


def _checked_address(name: str, address: str) -> str:
    """Take a full address, or `host[:port]` as Ollama's own setting does."""
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        port = parts.port
    except ValueError:
        raise AnchorError(f"the address of the model {name} has a bad host or port") from None
    if parts.username or parts.password or parts.query:
        raise AnchorError(f"the address of the model {name} may hold no password or query; put keys in {KEY_SETTING}")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise AnchorError(f"the address of the model {name} must look like http://HOST:PORT, not {address!r}")
    if "://" not in address and port is None:
        parts = parts._replace(netloc=f"{parts.netloc}:{OLLAMA_PORT}")
    return parts.geturl().rstrip("/")


def _positive(name: str, option: str, value: str | float) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise AnchorError(f"the model {name}: {option} must be a number above zero, not {value!r}")
    return number
