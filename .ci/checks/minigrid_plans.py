"""Steps real environments through the example's plans. The argument is the first seed."""

import random
import sys

import gymnasium
from minigrid.envs import DoorKeyEnv
from oracle import plan

NAMES = """
    BlockedUnlockPickup DistShift1 DoorKey-8x8 DoorKey-16x16 Empty-Random-6x6 FourRooms
    KeyCorridorS3R3 KeyCorridorS4R3 LavaCrossingS11N5 LavaGapS7 LockedRoom MultiRoom-N6
    ObstructedMaze-1Dlh ObstructedMaze-1Dlhb Unlock UnlockPickup
"""


def check(name: str, seed: int) -> None:
    env = gymnasium.make(f"minigrid:MiniGrid-{name}-v0")
    env.reset(seed=seed)
    actions = plan(env)
    # What is left of a shortest plan is a shortest plan, so asking again midway must agree.
    done = random.Random(seed).randrange(len(actions))
    steps = [env.step(action) for action in actions[:done]]
    steps += [env.step(action) for action in plan(env)]
    ended = [terminated for _, _, terminated, _, _ in steps]
    if ended != [False] * (len(actions) - 1) + [True] or float(steps[-1][1]) <= 0:
        sys.exit(f"{name}, seed {seed}: {actions} fails if planned anew at {done}")


def check_own_class(seed: int) -> None:
    """An environment that is made from its class has no `spec`."""
    env = DoorKeyEnv(size=5)
    env.reset(seed=seed)
    rewards = [float(env.step(action)[1]) for action in plan(env)]
    if rewards[-1] <= 0:
        sys.exit(f"DoorKeyEnv, seed {seed}: the plan earns no reward")


if __name__ == "__main__":
    first = int(sys.argv[1])
    print(f"minigrid: seeds {first} and {first + 1}", flush=True)
    check_own_class(first)
    for name in NAMES.split():
        check(name, first)
        check(name, first + 1)
