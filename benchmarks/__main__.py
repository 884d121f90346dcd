"""Run every benchmark, or the named ones, and print a Markdown table for each.

Each runs in a process of its own, so that none inherits the caches or the memory of another.
"""

import importlib
import math
import os
import resource
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Result

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s" and value < 1:
        return f"{1000 * value:.3g} ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def row(result: Result) -> str:
    peer = ratio = target = ""
    if result.peer is not None:
        times = result.peer / result.ours if result.ours else math.inf
        peer, ratio = f"{result.peer_name} {amount(result.peer, result.unit)}", amount(times, "×")
        if result.target is not None:
            target = f"{result.target:g} ×" + ("" if times >= result.target else " **missed**")
    peak = amount(None if result.peak_bytes is None else result.peak_bytes / 1e6, "MB")
    return (
        "| " + " | ".join([result.what, amount(result.ours, result.unit), peer, ratio, target, peak]) + " |"
    )


def report(name: str) -> None:
    # The engines print from C++, so the table keeps the real output to itself.
    with os.fdopen(os.dup(1), "w", buffering=1) as out, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        out.write(f"\n### {name}\n\n| What | Ours | Beside | Ratio | Target | Peak memory |\n")
        out.write("|---|--:|---|--:|--:|--:|\n")
        for result in importlib.import_module(f"benchmarks.bench_{name}").run():
            print(row(result), file=out)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"\nPeak of the process, peers and fits included: {peak / 1e9:.1f} GB.", file=out)


if __name__ == "__main__":
    names = sys.argv[1:] or NAMES
    if not set(names) <= set(NAMES):
        sys.exit(f"The benchmarks are: {', '.join(NAMES)}.")
    if not os.environ.get("VAR_WIDGET_DATA"):
        sys.exit("Set VAR_WIDGET_DATA to the folder of real tables; see CONTRIBUTING.md.")
    if len(names) == 1:
        report(names[0])
    else:
        sys.exit(max(subprocess.run([sys.executable, "-m", "benchmarks", name]).returncode for name in names))
