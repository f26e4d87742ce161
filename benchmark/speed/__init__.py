"""ANCHOR's speed beside that of a plain Playwright script: python -m benchmark.speed."""
