"""Run the benchmarks, and print each figure beside its target."""

import argparse
import importlib
import sys
from pathlib import Path

from harness import NoData

TOPICS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def judge(row):
    """The row's target in words, and whether it is met."""
    bounds, met = [], True
    if row.at_least is not None:
        bounds.append(f"at least {row.at_least:g}")
        met &= row.value >= row.at_least
    if row.at_most is not None:
        bounds.append(f"at most {row.at_most:g}")
        met &= row.value <= row.at_most
    return ", ".join(bounds) + ("" if met else " MISSED"), met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=TOPICS, help=", ".join(TOPICS))
    parser.add_argument("--quick", action="store_true", help="small sizes only")
    options = parser.parse_args()
    missed = 0
    for topic in options.topics:
        print(f"\n## {topic}\n", flush=True)
        try:
            for row in importlib.import_module(f"bench_{topic}").run(options.quick):
                target, met = judge(row)
                missed += not met
                figure = f"{row.value:.4g} {row.unit}"
                print(f"{row.name:<64} {figure:<14} {target:<22} {row.note}".rstrip(), flush=True)
        except NoData:
            print("The rest needs the public data sets: set ISOPACH_DATA to their folder.")
    print(f"\n{missed} targets missed")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
