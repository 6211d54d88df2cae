"""The repairs to a sitemap that may have lost some of its entries."""

GZIP_CUT_SHORT = "its gzip data is damaged or cut short; read as far as it goes"
XML_CUT_SHORT = "it is cut short; read as far as it goes"
CUT_SHORT = frozenset({GZIP_CUT_SHORT, XML_CUT_SHORT})
