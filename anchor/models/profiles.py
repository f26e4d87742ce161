"""Reads a file that gives names to models."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlencode

from anchor.automation.text_files import read_toml
from anchor.core.errors import AnchorError
from anchor.models.spec import OPTIONS, PROVIDERS, parse_spec

FORMAT = 1
_KEYS = ("model", "provider", "url", *OPTIONS)


def load_profiles(path: str | Path) -> dict[str, str]:
    """Give each profile's model as `open_model` takes it, in the file's order."""
    document = read_toml(Path(path))
    if str(document.get("format", FORMAT)) != str(FORMAT):
        raise AnchorError(f"{path}: format {document['format']!r} is not known; this version reads format {FORMAT}")
    profiles = document.get("profiles")
    if not isinstance(profiles, dict) or not profiles:
        raise AnchorError(f'{path}: there are no profiles; write [profiles.NAME] and under it model = "..."')
    if stray := [key for key in document if key not in ("format", "profiles")]:
        raise AnchorError(f"{path}: unknown key {stray[0]!r}; a profile goes under [profiles.NAME]")
    models = {}
    for name, profile in profiles.items():
        try:
            models[name] = profile if isinstance(profile, str) else _model_text(profile)
            parse_spec(models[name])
        except AnchorError as error:
            raise AnchorError(f"{path}: profiles.{name}: {error}") from None
    return models


def _model_text(profile: object) -> str:
    if not isinstance(profile, dict):
        raise AnchorError("a profile is a model's name or a table")
    if unknown := [key for key in profile if key not in _KEYS]:
        raise AnchorError(f"unknown key {unknown[0]!r}; use {', '.join(_KEYS)}")
    text, provider = profile.get("model"), str(profile.get("provider", "")).strip().casefold()
    if not isinstance(text, str):
        raise AnchorError('it needs model = "NAME"')
    if provider not in ("", *PROVIDERS):
        raise AnchorError(f"provider is one of {', '.join(PROVIDERS)}, not {provider!r}")
    options = urlencode({key: profile[key] for key in OPTIONS if key in profile})
    return "".join(
        [
            f"{provider}:" if provider else "",
            text,
            f"@{profile['url']}" if "url" in profile else "",
            f"#{options}" if options else "",
        ]
    )
