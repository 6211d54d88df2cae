"""Fuzz one of our parsers with atheris: pip install atheris, then python scripts/fuzz.py TARGET -max_total_time=120"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sitecrawl", "fuzz_targets"]):
    import fuzz_targets


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in fuzz_targets.TARGETS:
        sys.exit(f"Name a target: {', '.join(fuzz_targets.TARGETS)}")
    target, words = fuzz_targets.TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as folder:
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()[:64]) for word in words)
        Path(folder, "words").write_text("".join(f'"{word}"\n' for word in escaped))
        seeds = Path(folder, "seeds")
        seeds.mkdir()
        (seeds / "all").write_text("".join(words))
        if sys.argv[1] == "html":
            for page in (Path(__file__).parents[1] / "tests" / "extract" / "golden").glob("*.html"):
                (seeds / page.name).write_bytes(page.read_bytes())
        atheris.Setup([sys.argv[0], str(seeds), f"-dict={folder}/words", "-timeout=10", *sys.argv[2:]], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
