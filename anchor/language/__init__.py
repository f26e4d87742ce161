"""Word lists, and comparing labels, texts, numbers and dates. No browser."""
