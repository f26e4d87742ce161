"""Finds and reads what an `extract` names."""
