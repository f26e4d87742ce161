"""Pure functions from a description or a remembered page to a control. No browser."""
