"""Installs Ollama and a small real model, and serves it on a free loopback port.

python -m benchmark.local_model smollm2:1.7b                       serve until interrupted
python -m benchmark.local_model smollm2:1.7b -- COMMAND ...        run a command, with OLLAMA_HOST set to the server
"""

from __future__ import annotations

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from attrs import frozen
from filelock import FileLock

from anchor import AnchorError
from benchmark.cache import cache_dir

START_SECONDS = 90
NICENESS = 10  # Inference takes every core that it is given, and the browser beside it has time-outs.

_WEIGHT_FILES = ["*.safetensors", "config.json", "generation_config.json", "*token*.json", "vocab.json", "merges.txt"]
_MODELFILE = '''FROM {folder}
TEMPLATE """{{{{- range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread {threads}
'''


@frozen
class Recipe:
    repository: str
    quantization: str


RECIPES = {
    "smollm2:135m": Recipe("HuggingFaceTB/SmolLM2-135M-Instruct", "q8_0"),
    "smollm2:360m": Recipe("HuggingFaceTB/SmolLM2-360M-Instruct", "q8_0"),
    "smollm2:1.7b": Recipe("HuggingFaceTB/SmolLM2-1.7B-Instruct", "q8_0"),
}


@contextmanager
def serve(name: str) -> Iterator[str]:
    """Make the model if the cache lacks it, and give the address of a server that has it."""
    if name not in RECIPES:
        raise AnchorError(f"there is no recipe for the model {name!r}; choose from {', '.join(RECIPES)}")
    home = cache_dir() / "ollama"
    home.mkdir(parents=True, exist_ok=True)
    address = f"127.0.0.1:{_free_port()}"
    environment = {
        **os.environ,
        "HOME": str(home),  # Ollama keeps a key and a history there.
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",  # Another server may be writing a model into the same cache.
        "OLLAMA_KEEP_ALIVE": "1h",
        "OLLAMA_FLASH_ATTENTION": "0",  # On a processor it is slower.
    }
    with FileLock(home / "program.lock"):
        program = _find_or_install(home / "program")
    with _server(program, environment, home / "server.log") as url:
        with FileLock(home / "models.lock"):
            if httpx.post(f"{url}/api/show", json={"model": name}, trust_env=False, timeout=60).is_error:
                _make(name, program, environment, home)
        yield url


def _find_or_install(prefix: Path) -> str:
    if found := shutil.which("ollama") or shutil.which("ollama", path=prefix / "bin"):
        return found
    if not (micromamba := shutil.which("micromamba")):
        raise AnchorError("Ollama is not installed. Put `ollama` on PATH, or `micromamba` to have it installed")
    _run([micromamba, "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge", "ollama=*=cpu*"])
    return str(prefix / "bin" / "ollama")


def _make(name: str, program: str, environment: dict[str, str], home: Path) -> None:
    try:
        from huggingface_hub import snapshot_download
    except ImportError as error:
        raise AnchorError("making a model needs one more package: pip install huggingface_hub") from error
    recipe = RECIPES[name]
    print(f"Making {name} from {recipe.repository}; this happens once.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        weights = Path(scratch) / "weights"
        snapshot_download(recipe.repository, local_dir=weights, allow_patterns=_WEIGHT_FILES)
        modelfile = Path(scratch) / "Modelfile"
        # Its threads spin while they wait for one another, so sharing a core with the browser is worse than leaving it.
        threads = max((psutil.cpu_count(logical=False) or 1) - 1, 1)
        modelfile.write_text(_MODELFILE.format(folder=weights, threads=threads), encoding="utf-8")
        _run([program, "create", name, "-f", str(modelfile), "-q", recipe.quantization], environment)


@contextmanager
def _server(program: str, environment: dict[str, str], log: Path) -> Iterator[str]:
    polite = ["nice", "-n", str(NICENESS)] if shutil.which("nice") else []
    with log.open("ab") as output:
        process = psutil.Popen([*polite, program, "serve"], env=environment, stdout=output, stderr=output)
    url = f"http://{environment['OLLAMA_HOST']}"
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise AnchorError(f"Ollama did not start; see {log}")
            time.sleep(0.2)
        yield url
    finally:
        _stop(process)


def _stop(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [*process.children(recursive=True), process]
        process.terminate()
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()


def _answers(url: str) -> bool:
    try:
        return httpx.get(f"{url}/api/version", trust_env=False).is_success
    except httpx.TransportError:
        return False


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def _run(command: list[str], environment: dict[str, str] | None = None) -> None:
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise AnchorError(f"`{' '.join(command)}` failed:\n{done.stderr[-2000:]}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmark.local_model", description="Serve a small real model on a free loopback port."
    )
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("command", nargs="*", help="after --, a command to run with OLLAMA_HOST set to the server")
    options = parser.parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped too.
    try:
        with serve(options.name) as url:
            if options.command:
                return subprocess.run(options.command, env={**os.environ, "OLLAMA_HOST": url}, check=False).returncode
            print(f"Serving until interrupted. Use: --model {options.name}@{url}", flush=True)
            while True:
                time.sleep(3600)
    except KeyboardInterrupt:
        return 130
    except (AnchorError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
