"""Measures the installed package: `python bindings/python/benches/bench.py`.

Each figure is the best of several rounds. All but the last are processor time.
"""

import os
import signal
import threading
import time
import timeit
from collections import deque
from collections.abc import Callable
from functools import partial

import keygrid
from keygrid import Description, Handler, Outcome, Properties, Setup, Step


def seconds(call: Callable[[], object], number: int) -> float:
    """The time of one call."""
    return min(timeit.repeat(call, timer=time.process_time, number=number, repeat=7)) / number


def plain_9328(text: str) -> list[int]:
    """BOJ 9328 as it is usually solved: one breadth-first search, in which doors wait for keys."""
    words = iter(text.split())
    answers = []
    for _ in range(int(next(words))):
        height, width = int(next(words)) + 2, int(next(words)) + 2
        rows = ["." * width, *(f".{next(words)}." for _ in range(height - 2)), "." * width]
        keys = set(next(words))
        waiting: dict[str, list[tuple[int, int]]] = {}
        seen = [[False] * width for _ in range(height)]
        queue = deque([(0, 0)])
        documents = 0
        while queue:
            row, column = queue.popleft()
            for y, x in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if not (0 <= y < height and 0 <= x < width) or seen[y][x] or rows[y][x] == "*":
                    continue
                seen[y][x] = True
                cell = rows[y][x]
                if cell.isupper() and cell.lower() not in keys:
                    waiting.setdefault(cell.lower(), []).append((y, x))
                    continue
                if cell == "$":
                    documents += 1
                elif cell.islower():
                    keys.add(cell)
                    queue.extend(waiting.pop(cell, []))
                queue.append((y, x))
        answers.append(documents)
    return answers


class Door(Handler):
    """What the bundled `door` does by default."""

    properties = Properties.SIMPLE | Properties.NAMED_ITEMS

    def __init__(self, setup: Setup) -> None:
        self.key = setup.key(setup.glyph.lower())

    def enter(self, step: Step) -> Outcome:
        """Lets in a walker who holds the key."""
        return Outcome.PASS if step.holds(self.key) else Outcome.BLOCKED

    def describe(self) -> Description:
        """A door that needs its key."""
        return Description("door", needs=[self.key])


def small_call() -> None:
    """The fixed cost of calling the library."""
    rules = keygrid.RuleSet.load("dungeon")
    level = rules.level("@!")
    assert level.solve().answer == 1
    print(f"solve a level of 2 cells: {seconds(level.solve, 20_000) * 1e6:.1f} us")
    print(f"read that level: {seconds(lambda: rules.level('@!'), 20_000) * 1e6:.1f} us")


def against_plain_python() -> None:
    """A full-size input of 9328, from text to answers."""
    rules = keygrid.RuleSet.load("boj9328")
    text = rules.generate(1, size=(100, 100), cases=100)
    assert text is not None

    def ours() -> list[int | None]:
        return [level.solve().answer for level in rules.levels(text)]

    assert ours() == plain_9328(text)
    fast, plain = seconds(ours, 10), seconds(lambda: plain_9328(text), 1)
    print(f"9328, 100 cases of 100 x 100: {fast * 1e3:.1f} ms; plain Python {plain * 1e3:.0f} ms")


def against_a_rust_handler() -> None:
    """A map of 300 x 300 on which nearly every cell is a door, so that every step asks one."""
    text = 'format = 1\nextends = "dungeon"\ncells."A-F" = "python-door"'
    rows = ["@abc" + "A" * 296, *["ABC" * 100] * 298, "A" * 299 + "!"]
    python = keygrid.RuleSet.parse(text, handlers={"python-door": Door}).level(rows)
    rust = keygrid.RuleSet.load("dungeon").level(rows)
    jobs: dict[str, Callable[[keygrid.Level], object]] = {
        "solve": lambda level: level.solve().answer,
        "solve by general": lambda level: level.solve(strategy="general").answer,
        "check": lambda level: level.check().sound,
    }
    for name, job in jobs.items():
        assert job(python) == job(rust)
        ours, theirs = (seconds(partial(job, level), 3) * 1e3 for level in (python, rust))
        print(f"{name}, 300 x 300: Python handler {ours:.1f} ms; Rust {theirs:.1f} ms")


def ctrl_c() -> None:
    """The longest wait, in ten tries, from the signal to the exception."""
    rows = ["@............#!", *["..%.%.%.%.%..##", ".............##"] * 6]
    level = keygrid.RuleSet.load("dungeon").level(rows)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sent: list[float] = []
    waits = []

    def interrupt() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    for _ in range(10):
        threading.Timer(0.2, interrupt).start()
        try:
            level.solve(strategy="plain")
        except KeyboardInterrupt:
            waits.append(time.perf_counter() - sent[-1])
    print(f"Ctrl-C: {max(waits) * 1e3:.0f} ms")


if __name__ == "__main__":
    small_call()
    against_plain_python()
    against_a_rust_handler()
    ctrl_c()
