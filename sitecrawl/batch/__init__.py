"""Many sites, each in a process of its own, and never two at once on one host."""
