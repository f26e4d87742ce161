"""The built-in executors. They use the public API only, and load through entry points."""
