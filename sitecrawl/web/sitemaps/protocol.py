"""The constants of sitemaps.org 0.9."""

NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
CHANGE_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")
MAX_URLS = 50_000
MAX_FILE_BYTES = 50 * 2**20
MAX_URL_LENGTH = 2047
