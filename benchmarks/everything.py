"""Runs every benchmark, one after another: python benchmarks/everything.py [NAME ...].

Each takes turns with its own baseline and prints its ratios.
The targets are in docs/operators/performance.md.
Needs `scripts/setup --group benchmarks`.
"""

import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(__file__).parent
SUPPORT = {"everything", "graph_baseline", "history", "serving"}


def main():
    known = sorted({file.stem for file in FOLDER.glob("*.py")} - SUPPORT)
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark {unknown.pop()!r}: choose from {', '.join(known)}.")
    failed = []
    for name in sys.argv[1:] or known:
        print(f"\n== {name}", flush=True)
        began = time.monotonic()
        if subprocess.run([sys.executable, FOLDER / f"{name}.py"], check=False).returncode:
            failed.append(name)
        print(f"({time.monotonic() - began:.0f} s)")
    sys.exit(f"These did not end well: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
