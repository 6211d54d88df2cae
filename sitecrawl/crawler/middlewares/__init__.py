"""Downloader and spider middlewares. Each makes one decision; `addon` gives their order."""
