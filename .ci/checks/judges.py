"""judges.py KEYGRID FOLDER: each subfolder names a rule set, and holds samples and an oracle.py."""

import json
import random
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

GENERATED = 60
OUT_OF_BUDGET = 3


def inputs(folder: Path) -> Iterator[tuple[str, str]]:
    """Each input with the output that the judge expects."""
    for sample in sorted(folder.glob("*.in")):
        yield sample.read_text(), sample.with_suffix(".out").read_text()
    oracle = runpy.run_path(str(folder / "oracle.py"))
    for seed in range(GENERATED):
        text = "".join(f"{line}\n" for line in oracle["gen"](random.Random(seed)))
        yield text, "".join(f"{line}\n" for line in oracle["solve"](text))


def check(keygrid: str, rules: str, text: str, expected: str) -> bool:
    """Exits on a wrong answer. Returns whether the plain search, too, finished and agreed."""

    def run(command: str, *flags: str, may_give_up: bool = False) -> str | None:
        line = [keygrid, command, "--rules", rules, *flags]
        done = subprocess.run(line, input=text, capture_output=True, text=True, check=False)
        if may_give_up and done.returncode == OUT_OF_BUDGET:
            return None
        if done.returncode != 0:
            sys.exit(f"{line} exits with {done.returncode}: {done.stdout}{done.stderr}on\n{text}")
        return done.stdout

    # The plain search is exponential in the pickups, of which some posted cases have many.
    plain = run("solve", "--strategy", "plain", "--max-states", "300000", may_give_up=True)
    for found in [run("solve"), plain or expected]:
        if found != expected:
            sys.exit(f"{rules}: expected\n{expected}but got\n{found}on\n{text}")
    for case in map(json.loads, (run("solve", "--json", "--route") or "").splitlines()):
        if case.get("route") is not None:
            run("replay", "--case", str(case["case"]), f"--route={case['route']}")
    return plain is not None


def main(keygrid: str, data: str) -> None:
    folders = sorted(path.parent for path in Path(data).glob("*/oracle.py"))
    if not folders:
        sys.exit(f"no judges in {data}")
    for folder in folders:
        pairs = list(inputs(folder))
        plain = sum(check(keygrid, folder.name, text, expected) for text, expected in pairs)
        if 4 * plain < len(pairs):
            sys.exit(f"{folder.name}: the plain search finished only {plain} inputs")
        print(f"{folder.name}: {len(pairs)} inputs match, {plain} under the plain search too")


if __name__ == "__main__":
    main(*sys.argv[1:])
