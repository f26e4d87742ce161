"""Turns runs.jsonl files into a static report."""

from anchor_site.report import build

__all__ = ["build"]
