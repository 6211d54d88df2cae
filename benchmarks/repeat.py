"""What a second run of the unchanged Python manual costs, against the first."""

import tempfile

from harness import MANUALS, SITECRAWL, measure, nginx


def main() -> None:
    with nginx(MANUALS["Python"]) as served, tempfile.TemporaryDirectory() as out:
        costs, totals = [], []
        for _ in range(2):
            costs.append(measure([*SITECRAWL, served.origin, "-q", "-o", out]))
            totals.append(sum(int(line.split()[1]) for line in served.log.read_text().splitlines()))
    first, second = totals[0], totals[1] - totals[0]
    print(f"first  {costs[0]} {first:12,} bytes\nsecond {costs[1]} {second:12,} bytes")
    print(f"the second takes {second / first:.2%} of the bytes and {costs[1].cpu / costs[0].cpu:.1%} of the CPU time")


if __name__ == "__main__":
    main()
