"""Run a benchmark: python benchmarks [NAME] [its options]. With no name, the comparison with other crawlers."""

import compileall
import sys
from importlib import import_module
from pathlib import Path

NAMES = (
    "speed",
    "overhead",
    "size",
    "sitemaps",
    "repeat",
    "cms",
    "order",
    "growth",
    "rendering",
    "search",
    "soak",
    "nights",
    "rules",
)

name = sys.argv.pop(1) if sys.argv[1:] and not sys.argv[1].startswith("-") else NAMES[0]
if name not in NAMES:
    sys.exit(f"There is no benchmark {name!r}; choose one of {', '.join(NAMES)}.")
# pip compiles what it installs, the peers too, but not an editable project.
compileall.compile_dir(Path(__file__).parents[1] / "sitecrawl", quiet=1)
import_module(name).main()
