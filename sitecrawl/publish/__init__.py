"""Snapshot in, files out. The same run always gives the same bytes."""
