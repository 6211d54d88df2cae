"""A visit is normalized, matched with its twins, then stored."""
