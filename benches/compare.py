#!/usr/bin/env python3
"""Times keygrid against C that is written for each puzzle, and checks that they agree.

Both run as whole processes, in turns. The speed-up is the C's time divided by keygrid's, as the
median over the pairs of runs. Each benchmark is printed as a Markdown table, with its geometric
mean and its minimum. A workload that keygrid does not answer within a minute fails the run.
"""

import argparse
import hashlib
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from workloads import BENCHMARKS, generate, rules_of

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
# The compiled C and the inputs are kept until one of their sources changes.
SOURCES = [HERE / "compare.py", HERE / "workloads.py", *sorted((HERE / "c").glob("*.[ch]"))]
VERSION = hashlib.sha256(b"".join(source.read_bytes() for source in SOURCES)).hexdigest()[:8]
CACHE = ROOT / "target" / f"compare-{VERSION}"
# With unaligned loops, the C can lose a quarter of its speed by where its code happens to lie.
C_FLAGS = ["-O3", "-march=native", "-falign-loops=32"]
# A slow workload gets fewer runs, once keygrid has spent this long on it.
SECONDS_PER_WORKLOAD = 10


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: bytes
    # What the program said, if it failed.
    failure: str | None


def compiled(name: str) -> Path:
    binary = CACHE / name
    if not binary.exists():
        source = HERE / "c" / f"{name}.c"
        subprocess.run(["cc", *C_FLAGS, "-o", binary, source], check=True)
    return binary


def input_file(name: str, seed: str) -> Path:
    path = CACHE / f"{name}.{seed}.in"
    if not path.exists():
        partial = path.with_suffix(".part")
        partial.write_text(generate(name, seed))
        partial.rename(path)
    return path


def measure(command: list[str | Path], path: Path, cpu_time: bool) -> Run:
    with path.open("rb") as stdin:
        command = [compiled("measure"), *command]
        done = subprocess.run(command, stdin=stdin, capture_output=True, check=False)
    remarks, _, figures = done.stderr.decode(errors="replace").rstrip().rpartition("\n")
    wall, cpu, peak_bytes = figures.split()
    failure = f"exit code {done.returncode}: {remarks.strip()}" if done.returncode else None
    return Run(float(cpu if cpu_time else wall), int(peak_bytes), done.stdout, failure)


def agree(theirs: Run, ours: Run, has_routes: bool) -> bool:
    if not has_routes:
        return ours.output == theirs.output
    # A line of a route is made of moves, and so is never taken for an answer.
    lines = iter(ours.output.splitlines())
    return all(answer in lines for answer in theirs.output.splitlines())


def cells_of(runs: list[Run]) -> str:
    milliseconds = 1e3 * statistics.median(run.seconds for run in runs)
    megabytes = max(run.peak_bytes for run in runs) / 1e6
    return f"{milliseconds:7.1f} ms | {megabytes:5.0f} MB"


def speed_up(name: str, args: argparse.Namespace) -> float | None:
    """Prints the row of one workload, and returns its speed-up unless keygrid fails."""
    rules = rules_of(name)
    path = input_file(name, args.seed)
    in_c: list[str | Path] = [compiled("baseline")]
    if rules != "boj9328":
        in_c = [compiled("shelf"), rules]
    keygrid = [args.keygrid, "solve", "--rules", rules, "--jobs", args.jobs, "--timeout", "60"]
    if args.route:
        keygrid.append("--route")

    theirs: list[Run] = []
    ours: list[Run] = []
    while len(ours) < args.runs and sum(run.seconds for run in ours) < SECONDS_PER_WORKLOAD:
        theirs.append(measure(in_c, path, args.cpu_time))
        ours.append(measure(keygrid, path, args.cpu_time))
        if theirs[-1].failure:
            sys.exit(f"{name}: the C fails on {path} with {theirs[-1].failure}")
        if ours[-1].failure:
            print(f"| {name:18} | {cells_of(theirs)} | no answer | | |", flush=True)
            print(f"{name}: {ours[-1].failure}", file=sys.stderr)
            return None
        if not agree(theirs[-1], ours[-1], args.route):
            sys.exit(f"{name}: the answers differ on {path}")
    ratio = statistics.median(c.seconds / our.seconds for c, our in zip(theirs, ours, strict=True))
    print(f"| {name:18} | {cells_of(theirs)} | {cells_of(ours)} | {ratio:7.2f}x |", flush=True)
    return ratio


def run_benchmark(title: str, names: list[str], args: argparse.Namespace) -> bool:
    """Prints one table, and returns whether keygrid answered all of it."""
    print(f"| {title:18} |          C |   memory |    keygrid |   memory | speed-up |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = [ratio for name in names if (ratio := speed_up(name, args)) is not None]
    if ratios:
        print(
            f"\nThe geometric mean is {statistics.geometric_mean(ratios):.2f}x and the minimum "
            f"{min(ratios):.2f}x, over {len(ratios)} of {len(names)} workloads.\n"
        )
    return len(ratios) == len(names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"a benchmark ({', '.join(BENCHMARKS)}) or the start of a workload's name "
        "(default: all)",
    )
    parser.add_argument("--keygrid", help="the binary to time (default: a fresh release build)")
    parser.add_argument("--route", action="store_true", help="let keygrid print routes too")
    parser.add_argument(
        "--cpu-time", action="store_true", help="compare processor time, for a busy machine"
    )
    parser.add_argument("--runs", type=int, default=9, help="pairs of runs (default: 9)")
    parser.add_argument("--jobs", default="1", help="keygrid's threads (default: 1)")
    parser.add_argument("--seed", default="0", help="the seed of the inputs (default: 0)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    chosen: set[str] = set()
    for wanted in args.names or BENCHMARKS:
        every = (name for workloads in BENCHMARKS.values() for name in workloads)
        matches = BENCHMARKS.get(wanted) or [name for name in every if name.startswith(wanted)]
        if not matches:
            parser.error(f"no benchmark or workload is called {wanted}")
        chosen.update(matches)

    if args.keygrid is None:
        build = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
        subprocess.run(build, cwd=ROOT, check=True)
        args.keygrid = ROOT / "target" / "release" / "keygrid"
    CACHE.mkdir(parents=True, exist_ok=True)
    all_answered = True
    for title, workloads in BENCHMARKS.items():
        if names := [name for name in workloads if name in chosen]:
            all_answered &= run_benchmark(title, names, args)
    sys.exit(0 if all_answered else 1)


if __name__ == "__main__":
    main()
