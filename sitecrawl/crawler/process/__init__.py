"""Running a job without Scrapy's command: in this process, or as a child of the Python API."""
