"""Pure: turns the evidence of a step into a verdict, which names its proof or its cause."""
