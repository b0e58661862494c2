"""What the tests share. They run against the installed package."""

import subprocess
import sys
from pathlib import Path

import keygrid

ROOT = Path(__file__).parents[3]
DUNGEON = keygrid.RuleSet.load("dungeon")
COMMAND = str(Path(sys.executable).with_name("keygrid"))

# Many blocks and no way to the exit, so the `plain` strategy has a vast number of states to visit.
ENDLESS = "\n".join(["@............#!", *["..%.%.%.%.%..##", ".............##"] * 6])


def command(*args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Runs the `keygrid` that the package installs."""
    return subprocess.run([COMMAND, *args], input=stdin, capture_output=True, text=True)
