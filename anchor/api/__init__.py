"""`run`, `Steps` and their async forms: they check their arguments and call the engine."""
