"""limits.py KEYGRID [WORD]: runs the trials of limits_table.py, or those whose name has WORD."""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from limits_inputs import MIB, Files, Padded, building
from limits_table import LIMITS, Limit, Outcome

ADDRESS_SPACE = 1536 * MIB
HANG_SECONDS = 120
MOST_THREADS = 256


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        with open(folder / name, "wb") as file:
            if isinstance(content, Padded):
                content.write(file)
            else:
                file.write(content.encode())


def run(keygrid: Path, command: str, files: Files) -> tuple[int, str]:
    """The exit code, and all that was printed or written to a page."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, files)
        done = subprocess.run(
            [keygrid, *command.split()],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=HANG_SECONDS,
            check=False,
        )
        return done.returncode, (done.stdout + b"".join(map(Path.read_bytes, folder.glob("*.html")))).decode()


def fault(keygrid: Path, limit: Limit, size: int, expected: Outcome) -> str | None:
    """What is wrong with the run on an input of `size`, if anything."""
    try:
        code, said = run(keygrid, limit.command.format(size), limit.files(size))
    except subprocess.TimeoutExpired:
        return f"still running after {HANG_SECONDS} s"
    if code != expected.code or not re.search(expected.pattern, said):
        return f"expected exit {expected.code} and /{expected.pattern}/, but got exit {code} and {said[:300]!r}"
    if expected != limit.past and re.search(limit.past.pattern, said):
        return f"got /{limit.past.pattern}/ within the limit"
    return None


def thread_fault(keygrid: Path, jobs: int) -> str | None:
    """Counts the threads in the middle of a batch, which a full pipe keeps from ending."""
    cases = 40_000
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), building("$", cases=cases))
        command = [str(keygrid), "solve", "level", "--json", "--jobs", str(jobs)]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, bufsize=0) as process:
            assert process.stdout
            answers = 0
            while answers < cases // 2 and (chunk := process.stdout.read(MIB)):
                answers += chunk.count(b"\n")
            threads = len(os.listdir(f"/proc/{process.pid}/task"))
            answers += process.communicate(timeout=HANG_SECONDS)[0].count(b"\n")
    if (process.returncode, answers, threads) == (0, cases, MOST_THREADS):
        return None
    return f"got exit {process.returncode} and {answers} answers from {threads} threads"


def trials(keygrid: Path) -> Iterator[tuple[str, Callable[[], str | None]]]:
    for limit in LIMITS:
        for size, expected in limit.trials():
            yield f"{limit.name}, at {size:,}", partial(fault, keygrid, limit, size, expected)
    for jobs in [MOST_THREADS, MOST_THREADS + 1, 10**9]:
        yield f"threads, at {jobs:,}", partial(thread_fault, keygrid, jobs)


def main(keygrid: str, word: str = "") -> None:
    # Every run inherits these. With its arenas, glibc would reserve 64 MiB for each thread.
    os.environ["MALLOC_ARENA_MAX"] = "1"
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with ThreadPoolExecutor(2) as pool:
        runs = [(name, pool.submit(trial)) for name, trial in trials(Path(keygrid).resolve()) if word in name]
    faults = [f"{name}: {found}" for name, result in runs if (found := result.result())]
    print(*faults, f"limits: {len(runs) - len(faults)} of {len(runs)} trials passed", sep="\n")
    sys.exit(1 if faults or not runs else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
