"""Which URLs are fetched, and in what order."""
