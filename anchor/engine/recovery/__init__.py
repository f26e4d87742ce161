"""One module per way of getting a step back on course."""
