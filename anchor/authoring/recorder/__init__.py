"""Watches a person do a task once, and writes it down with its lock. Nothing is done a second time."""
