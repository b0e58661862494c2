"""Levels, and games in progress on them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Unpack

from . import _native
from ._error import Error, IllegalMove
from ._graph import Graph, parse_graph
from ._report import Report, parse_report
from ._results import Route, Solution, Verdict
from ._types import Budget, Position, Show, Strategy, Theme

if TYPE_CHECKING:
    from ._rules import RuleSet

# A function and its arguments that make an object again. This is what a pickle holds.
Recipe = tuple[Callable[..., Any], tuple[Any, ...]]

# A picture runs its own searches, and a notebook should not wait long for one.
_PREVIEW_BUDGET: Budget = {"timeout": 2.0}


class Level:
    """A grid under a rule set, with its start and its goal: one thing to solve, check or play.

    Get one from `RuleSet.level`, `RuleSet.levels`, `RuleSet.read` or `keygrid.read`.
    """

    __slots__ = ("_native", "_recipe", "rules")

    def __init__(self, rules: RuleSet, native: _native.NativeLevel, recipe: Recipe) -> None:
        self.rules = rules
        self._native = native
        self._recipe = recipe

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self._native.height, self._native.width

    @property
    def cells(self) -> list[list[str]]:
        """The glyph of each cell, row by row. An editor's map has names in place of glyphs."""
        names, width = self._native.tile_names(), self._native.width
        return [names[first : first + width] for first in range(0, len(names), width)]

    @property
    def name(self) -> str | None:
        """Its name, if its file gives one."""
        return self._native.name

    @property
    def file(self) -> str | None:
        """The file that it came from."""
        return self._native.file

    @property
    def case(self) -> int:
        """Its number in its input, counted from 1."""
        return self._native.case

    @property
    def warnings(self) -> list[str]:
        """What its reader passed over or had to assume."""
        return self._native.warnings

    def solve(
        self, *, route: bool = False, strategy: Strategy | None = None, **budget: Unpack[Budget]
    ) -> Solution:
        """The exact answer, with a route if `route` is set.

        The fastest strategy that is exact here is used, unless `strategy` forces another.
        """
        return Solution(self, *_native.solve([self._native], route, strategy, None, budget)[0])

    def check(
        self,
        *,
        allow: Iterable[str] = (),
        deny: Iterable[str] = (),
        every_finding: bool = False,
        **budget: Unpack[Budget],
    ) -> Report:
        """Whether it can be won, whether it can strand the player, and why.

        `allow` and `deny` name kinds of finding that `Report.passed` should ignore, or fail on.
        `every_finding` lists every soft-lock and missable treasure, however long that takes.
        """
        return check_many([self], allow=allow, deny=deny, every_finding=every_finding, **budget)[0]

    def replay(self, route: Route | str, **budget: Unpack[Budget]) -> Verdict:
        """Walks `route` through the rules, and says whether it wins."""
        return Verdict(*self._native.replay(str(route), budget))

    def walk(self) -> Walk:
        """A game at the start of this level, to be played move by move."""
        return Walk(self)

    def state_graph(self, **budget: Unpack[Budget]) -> Graph | None:
        """Every state that can be reached alive, and the moves; None if the budget runs out.

        Node 0 is the start. A node's `kind` is "won", "lost", "state", or "jump" for mid-air.
        """
        text = self._native.graph(True, budget)
        return None if text is None else parse_graph(text)

    def region_graph(self) -> Graph:
        """Its open areas, keys and doors, with what leads where and what opens what."""
        text = self._native.graph(False, {})
        assert text is not None, "the regions are found without a search"
        return parse_graph(text)

    def explain(self, **budget: Unpack[Budget]) -> str:
        """The solution in words and maps."""
        return self._native.draw("text", "auto", "dark", budget).decode()

    def svg(self, show: Show = "auto", theme: Theme = "dark", **budget: Unpack[Budget]) -> str:
        """A picture of the map, with the route, the rounds or the findings on it."""
        return self._native.draw("svg", show, theme, budget).decode()

    def png(self, show: Show = "auto", theme: Theme = "dark", **budget: Unpack[Budget]) -> bytes:
        """The picture of `svg`, as PNG."""
        return self._native.draw("png", show, theme, budget)

    def gif(self, show: Show = "auto", theme: Theme = "dark", **budget: Unpack[Budget]) -> bytes:
        """The walk or the flood, as an animated GIF."""
        return self._native.draw("gif", show, theme, budget)

    def html(self, show: Show = "auto", **budget: Unpack[Budget]) -> str:
        """A page that replays the level, and needs no other file."""
        return self._native.draw("html", show, "dark", budget).decode()

    def _preview(self, show: Show) -> str | None:
        """The picture for a notebook. Without one, the notebook shows the `repr`."""
        try:
            return self.svg(show, **_PREVIEW_BUDGET)
        except Error:
            return None

    def _repr_svg_(self) -> str | None:
        return self._preview("map")

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        return f"<Level{name} of {self._native.height} x {self._native.width}, {self.rules.name}>"


