"""Plain pytest-playwright suites, written for the oldest release of three applications and run on the later ones."""
