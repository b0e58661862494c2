"""Routes, and the results of solving, replaying and testing."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._types import Limit, Strategy

if TYPE_CHECKING:
    from ._level import Level
    from ._rules import RuleSet

_LONGEST_ROUTE_IN_REPR = 40


class Route:
    """A sequence of moves. `str(route)` is the text that the command line prints and replays.

    It equals that text, and iterating over it gives the text of each move.
    """

    def __init__(self, text: str, rules: RuleSet) -> None:
        self._text = text
        self._rules = rules

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """Each move, as `Walk.step` takes it."""
        return tuple(self._rules._native.split_route(self._text))

    def __iter__(self) -> Iterator[str]:
        return iter(self.moves)

    def __len__(self) -> int:
        return len(self.moves)

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if isinstance(other, Route | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Route({self._text!r})"


# It is not frozen, as that would add a microsecond to every call of `solve`.
@dataclass(slots=True)
class Solution:
    """The result of solving one level. `str(solution)` is the line that a judge expects.

    `status` is "solved", "unsolvable" (which is proved) or "unknown". For "unknown",
    `out_of_budget` names the limit that was reached. `answer` is None if it is unknown, or if a
    number is asked of an unsolvable level.
    """

    level: Level = field(compare=False)
    status: Literal["solved", "unsolvable", "unknown"]
    answer: int | bool | None
    _route: str | None
    strategy: Strategy
    states: int = field(compare=False)
    out_of_budget: Limit | None
    _text: str
    _json: str

    @property
    def route(self) -> Route | None:
        """A route that achieves the answer, if the level is solved and one was asked for."""
        return None if self._route is None else Route(self._route, self.level.rules)

    @property
    def actions(self) -> list[int] | None:
        """The route as numbers, where the movement has actions of its own, as Minigrid's has."""
        actions: list[int] | None = self.to_dict().get("actions")
        return actions

    @property
    def cells(self) -> list[list[int | None]] | None:
        """Where the goal asks for `each-cell`: the lowest cost of each cell, row by row."""
        cells: list[list[int | None]] | None = self.to_dict().get("cells")
        return cells

    @property
    def case(self) -> int:
        """The level's number in its input, counted from 1."""
        return self.level.case

    @property
    def file(self) -> str | None:
        """The file that the level came from."""
        return self.level.file

    def to_dict(self) -> dict[str, Any]:
        """The object that `keygrid solve --json` prints."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        if self.status != "solved":
            cause = f": it reached {self.out_of_budget}" if self.out_of_budget else ""
            return f"<Solution {self.status}{cause}>"
        route = "" if self._route is None else f", route {self._route}"
        if len(route) > _LONGEST_ROUTE_IN_REPR:
            route = route[:_LONGEST_ROUTE_IN_REPR] + "..."
        return f"<Solution solved: {self.answer}{route}>"

    def _repr_svg_(self) -> str | None:
        return self.level._preview("route" if self.status == "solved" else "auto")


@dataclass(frozen=True)
class Verdict:
    """What came of replaying a route. It is true if the route wins.

    `index` is the move that is illegal or kills the walker, counted from 0. A route "falls short"
    if another collects more.
    """

    status: Literal["wins", "illegal", "dies", "unfinished", "falls-short", "unknown"]
    cost: int | None
    collected: int | None
    index: int | None
    message: str

    def __bool__(self) -> bool:
        return self.status == "wins"

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class RuleTests:
    """How a rule set fares in `keygrid rules test`. It is true if every test passed.

    `passed` is None if no test failed, but a budget ran out.
    """

    passed: bool | None
    text: str

    def __bool__(self) -> bool:
        return self.passed is True

    def __str__(self) -> str:
        return self.text
