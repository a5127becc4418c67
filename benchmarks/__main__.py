"""Make the data, run each pair, and print a Markdown table. Exit 1 if a floor does not hold."""

from __future__ import annotations

import argparse
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks.cases import CASES, DATA, Bench, Pair
from benchmarks.measure import Invalid, Run, python

_LIBRARIES = ("numpy", "pandas", "pyarrow", "scikit-learn")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}")
    parser.add_argument("--scale", type=float, default=1, help="0.1 makes the data a tenth")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--clock", choices=("cpu", "wall"), default="cpu")
    parser.add_argument("--data", type=Path, default=DATA, help="where the data is kept")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]}; choose from {', '.join(CASES)}")
    bench = Bench(options.scale, options.repeats, options.clock, options.data)

    # An installed package comes compiled, as the libraries that we are timed against do.
    python("-m", "compileall", "-q", Path(__file__).parent.parent / "metricaudit")

    print(f"{_machine()} Times are {'wall-clock' if bench.clock == 'wall' else 'CPU'} seconds.\n")
    print("| Case | metricaudit | Against | Its time and memory | Ratio | Floor | Holds |")
    print("|---|--:|---|--:|--:|---|---|", flush=True)
    status = 0
    for name in options.cases or CASES:
        try:
            for pair in CASES[name](bench):
                print(_row(bench, pair), flush=True)
                status = max(status, not all(pair.floors.values()))
        except Invalid as why:
            print(f"{name}: {why}", file=sys.stderr)
            status = 2
    return int(status)


def _row(bench: Bench, pair: Pair) -> str:
    def cost(run: Run) -> str:
        return f"{bench.seconds(run):.2f} s, {run.megabytes:,.0f} MB"

    missed = [floor for floor, holds in pair.floors.items() if not holds]
    verdict = f"**no**: {', '.join(missed)}" if missed else "yes"
    cells = (pair.case, cost(pair.ours), pair.against, cost(pair.theirs), pair.ratio)
    return f"| {' | '.join((*cells, ', '.join(pair.floors), verdict))} |"


def _machine() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{next(names, platform.machine())}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}. Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in _LIBRARIES)}."
    )


if __name__ == "__main__":
    sys.exit(main())
