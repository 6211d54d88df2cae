"""What the spider can be asked to do: crawl, list URLs, or check a file."""
