"""A batch on many machines: Celery carries a task for each site, and Redis also holds the leases and the results."""
