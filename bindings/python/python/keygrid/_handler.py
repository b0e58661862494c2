"""Cell handlers that are written in Python."""

import enum
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._error import Error
from ._native import Item, Outcome, Setup, Step, property_bits


class Properties(enum.IntFlag):
    """What a handler promises about itself. The solver picks its strategy from these alone.

    Promising nothing is always correct. A false promise gives wrong answers, and `RuleSet.audit`
    looks for one.

    LOCAL: reads only the direction, the inventory and numbers of the level, and changes only the
        inventory, the cost and its own cell. It is asked each distinct question only once.
    STAYS: never changes a cell.
    UNDIRECTED: ignores the direction, lets the walker leave freely, and never moves it on.
    MONOTONE: holding more never hurts.
    KEEPS_KEYS: never takes a kept key away.
    KEEPS_COUNTS: never lowers a counter or a slot.
    STEADY: what is held may decide whether the walker passes, but not what that costs or gives.
    SIMPLE: all of the above.
    FLOOR: always lets the walker in, and does nothing.
    WALL: never lets the walker in.
    PICKUP: always lets the walker in, gives the same items, and is then taken.
    NAMED_ITEMS: reads and changes no item but those that it got from `Setup`.
    """

    LOCAL = property_bits("LOCAL")
    STAYS = property_bits("STAYS")
    UNDIRECTED = property_bits("UNDIRECTED")
    MONOTONE = property_bits("MONOTONE")
    KEEPS_KEYS = property_bits("KEEPS_KEYS")
    KEEPS_COUNTS = property_bits("KEEPS_COUNTS")
    STEADY = property_bits("STEADY")
    SIMPLE = property_bits("SIMPLE")
    FLOOR = property_bits("FLOOR")
    WALL = property_bits("WALL")
    PICKUP = property_bits("PICKUP")
    NAMED_ITEMS = property_bits("NAMED_ITEMS")


@dataclass(frozen=True)
class Description:
    """What a cell is to people: how it is drawn, named and blamed in reports.

    `role` is a role of rule files, such as "key", "door" or "hazard". `gives` lists what the cell
    can hand out, which a goal of "all" counts. `needs` lists what decides whether a walker passes.
    """

    role: str = "other"
    name: str | None = None
    color: str | None = None
    symbol: str | None = None
    gives: Mapping[Item, int] = field(default_factory=dict)
    needs: Sequence[Item] = ()


class Handler(ABC):
    """What one kind of cell does. Give a subclass to `RuleSet.parse` or `RuleSet.load`.

    It is built for each glyph that is bound to it, from a `Setup` and the fields of the rule file
    as keyword arguments, with `_` for `-`. It must be pure: its answers may depend only on its own
    fields and on the `Step`, and whatever it remembers belongs in an item.
    """

    properties: Properties = Properties(0)

    def __init__(self, setup: Setup) -> None:  # noqa: B027
        """Override this to declare items and to take parameters."""

    @abstractmethod
    def enter(self, step: Step) -> Outcome:
        """The walker is about to enter this cell. Changes are undone if it is refused."""

    def leave(self, step: Step) -> Outcome:
        """The walker is about to leave this cell. Only BLOCKED and DIE stop that."""
        return Outcome.PASS

    def describe(self) -> Description:
        """What this cell is to people."""
        return Description()


class Built(NamedTuple):
    """A handler, in the form that the native module takes."""

    enter: Callable[[Step], Outcome]
    leave: Callable[[Step], Outcome] | None
    properties: int
    role: str
    name: str | None
    color: str | None
    symbol: str | None
    gives: list[tuple[Item, int]]
    needs: list[Item]


def build(factory: Callable[..., Handler], setup: Setup, fields: str) -> Built:
    """Builds a handler from the `fields` of its table in the rule file, given as JSON."""
    params: dict[str, Any] = {
        name.replace("-", "_"): value for name, value in json.loads(fields).items()
    }
    try:
        inspect.signature(factory).bind(setup, **params)
    except TypeError as mismatch:
        raise Error(f"the handler's fields do not fit its class: {mismatch}") from None
    handler = factory(setup, **params)
    about = handler.describe()
    return Built(
        handler.enter,
        None if type(handler).leave is Handler.leave else handler.leave,
        int(handler.properties),
        about.role,
        about.name,
        about.color,
        about.symbol,
        list(about.gives.items()),
        list(about.needs),
    )
