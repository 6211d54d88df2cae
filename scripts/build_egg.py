"""Pack the project for Scrapyd: python scripts/build_egg.py [FILE]

scrapyd-deploy would build one with setuptools, which leaves out the package's data files.
"""

import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def build_egg(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as egg:
        for file in sorted((ROOT / "sitecrawl").rglob("*")):
            if "__pycache__" not in file.parts:
                egg.write(file, file.relative_to(ROOT))
        egg.writestr("EGG-INFO/PKG-INFO", "Metadata-Version: 2.1\nName: project\nVersion: 1.0\n")
        egg.writestr("EGG-INFO/entry_points.txt", "[scrapy]\nsettings = sitecrawl.settings\n")


if __name__ == "__main__":
    build_egg(egg := Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "sitecrawl.egg")
    print(egg)
