"""Turns runs.jsonl files into a static report."""
