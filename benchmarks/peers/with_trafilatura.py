"""trafilatura's extraction. Its own crawler keeps no text and would fetch each page twice, so this walks the links."""

import sys
from urllib.parse import urldefrag, urljoin
from urllib.request import urlopen

import trafilatura

queue = [sys.argv[1]]
seen, folder = set(queue), queue[0].rpartition("/")[0] + "/"
for url in queue:
    try:
        tree = trafilatura.load_html(urlopen(url).read())
    except OSError:
        continue
    for reference in {urldefrag(href).url for href in tree.xpath("//a/@href")}:
        link = urljoin(url, reference)
        if link.startswith(folder) and link.endswith(".html") and link not in seen:
            seen.add(link)
            queue.append(link)
    print(f"\nSource: {url}\n\n{trafilatura.extract(tree, url, output_format='markdown', include_links=True)}")
