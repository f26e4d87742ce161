"""The step loop: ground, act, verify, recover."""
