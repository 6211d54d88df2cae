"""Which pages the site's own text links to most."""

from collections import Counter

from sitecrawl.snapshot.run import Run
from sitecrawl.text.markdown import link_targets


def count_mentions(run: Run) -> Counter[str]:
    """For each URL, how many pages link to it in their text, counted over a sample."""
    mentions = Counter[str]()
    for page in run.sample():
        targets = link_targets(page.markdown)
        mentions.update({target.partition("#")[0] for target in targets if target.startswith("http")})
    return mentions
