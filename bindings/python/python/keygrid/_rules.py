"""Rule sets, and the ways in which they make levels."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, Unpack

from . import _native
from ._grid import Grid, Rows, to_grid
from ._handler import Handler, build
from ._level import Level, Recipe
from ._results import RuleTests
from ._types import Array, Budget, Legend, Position, Style

Handlers = Mapping[str, Callable[..., Handler]]
# The contents of files, by path.
Files = list[tuple[str, bytes]]


class RuleSet:
    """One puzzle's rules: its cells, movement, start and goal, and the form of its input.

    Get one from `RuleSet.load` or `RuleSet.parse`.
    """

    def __init__(self, source: str, is_text: bool, handlers: Handlers, files: Files | None) -> None:
        factories = {name: partial(build, factory) for name, factory in handlers.items()}
        self._native = _native.NativeRules(source, is_text, factories, files)
        if files is None:
            files = _contents(self._native.paths)
        self._recipe = (RuleSet, (source, is_text, dict(handlers), files))

    @staticmethod
    def load(name_or_path: str | os.PathLike[str], *, handlers: Handlers | None = None) -> RuleSet:
        """The bundled rule set of this name, or else the rule file at this path.

        `handlers` gives the subclasses of `Handler` that the file may name in `rule`.
        """
        return RuleSet(os.fspath(name_or_path), False, handlers or {}, None)

    @staticmethod
    def parse(text: str, *, handlers: Handlers | None = None) -> RuleSet:
        """The rule set that the text of a rule file describes. `handlers` is as for `load`."""
        return RuleSet(text, True, handlers or {}, None)

    @staticmethod
    def bundled() -> list[str]:
        """The names of the rule sets that come with keygrid."""
        return _native.bundled_rule_sets()

    @property
    def name(self) -> str:
        """Its name."""
        return self._native.name

    @property
    def about(self) -> str:
        """What the puzzle is, in a sentence."""
        return self._native.about

    @property
    def text(self) -> str:
        """The text of its own rule file."""
        return self._native.text

    def summary(self) -> str:
        """Its goal and legend, and which strategy it gets and why."""
        return self._native.summary()

    def level(
        self,
        source: str | Rows | Array,
        *,
        legend: Legend | None = None,
        start: Position | None = None,
        goal: Position | None = None,
        holds: Mapping[str, int] | None = None,
        numbers: Mapping[str, int] | None = None,
    ) -> Level:
        """One level, from the text of an input file, or from the map alone.

        A map is a list of rows, or a two-dimensional array of integers. `legend` gives the glyph of
        each integer; without it, 0 to 9 stand for their digits. The other arguments supply what an
        input file would give beside a map: the start, the goal, the items held at first, and header
        numbers such as `k`.
        """
        if isinstance(source, str):
            if any(option is not None for option in (legend, start, goal, holds, numbers)):
                raise TypeError("text takes no options; pass text.splitlines() for a bare map")
            return Level(self, self._native.level_of_text(source), (RuleSet.level, (self, source)))
        grid = to_grid(source, legend)
        grid.starts = [] if start is None else [start]
        grid.goal = goal
        grid.holds = dict(holds or {})
        grid.numbers = dict(numbers or {})
        return self._level_of_grid(grid)

    def _level_of_grid(self, grid: Grid) -> Level:
        recipe = (RuleSet._level_of_grid, (self, grid))
        return Level(self, self._native.level_of_array(grid), recipe)

    def levels(self, data: str | bytes) -> list[Level]:
        """Every level in the text or the bytes of an input file."""
        contents = data.encode() if isinstance(data, str) else data
        return _Input(self, "<text>", None, [("<text>", contents)], None, None).levels()

    def read(
        self, path: str | os.PathLike[str], *, start: str | None = None, goal: str | None = None
    ) -> list[Level]:
        """Every level of a file.

        `start` and `goal` are written in the file's own terms, as for the command line's `--start`.
        """
        return _Input(self, str(Path(path).absolute()), os.fspath(path), None, start, goal).levels()

    def generate(
        self,
        seed: int = 1,
        *,
        size: tuple[int, int] | None = None,
        cases: int | None = None,
        style: Style | None = None,
        guarantee: Literal["valid", "solvable", "no-soft-lock"] = "valid",
    ) -> str | None:
        """The text of a valid input, as `keygrid gen` prints it for this seed on every machine.

        It is None if no level that was drawn could be proved to meet the `guarantee`.
        """
        return self._native.generate(seed, size, cases, style, guarantee)

    def audit(self) -> None:
        """Tries each handler on many inventories, and raises `Error` if it breaks a promise."""
        self._native.audit()

    def test(self, **budget: Unpack[Budget]) -> RuleTests:
        """Runs the rule file's examples under every strategy that applies, and the audit."""
        return RuleTests(*self._native.test(budget))

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __repr__(self) -> str:
        return f"<RuleSet {self.name}>"


class _Input:
    """An input that has been read. The pickles of its levels share it, and read it again once."""

    def __init__(
        self,
        rules: RuleSet,
        path: str,
        name: str | None,
        files: Files | None,
        start: str | None,
        goal: str | None,
    ) -> None:
        self._rules = rules
        self._natives, paths = rules._native.read(path, name, files, start, goal)
        if files is None:
            files = _contents(paths)
        self._recipe = (_Input, (rules, path, name, files, start, goal))

    def level(self, index: int) -> Level:
        return Level(self._rules, self._natives[index], (_Input.level, (self, index)))

    def levels(self) -> list[Level]:
        return [self.level(index) for index in range(len(self._natives))]

    def __reduce__(self) -> Recipe:
        return self._recipe


def _contents(paths: Iterable[Path]) -> Files:
    """The files as they are now, for a pickle. A pipe cannot be read again, and is left out."""
    return [(str(path), path.read_bytes()) for path in paths if path.is_file()]


def read(
    path: str | os.PathLike[str], *, start: str | None = None, goal: str | None = None
) -> list[Level]:
    """Every level of a file, under the bundled rule set for its type.

    Tiled, LDtk and Minigrid files are recognised. Any other file is read as input of BOJ 9328.
    """
    return RuleSet.load(_native.rule_set_for_file(path)).read(path, start=start, goal=goal)
