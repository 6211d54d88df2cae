"""Plain text and our own Markdown, as pure functions."""
