"""The tools, with their parameters and replies. The modules above this package are the plumbing that they share."""
