"""judges.py KEYGRID FOLDER: each subfolder names a rule set, and holds samples and an oracle.py."""

import json
import random
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

GENERATED = 60


def inputs(folder: Path) -> Iterator[tuple[str, str]]:
    """Each input with the output that the judge expects."""
    for sample in sorted(folder.glob("*.in")):
        yield sample.read_text(), sample.with_suffix(".out").read_text()
    oracle = runpy.run_path(str(folder / "oracle.py"))
    for seed in range(GENERATED):
        text = "".join(f"{line}\n" for line in oracle["gen"](random.Random(seed)))
        yield text, "".join(f"{line}\n" for line in oracle["solve"](text))


def check(keygrid: str, rules: str, text: str, expected: str) -> None:
    def run(command: str, *flags: str) -> str:
        line = [keygrid, command, "--rules", rules, *flags]
        return subprocess.run(line, input=text, capture_output=True, text=True, check=True).stdout

    # The general strategy is exponential in the letters, of which the posted cases have many.
    for flags in [[], ["--strategy", "general"]][: 1 if len(text) > 1000 else 2]:
        if (found := run("solve", *flags)) != expected:
            sys.exit(f"{rules} {flags}: expected\n{expected}but got\n{found}on\n{text}")
    for case in map(json.loads, run("solve", "--json", "--route").splitlines()):
        if case["status"] == "solved":
            run("replay", "--case", str(case["case"]), "--route", case["route"])


def main(keygrid: str, data: str) -> None:
    folders = sorted(path.parent for path in Path(data).glob("*/oracle.py"))
    if not folders:
        sys.exit(f"no judges in {data}")
    for folder in folders:
        pairs = list(inputs(folder))
        for text, expected in pairs:
            check(keygrid, folder.name, text, expected)
        print(f"{folder.name}: {len(pairs)} inputs match, and their routes replay")


if __name__ == "__main__":
    main(*sys.argv[1:])
