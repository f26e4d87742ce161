"""Pure functions on a request's shape, and on whether two are the same write. No browser."""
