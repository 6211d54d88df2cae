"""The Scrapy side: the only package that imports it."""
