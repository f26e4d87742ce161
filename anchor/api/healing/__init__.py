"""`anchor.healing`: the caller's own Playwright actions, learned while they work and healed when they break."""
