"""Models that run inside this process, and how they are fetched. Needs the extra `local`."""
