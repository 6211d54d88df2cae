"""One module for each file that a run publishes."""
