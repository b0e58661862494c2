"""Plans for the real Minigrid package."""

import random
from typing import Any

import gymnasium
import keygrid
import pytest
from keygrid.minigrid import plan
from minigrid.envs import DoorKeyEnv, DynamicObstaclesEnv, UnlockPickupEnv
from minigrid.wrappers import FullyObsWrapper, ImgObsWrapper

NAMES = ["DoorKey-8x8", "KeyCorridorS3R2", "LavaCrossingS9N2", "ObstructedMaze-1Dlh", "Unlock"]


def assert_wins_when_planned_anew_midway(env: Any, seed: int) -> None:
    env.reset(seed=seed)
    actions = plan(env)
    # What is left of a shortest plan is a shortest plan.
    done = random.Random(seed).randrange(len(actions))
    steps = [env.step(action) for action in actions[:done]]
    steps += [env.step(action) for action in plan(env)]
    assert [step[2] for step in steps] == [False] * (len(actions) - 1) + [True]
    assert steps[-1][1] > 0


@pytest.mark.parametrize("name", NAMES)
def test_a_wrapped_environment(name: str) -> None:
    env = ImgObsWrapper(FullyObsWrapper(gymnasium.make(f"MiniGrid-{name}-v0")))
    for seed in range(3):
        assert_wins_when_planned_anew_midway(env, seed)


@pytest.mark.parametrize("kind", [DoorKeyEnv, UnlockPickupEnv])
def test_an_environment_built_from_its_class(kind: Any) -> None:
    env = kind()
    assert env.spec is None
    with pytest.raises(keygrid.Error, match="reset"):
        plan(env)
    assert_wins_when_planned_anew_midway(env, 7)


def test_no_plan_is_made_under_other_rules_or_with_too_few_steps() -> None:
    class Mine(DynamicObstaclesEnv):  # type: ignore[misc]
        pass

    for env, cause in [(Mine(), "Dynamic-Obstacles"), (DoorKeyEnv(max_steps=3), "cannot be comp")]:
        env.reset(seed=1)
        with pytest.raises(keygrid.Error, match=cause):
            plan(env)
