"""Real applications that the engine had not met when their round was first measured."""

from __future__ import annotations

from benchmark.suites.apps import Apps
from benchmark.suites.first_contact import round1, round2, round3, round4

ROUNDS = (round1.FAMILIES, round2.FAMILIES, round3.FAMILIES, round4.FAMILIES)


def create(seed: int) -> Apps:
    """A row's category names its round and its family. The seed changes nothing."""
    families = {f"round {number}: {each.name}": each for number, listed in enumerate(ROUNDS, 1) for each in listed}
    return Apps("first-contact", families)
