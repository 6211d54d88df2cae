"""Real parts for tests: a loopback server, and the command run against it."""
