"""Optimal plans for live Minigrid environments."""

import functools
import json
from typing import Any, Unpack

from ._error import Error
from ._level import Level
from ._rules import RuleSet
from ._types import Budget

__all__ = ["level", "plan"]


def plan(env: Any, **budget: Unpack[Budget]) -> list[int]:
    """The fewest actions that complete the mission of `env`, from its present state.

    `env` may be wrapped, and is not changed. Raises `keygrid.Error` if there is no such plan, or if
    the budget runs out. To get those as a status, use `level(env).solve(route=True).actions`.
    """
    solution = level(env).solve(route=True, **budget)
    if solution.status == "unknown":
        raise Error(f"no plan was found within the limit `{solution.out_of_budget}`")
    if solution.status == "unsolvable":
        raise Error("the mission cannot be completed from here, in the steps that are left")
    return solution.actions or []


def level(env: Any) -> Level:
    """The present state of `env` as a level, to solve, check or draw."""
    return _rules().level(json.dumps(_export(env.unwrapped)))


@functools.cache
def _rules() -> RuleSet:
    return RuleSet.load("minigrid")


def _export(world: Any) -> dict[str, Any]:
    """The state of an unwrapped environment, in the JSON that the `minigrid` rule set reads."""
    if world.agent_pos is None or min(world.agent_pos) < 0:
        raise Error("the environment has no episode yet; call its `reset` first")
    agent = [int(number) for number in world.agent_pos]
    state: dict[str, Any] = {
        "env": _name(world),
        "mission": world.mission,
        "grid": world.grid.encode().tolist(),
        "agent_pos": agent,
        "agent_dir": int(world.agent_dir),
        "max_steps": max(0, int(world.max_steps - world.step_count)),
        "box_contents": [],
    }
    things: list[tuple[list[int], Any]] = [
        ([index % world.width, index // world.width], thing)
        for index, thing in enumerate(world.grid.grid)
        if thing is not None
    ]
    if world.carrying is not None:
        state["carrying"] = [world.carrying.type, world.carrying.color]
        things.append((agent, world.carrying))
    target: Any = getattr(world, "obj", None)
    for position, thing in things:
        if thing.contains is not None:
            contents = [thing.contains.type, thing.contains.color]
            state["box_contents"].append({"pos": position, "contains": contents})
        if thing is target:
            state.update(target=[thing.type, thing.color], target_pos=position)
    return state


def _name(world: Any) -> str | None:
    """The id by which keygrid refuses the families whose rules it does not have.

    An environment that was built from its class has none, so it gets an id of that class, or of the
    nearest base class that has one.
    """
    if world.spec is not None:
        return str(world.spec.id)
    import gymnasium

    for kind in type(world).__mro__:
        for spec in gymnasium.registry.values():
            module, _, name = str(spec.entry_point).partition(":")
            if name == kind.__name__ and kind.__module__.startswith(module):
                return spec.id
    return None
