"""From standardized HTML to Markdown: read it as blocks, write those with a converter, then check for losses."""
