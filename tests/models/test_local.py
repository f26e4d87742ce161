"""Naming and fetching a local model. Running one is tested in tests/model."""

import hashlib
import json
import shutil
from contextlib import closing
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

import anchor
from anchor.cli import main
from anchor.models.local import catalogue, convert, fetch
from anchor.models.profiles import load_profiles
from anchor.models.spec import parse_spec
from benchmark.serving import Server

NAME = "smollm2-135m"
WEIGHTS = bytes(range(256)) * 40


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHOR_CACHE", str(tmp_path))


@pytest.mark.parametrize(
    ("text", "provider", "name", "threads"),
    [
        ("local:smollm3-3b#threads=2&context=512", "local", "smollm3-3b", 2),
        ("my models/C#/a.GGUF#threads=1", "local", "my models/C#/a.GGUF", 1),
        (r"local:C:\models\a.gguf", "local", r"C:\models\a.gguf", None),
        ("openai:a.gguf@http://127.0.0.1:1/v1", "openai", "a.gguf", None),
        ("smollm3-3b", "ollama", "smollm3-3b", None),
    ],
)
def test_a_local_model_is_named_by_its_prefix_or_its_file(text, provider, name, threads):
    spec = parse_spec(text)
    assert (spec.provider, spec.name, spec.threads) == (provider, name, threads)


def test_a_profile_may_name_a_local_model(tmp_path):
    (tmp_path / "p.toml").write_text('[profiles.a]\nprovider = "local"\nmodel = "smollm3-3b"\nthreads = 2')
    assert load_profiles(tmp_path / "p.toml") == {"a": "local:smollm3-3b#threads=2"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("local:smollm3-3b", "`anchor model fetch smollm3-3b`"),
        ("local:other", "path of a .gguf file"),
        ("absent.gguf", "absent.gguf cannot be read"),
        ("page.gguf", "not a GGUF file"),
        ("page.gguf#threads=0", "threads must be a number above zero"),
        ("page.gguf#context=1e30", "context may be at most"),
        ("page.gguf#timeout=5", "use context, threads"),
        ("local:smollm3-3b@http://127.0.0.1:1", "takes no address"),
    ],
)
def test_a_bad_local_model_is_refused_with_its_cause(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: object())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(anchor.AnchorError, match=cause):
        anchor.open_model(text)


def test_a_missing_extra_and_an_unknown_name_say_what_to_do(monkeypatch, capsys):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)
    with pytest.raises(anchor.AnchorError, match=r"anchor-web\[local\]"):
        anchor.open_model("local:smollm3-3b")
    assert (main(["model", "fetch"]), main(["model", "fetch", "other"])) == (2, 2)
    said = capsys.readouterr().err
    assert "anchor-web[local]" in said and "choose from smollm3-3b" in said


@pytest.fixture
def hub(monkeypatch):
    """Serves one file of weights, which the conversion only copies."""
    state = SimpleNamespace(body=WEIGHTS, stops_at=None, takes_ranges=True, starts=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.starts.append(int(self.headers["Range"].removeprefix("bytes=").removesuffix("-")))
            start = state.starts[-1] * state.takes_ranges
            self.send_response(206 if state.takes_ranges else 200)
            self.send_header("Content-Length", str(len(state.body) - start))
            self.end_headers()
            self.wfile.write(state.body[start : state.stops_at])

        def log_message(self, *args):
            pass

    with closing(Server(Handler)) as server:
        file = fetch._File("w.safetensors", server.url, len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
        monkeypatch.setattr(fetch, "_listing", lambda repository: ("revision", [file]))
        monkeypatch.setattr(convert, "convert", lambda folder, to, *_, **__: shutil.copy(folder / file.name, to))
        yield state


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_download_that_broke_off_is_resumed_and_leaves_only_the_model(hub, takes_ranges):
    hub.stops_at, hub.takes_ranges = 1000, takes_ranges
    with pytest.raises(anchor.AnchorError, match="again to resume"):
        fetch.fetch(NAME)
    assert not catalogue.fetched_path(NAME).exists()

    hub.stops_at = None
    assert fetch.fetch(NAME).read_bytes() == WEIGHTS
    assert not fetch.fetch(NAME).with_suffix(".download").exists()
    assert hub.starts == [0, 1000]


def test_a_damaged_download_is_not_kept(hub):
    hub.body = WEIGHTS[::-1]
    with pytest.raises(anchor.AnchorError, match="damaged"):
        fetch.fetch(NAME)
    hub.body = WEIGHTS
    assert fetch.fetch(NAME).read_bytes() == WEIGHTS


def test_too_little_space_is_found_before_anything_is_downloaded(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=len(WEIGHTS)))
    with pytest.raises(anchor.AnchorError, match="GB free"):
        fetch.fetch(NAME)
    assert hub.starts == []


def test_weights_of_another_kind_are_refused(tmp_path):
    header = json.dumps({"model.norm.weight": {"dtype": "F16", "shape": [1], "data_offsets": [0, 2]}}).encode()
    (tmp_path / "w.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + b"\0\0")
    (tmp_path / "config.json").write_text('{"model_type": "llama", "num_hidden_layers": 1}')
    with pytest.raises(anchor.AnchorError, match="F16"):
        convert.convert(tmp_path, tmp_path / "a.gguf", catalogue.RECIPES[NAME], progress=False)
