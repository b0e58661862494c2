"""The types of arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict

Position = tuple[int, int]
Legend = Mapping[int, str] | Sequence[str]
Limit = Literal["timeout", "max_states", "max_memory"]
Show = Literal["auto", "route", "rounds", "findings", "map"]
Strategy = Literal["closure", "landmarks", "layered", "general", "plain"]
Style = Literal["noise", "maze", "rooms", "chain", "border", "worst"]
Theme = Literal["dark", "light"]


class Budget(TypedDict, total=False):
    """The keyword arguments that limit the work on each level.

    `timeout` is in seconds. `max_memory` is in bytes, and is 2 GiB by default. A search that
    reaches a limit raises nothing: its result says that it is unknown.
    """

    timeout: float | None
    max_states: int | None
    max_memory: int | None


class Array(Protocol):
    """A NumPy array, or anything else with two dimensions that `memoryview` takes."""

    @property
    def shape(self) -> Any: ...
