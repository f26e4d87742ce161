from pathlib import Path

import pytest

import anchor
from anchor.models.profiles import load_profiles

SAMPLE = Path(__file__).parent.parent / "samples" / "profiles-1.toml"
MODELS = {"small": "qwen3.5:4b", "lab": "openai:qwen3.5:9b@http://127.0.0.1:8080/v1#timeout=60&key_env=LAB_KEY"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_sample_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "profiles.toml"
    path.write_text(SAMPLE.read_text(), encoding=encoding, newline="\r\n")
    assert load_profiles(path) == MODELS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no profiles"),
        ("format = 2", "format 2 is not known"),
        ("[profiles.a\n", "line 1"),
        ("[profiles.a]\nmodel = qwen", "not valid TOML: .*line 2.*put texts in quotes"),
        ("[profiles.a]\nurl = 'http://box'", "profiles.a: it needs model"),
        ("[profiles.a]\nmodel = 'm'\nkey = 'k'", "profiles.a: unknown key 'key'"),
        ("[profiles.a]\nmodel = 'm'\nprovider = 'x'", "profiles.a: provider is one of local, ollama, openai"),
        ("[profiles.a]\nmodel = 'm'\ncontext = -1", "profiles.a: .*above zero"),
        ("[profiles]\na = 'm'\n[profile.b]\nmodel = 'm'", "unknown key 'profile'"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, text, message):
    path = tmp_path / "profiles.toml"
    path.write_text(text)
    with pytest.raises(anchor.AnchorError, match=rf"profiles\.toml: .*{message}"):
        load_profiles(path)
