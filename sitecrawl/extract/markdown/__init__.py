"""From standardized HTML to Markdown: flatten to a few plain tags, convert, restore what was held, check."""
