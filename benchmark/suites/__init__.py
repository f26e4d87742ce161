"""One module or package per suite, each with `create(seed) -> Suite`."""
