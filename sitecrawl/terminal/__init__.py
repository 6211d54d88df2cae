"""Terminal output: progress, summaries, tables, diffs and errors."""
