"""What a process does before it imports a job, to start sooner. Nothing here may import Scrapy at the top."""

from importlib import import_module

from sitecrawl.crawler.parsing import pool


def get_a_head_start(*, workers: int) -> None:
    """Starts `workers` parsers, which load their libraries on other cores while this process loads Scrapy."""
    pool.start_ahead(workers)
    # These inspect the whole call stack on import. From deep in a chain of imports, that takes a fifth of a second.
    for name in ("tls", "contextfactory"):
        import_module(f"scrapy.core.downloader.{name}")
