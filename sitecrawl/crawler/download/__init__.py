"""What lies below the downloader middlewares: the HTTP handler, DNS, and the throttle of each host."""
