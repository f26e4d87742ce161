"""A tool hire shop: the traps of single-page applications and of redesigns."""
