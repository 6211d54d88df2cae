"""Rendering the pages that need it. Playwright is imported only when the first page does."""
