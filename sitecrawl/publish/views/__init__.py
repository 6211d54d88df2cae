"""The output of the read-only commands, made from a snapshot or a list of URLs."""
