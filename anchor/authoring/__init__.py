"""Ways to make an automation: planning, recording and importing."""
