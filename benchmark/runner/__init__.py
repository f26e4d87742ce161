"""The runner behind `python -m benchmark.run`: jobs are planned, scheduled, and carried out in worker processes."""
