"""An exact solver and level checker for key-and-door grid puzzles.

>>> import keygrid
>>> level = keygrid.RuleSet.load("dungeon").level("a.@A!")
>>> level.solve(route=True)
<Solution solved: 6, route LLRRRR>

Rows and columns count from 0 here. Routes, messages and JSON count them from 1.
"""

from . import minigrid
from ._error import Error, IllegalMove
from ._graph import Graph
from ._handler import Description, Handler, Properties
from ._level import Level, Walk, check_many, solve_many
from ._native import VERSION as _VERSION
from ._native import Direction, Item, Number, Outcome, Setup, Step, Tile
from ._report import Cell, Finding, Key, Report, Round
from ._results import Route, RuleTests, Solution, Verdict
from ._rules import RuleSet, read
from ._types import Budget

__version__ = _VERSION

__all__ = [
    "Budget",
    "Cell",
    "Description",
    "Direction",
    "Error",
    "Finding",
    "Graph",
    "Handler",
    "IllegalMove",
    "Item",
    "Key",
    "Level",
    "Number",
    "Outcome",
    "Properties",
    "Report",
    "Round",
    "Route",
    "RuleSet",
    "RuleTests",
    "Setup",
    "Solution",
    "Step",
    "Tile",
    "Verdict",
    "Walk",
    "check_many",
    "minigrid",
    "read",
    "solve_many",
]
