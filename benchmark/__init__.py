"""The benchmark suites and their runner: `python -m benchmark.run`."""
