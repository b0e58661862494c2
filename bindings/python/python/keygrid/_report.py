"""What a check finds. The fields are those of `keygrid check --json`."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._results import Route
from ._types import Limit, Position

if TYPE_CHECKING:
    from ._level import Level


@dataclass(frozen=True)
class Cell:
    """A cell, counted from 0. `label` names it in the terms of the level's own file."""

    row: int
    column: int
    label: str

    @property
    def position(self) -> Position:
        """The row and the column, as an index of an array."""
        return self.row, self.column


@dataclass(frozen=True)
class Finding:
    """One fault or warning, of a `kind` such as "soft-lock". `str(finding)` is its message.

    `cells` are what it is about, and `blamed` are the doors, keys and obstacles that the message
    blames. For a soft-lock, `route` leads from the start and ends with the fatal move, and
    `culprit` is the ledge, lock or block that makes it fatal.
    """

    kind: str
    severity: Literal["error", "warning"]
    cause: str | None
    message: str
    route: Route | None
    culprit: Cell | None
    cells: tuple[Cell, ...] = field(repr=False)
    blamed: tuple[Cell, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Round:
    """The doors first opened in one round, the things first found, and how many cells it adds."""

    opened: tuple[Cell, ...]
    found: tuple[Cell, ...]
    reached: int


@dataclass(frozen=True)
class Key:
    """One kind of key. `required` is None if a budget left that open."""

    name: str
    required: bool | None
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Report:
    """All that a check learnt of one level. `str(report)` is what `keygrid check` prints.

    Whatever it states is proved. `solvable` and `passed` are None where a budget left them open,
    and `out_of_budget` then names the limit. `sound` means that the level is proved to be winnable
    and never to strand the player. `soft_lock` is the soft-lock with the shortest route, if any.
    """

    level: Level = field(compare=False)
    file: str
    case: int
    name: str | None
    solvable: bool | None
    sound: bool
    route: Route | None
    collected: int | None
    soft_lock: Finding | None
    complete: bool
    passed: bool | None
    findings: tuple[Finding, ...]
    soft_locks_omitted: int
    soft_locks_partial: bool
    rounds: tuple[Round, ...] | None
    keys: tuple[Key, ...]
    out_of_budget: Limit | None
    _text: str
    _json: str

    def to_dict(self) -> dict[str, Any]:
        """The object that `keygrid check --json` prints. It counts rows and columns from 1."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        verdict = self._text.partition("\n")[0]
        return f"<Report on {verdict}>"

    def _repr_svg_(self) -> str | None:
        return self.level._preview("findings" if self.findings else "auto")


def parse_report(
    level: Level, json_text: str, text: str, sound: bool, out_of_budget: Limit | None
) -> Report:
    fields = json.loads(json_text)
    soft_lock, rounds = fields["soft_lock"], fields["rounds"]
    return Report(
        level=level,
        file=fields["file"],
        case=fields["case"],
        name=fields.get("name"),
        solvable=fields["solvable"],
        sound=sound,
        route=_route(level, fields["route"]),
        collected=fields.get("collected"),
        soft_lock=None if soft_lock is None else _finding(level, soft_lock),
        complete=fields["complete"],
        passed=fields["passed"],
        findings=tuple(_finding(level, finding) for finding in fields["findings"]),
        soft_locks_omitted=fields.get("soft_locks_omitted", 0),
        soft_locks_partial=fields.get("soft_locks_partial", False),
        rounds=None if rounds is None else tuple(map(_round, rounds)),
        keys=tuple(Key(k["name"], k["required"], _cells(k["cells"])) for k in fields["keys"]),
        out_of_budget=out_of_budget,
        _text=text,
        _json=json_text,
    )


def _route(level: Level, text: str | None) -> Route | None:
    return None if text is None else Route(text, level.rules)


def _cell(fields: dict[str, Any]) -> Cell:
    return Cell(fields["row"] - 1, fields["column"] - 1, fields["label"])


def _cells(cells: list[dict[str, Any]]) -> tuple[Cell, ...]:
    return tuple(map(_cell, cells))


def _round(fields: dict[str, Any]) -> Round:
    return Round(_cells(fields["opened"]), _cells(fields["found"]), fields["reached"])


def _finding(level: Level, fields: dict[str, Any]) -> Finding:
    return Finding(
        kind=fields["kind"],
        severity=fields["severity"],
        cause=fields.get("cause"),
        message=fields["message"],
        route=_route(level, fields.get("route")),
        culprit=_cell(fields["culprit"]) if "culprit" in fields else None,
        cells=_cells(fields["cells"]),
        blamed=_cells(fields["blamed"]),
    )
