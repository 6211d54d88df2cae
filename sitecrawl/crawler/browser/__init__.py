"""Rendering the pages that need it. Playwright is imported only by `chromium`, and that only on first need."""
