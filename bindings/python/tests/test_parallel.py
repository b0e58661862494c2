"""Threads, Ctrl-C and pickles."""

import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

import keygrid
import numpy as np
import pytest
from common import COMMAND, DUNGEON, ENDLESS, ROOT

T = TypeVar("T")


def again(value: T) -> T:
    restored: T = pickle.loads(pickle.dumps(value))
    return restored


def corridors() -> list[keygrid.Level]:
    return [DUNGEON.level("@" + "." * (length * 37 % 200) + "!") for length in range(200)]


@pytest.mark.parametrize("jobs", [None, 1, 7])
def test_many_levels_are_answered_in_order(jobs: int | None) -> None:
    levels = corridors()
    lengths = [level.shape[1] - 1 for level in levels]
    assert [one.answer for one in keygrid.solve_many(iter(levels), jobs=jobs)] == lengths
    assert [len(one.route or "") for one in keygrid.check_many(levels, jobs=jobs)] == lengths
    assert keygrid.solve_many([], jobs=jobs) == []


def test_two_levels_are_searched_at_once() -> None:
    meeting = threading.Barrier(2)
    arrived: set[int] = set()

    class Meeting(keygrid.Handler):
        def enter(self, step: keygrid.Step) -> keygrid.Outcome:
            thread = threading.current_thread()
            if thread is not threading.main_thread() and threading.get_ident() not in arrived:
                arrived.add(threading.get_ident())
                meeting.wait(timeout=60)
            return keygrid.Outcome.PASS

    text = 'format = 1\nextends = "dungeon"\ncells.M = "meeting"'
    level = keygrid.RuleSet.parse(text, handlers={"meeting": Meeting}).level("@M!")
    assert [one.answer for one in keygrid.solve_many([level, level], jobs=2)] == [2, 2]
    assert len(arrived) == 2


SEARCHES: dict[str, Callable[[keygrid.Level], object]] = {
    "solve": lambda level: level.solve(strategy="plain", timeout=60),
    "many": lambda level: keygrid.solve_many([level] * 4, strategy="plain", timeout=60),
    "graph": lambda level: level.state_graph(timeout=60),
    "generate": lambda _: keygrid.RuleSet.load("hdu1885").generate(
        cases=50_000, guarantee="solvable"
    ),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_ctrl_c_stops_a_search_and_its_threads(name: str) -> None:
    level = DUNGEON.level(ENDLESS)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python code, so it can fire only if the search has released the GIL.
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        SEARCHES[name](level)
        timer.cancel()
    signal.signal(signal.SIGINT, before)
    # Had the search run to its end, the interrupt would have been raised in the caller.
    assert "keygrid" in Path(caught.traceback[-1].path).parts[-2]
    for _ in range(200):
        began = time.process_time()
        time.sleep(0.2)
        if time.process_time() - began < 0.005:
            return
    pytest.fail("the search goes on")


def test_ctrl_c_ends_the_command() -> None:
    process = subprocess.Popen(
        [COMMAND, "solve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        assert process.stdin and process.stdout
        process.stdin.write(b"2\n1 2\n$$\n0\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"2\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_levels_and_results_survive_a_pickle() -> None:
    walk = DUNGEON.level("a.@>.A!").walk()
    walk.step("L")
    rest = walk.remainder()
    walk.step("L")
    levels = [
        DUNGEON.level("$K.@kK!"),
        DUNGEON.level(np.array([[0, 1, 2]]), legend="@A!", holds={"a": 1}),
        keygrid.RuleSet.load("boj9328").levels("2\n1 1\n*\n0\n1 2\n$$\n0\n")[1],
        rest,
    ]
    for level in levels:
        solution, report = level.solve(route=True), level.check()
        assert again(level).solve(route=True) == again(solution) == solution
        assert again(level).check() == again(report) == report
    assert again(walk).inventory == {"a": 1}
    with pytest.raises(keygrid.Error) as caught:
        DUNGEON.level("@!\nZ.")
    assert (again(caught.value).line, str(again(caught.value))) == (2, str(caught.value))


def test_a_pickle_holds_the_files_that_it_was_read_from(tmp_path: Path) -> None:
    folder = tmp_path / "game"
    shutil.copytree(ROOT / "examples/editors", folder)
    (folder / "base.toml").write_text('format = 1\nextends = "tiled"')
    (folder / "mine.toml").write_text('format = 1\nextends = "base.toml"')
    # Moves the map's tileset into a file of its own.
    tree = ElementTree.parse(folder / "vault.tmx")
    tileset = tree.find("tileset")
    assert tileset is not None
    first_id = tileset.attrib.pop("firstgid")
    (folder / "tiles.tsx").write_bytes(ElementTree.tostring(tileset))
    tileset.clear()
    tileset.attrib.update(firstgid=first_id, source="../game/tiles.tsx")
    tree.write(folder / "vault.tmx")

    [level] = keygrid.RuleSet.load(folder / "mine.toml").read(folder / "vault.tmx")
    shutil.rmtree(folder)
    assert level.solve().status == "solved"
    assert again(level).solve(route=True) == level.solve(route=True)


def test_a_pool_of_processes() -> None:
    levels = corridors()[:10]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(keygrid.Level.solve, levels) == keygrid.solve_many(levels)