class Walk:
    """A game in progress. `copy.copy(walk)` remembers a moment."""

    def __init__(self, level: Level, route: Route | str = "") -> None:
        """Starts a game on `level`, and makes the moves of `route`."""
        self.level = level
        self._native = _native.NativeWalk(level._native)
        for move in Route(str(route), level.rules):
            self.step(move)

    def step(self, move: str) -> list[Position]:
        """Makes one move, such as "R", and returns the cells that it entered.

        Raises `IllegalMove` if the rules refuse it.
        """
        entered, refusal = self._native.step(move)
        if refusal is not None:
            raise IllegalMove(refusal)
        return entered

    def moves(self) -> list[str]:
        """Every move that would not be refused now, deadly ones included."""
        return self._native.moves()

    def remainder(self) -> Level:
        """The rest of this game as a level of its own, to solve or check from here."""
        recipe = (Walk.remainder, (copy.copy(self),))
        return Level(self.level.rules, self._native.remainder(), recipe)

    @property
    def fate(self) -> Literal["playing", "won", "dead"]:
        """Whether the game goes on."""
        return self._native.fate

    @property
    def walkers(self) -> list[Position | None]:
        """Where each walker is; None for one who is outside the map."""
        return self._native.walkers

    @property
    def inventory(self) -> dict[str, int]:
        """How many are held of each item, if any."""
        return self._native.inventory

    @property
    def cost(self) -> int:
        """What the moves so far have cost."""
        return self._native.cost

    @property
    def route(self) -> Route:
        """The moves so far."""
        return Route(self._native.route, self.level.rules)

    def __copy__(self) -> Walk:
        twin = object.__new__(Walk)
        twin.level = self.level
        twin._native = self._native.copy()
        return twin

    def __reduce__(self) -> Recipe:
        return Walk, (self.level, self._native.route)

    def __repr__(self) -> str:
        return f"<Walk {self.fate} at {self.walkers}, cost {self.cost}, holding {self.inventory}>"


def solve_many(
    levels: Iterable[Level],
    *,
    route: bool = False,
    strategy: Strategy | None = None,
    jobs: int | None = None,
    **budget: Unpack[Budget],
) -> list[Solution]:
    """`Level.solve` for each level, in order, on `jobs` threads or else on every core."""
    levels = list(levels)
    results = _native.solve([level._native for level in levels], route, strategy, jobs, budget)
    return [Solution(level, *fields) for level, fields in zip(levels, results, strict=True)]


def check_many(
    levels: Iterable[Level],
    *,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
    every_finding: bool = False,
    jobs: int | None = None,
    **budget: Unpack[Budget],
) -> list[Report]:
    """`Level.check` for each level, in order, on `jobs` threads or else on every core."""
    levels = list(levels)
    natives = [level._native for level in levels]
    results = _native.check(natives, _kinds(allow), _kinds(deny), every_finding, jobs, budget)
    return [parse_report(level, *fields) for level, fields in zip(levels, results, strict=True)]


def _kinds(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
