"""What the speed benchmark measures, and speed.json, which keeps every sample."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, median

import cattrs
from attrs import field, frozen

from anchor.core.errors import AnchorError

FORMAT = 1
SPEED_HEAD = ("What", "ANCHOR", "Compared with", "Ratio", "Target", "Met")

Samples = Mapping[str, Sequence[float]]
"""Each task's value in each round."""


@frozen(kw_only=True)
class Figure:
    title: str
    samples: Samples
    limit: float
    """The highest ratio that meets the target; the highest value if nothing is compared."""
    reference: Samples = field(factory=dict)
    reference_name: str = ""
    unit: str = "s"

    @property
    def ratio(self) -> float | None:
        return _typical(self.samples) / _typical(self.reference) if self.reference else None

    @property
    def is_met(self) -> bool:
        return (self.ratio or _typical(self.samples)) <= self.limit

    def cells(self) -> tuple[str, ...]:
        measured, met = f"{_typical(self.samples):.3f} {self.unit}", "yes" if self.is_met else "no"
        if self.ratio is None:
            return self.title, measured, "", "", f"{self.limit:g} {self.unit}", met
        reference = f"{self.reference_name}: {_typical(self.reference):.3f} {self.unit}"
        return self.title, measured, reference, f"{self.ratio:.2f}x", f"{self.limit:g}x", met


def _typical(samples: Samples) -> float:
    return fmean(median(rounds) for rounds in samples.values())


@frozen(kw_only=True)
class Measurement:
    format: int = FORMAT
    commit: str | None
    machine: str
    browser: str
    repeat: int
    figures: tuple[Figure, ...]
    failures: tuple[str, ...] = ()
    """Tasks that one side did not get right. They have no samples on either side."""

    def caption(self) -> str:
        left_out = f" Tasks left out because a run failed: {len(self.failures)}." if self.failures else ""
        return (
            f"Medians of {self.repeat} interleaved rounds, averaged over the tasks; targets are upper limits. "
            f"{self.machine}; {self.browser}; commit {self.commit or 'unknown'}.{left_out}"
        )


def write_measurement(measurement: Measurement, path: Path) -> None:
    data = cattrs.unstructure(measurement)
    for written, figure in zip(data["figures"], measurement.figures, strict=True):
        written |= {"median": _typical(figure.samples), "ratio": figure.ratio, "met": figure.is_met}
    path.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def read_measurement(path: Path) -> Measurement:
    try:
        measurement = cattrs.structure(json.loads(path.read_bytes()), Measurement)
        for figure in measurement.figures:
            figure.cells()
    except (OSError, ValueError, TypeError, ZeroDivisionError, cattrs.BaseValidationError) as error:
        raise AnchorError(f"{path}: not a result of python -m benchmark.speed: {error}") from None
    if measurement.format > FORMAT:
        raise AnchorError(f"{path}: format {measurement.format} is newer than this version reads ({FORMAT})")
    return measurement
