"""Clients for local models, and the prompts that they are given."""
