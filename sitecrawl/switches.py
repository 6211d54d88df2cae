"""Turns rules off by name, so that `benchmarks rules` can measure the results without each."""

import os

# In the environment, because it must reach the processes that parse.
RULES_OFF = frozenset(os.environ.get("SITECRAWL_RULES_OFF", "").split())


def is_on(rule: str) -> bool:
    return rule not in RULES_OFF
