"""The TOML file, its parameters and secrets, and the lock file. No browser."""
