<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <!-- crawl.py puts the origin in, since it serves on whichever port is free. -->
  <url><loc>/archive/version-1.html</loc><lastmod>2024-05-01</lastmod></url>
</urlset>
