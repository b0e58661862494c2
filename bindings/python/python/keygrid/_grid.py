"""Turns rows and arrays into the one form that the native module takes."""

import sys
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._error import Error
from ._types import Array, Legend, Position

Rows = Sequence[str] | Sequence[Sequence[str]] | Sequence[Sequence[int]]


@dataclass
class Grid:
    """A map as integers of one size, in reading order, with what a file would give beside it."""

    height: int
    width: int
    data: bytes
    is_signed: bool
    is_big_endian: bool
    # With no legend, a value stands for the glyph that is its digit.
    legend: dict[int, str] | None
    starts: list[Position] = field(default_factory=list)
    goal: Position | None = None
    holds: dict[str, int] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)

    def glyph_of(self, value: int) -> str | None:
        return str(value) if self.legend is None else self.legend.get(value)


def to_grid(cells: Rows | Array, legend: Legend | None) -> Grid:
    table = None
    if legend is not None:
        table = dict(legend if isinstance(legend, Mapping) else enumerate(legend))
    if hasattr(cells, "shape"):
        return _from_buffer(cells, table)
    return _from_rows(list(cells), table)


def _from_buffer(cells: Any, legend: dict[int, str] | None) -> Grid:
    view = memoryview(cells)
    if view.shape is None or len(view.shape) != 2:
        raise Error(f"a map has 2 dimensions, and this array has {view.ndim}")
    order, code = view.format[:-1], view.format[-1]
    if code not in "bhilqnBHILQN?" or order not in ("", "@", "=", "<", ">", "!"):
        raise Error(f"a map holds integers, and this array holds `{view.format}`")
    is_big_endian = order in (">", "!") or (order != "<" and sys.byteorder == "big")
    height, width = view.shape
    return Grid(height, width, view.tobytes(), code.islower(), is_big_endian, legend)


def _from_rows(rows: list[Any], legend: dict[int, str] | None) -> Grid:
    width = len(rows[0]) if rows else 0
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            message = f"row {number} has {len(row)} cells, and the first has {width}"
            raise Error(message, line=number)
    cells = [cell for row in rows for cell in row]
    if cells and isinstance(cells[0], str):
        if legend is not None:
            raise TypeError("a legend goes with integers, and these rows hold glyphs")
        values = {glyph: value for value, glyph in enumerate(set(cells))}
        legend = {value: glyph for glyph, value in values.items()}
        cells = [values[glyph] for glyph in cells]
    data = array("q", cells).tobytes()
    return Grid(len(rows), width, data, True, sys.byteorder == "big", legend)
