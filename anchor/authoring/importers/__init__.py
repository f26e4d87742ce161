"""Automations from the files of other recorders."""
