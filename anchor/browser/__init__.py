"""Launching, observing and acting on a page, and watching its writes."""
