"""From a response to a parsed page, in a pool of processes."""
