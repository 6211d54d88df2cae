"""What the commands that only read make of a snapshot or a list of URLs."""
