"""The formats besides HTML that give a page. Each is turned into HTML first."""
