"""Plays a Minigrid environment in the fewest actions.

python oracle.py MiniGrid-DoorKey-8x8-v0 7
"""

import json
import os
import subprocess
import sys
from typing import Any

import gymnasium


def export(env: Any) -> dict[str, Any]:
    """The present state of `env`, as keygrid reads it."""
    world = env.unwrapped
    state = {
        "env": env.spec.id if env.spec else None,
        "mission": world.mission,
        "grid": world.grid.encode().tolist(),
        "agent_pos": [int(n) for n in world.agent_pos],
        "agent_dir": int(world.agent_dir),
        "max_steps": world.max_steps - world.step_count,
        "box_contents": [],
    }
    cells = enumerate(world.grid.grid)
    things = [([i % world.width, i // world.width], t) for i, t in cells if t]
    if world.carrying:
        state["carrying"] = [world.carrying.type, world.carrying.color]
        things.append((state["agent_pos"], world.carrying))
    for pos, thing in things:
        if thing.contains:
            contents = [thing.contains.type, thing.contains.color]
            state["box_contents"].append({"pos": pos, "contains": contents})
        if hasattr(world, "obj") and thing is world.obj:
            state.update(target=[thing.type, thing.color], target_pos=pos)
    return state


def plan(env: Any) -> list[int]:
    """The fewest actions that complete the mission from the present state."""
    keygrid = os.environ.get("KEYGRID", "keygrid")
    command = [keygrid, "solve", "--rules", "minigrid", "--route", "--json"]
    level = json.dumps(export(env))
    reply = json.loads(subprocess.check_output(command, input=level, text=True))
    if reply["status"] != "solved":
        raise ValueError("the mission cannot be completed")
    return list(reply["actions"])


if __name__ == "__main__":
    env = gymnasium.make(f"minigrid:{sys.argv[1]}")
    env.reset(seed=int(sys.argv[2]))
    actions = plan(env)
    rewards = [float(env.step(action)[1]) for action in actions]
    print(f"{len(actions)} actions, reward {sum(rewards):.3f}")
