"""Handlers that are written in Python."""

import itertools
import pickle
import random
from collections.abc import Callable
from typing import Any, get_args

import keygrid
import pytest
from common import DUNGEON
from keygrid import Description, Handler, Outcome, Properties, Setup, Step
from keygrid._types import Strategy


def rules_with(handler: Callable[..., Handler], cell: str = '"mine"') -> keygrid.RuleSet:
    text = f'format = 1\nextends = "dungeon"\ncells."=" = {cell}'
    return keygrid.RuleSet.parse(text, handlers={"mine": handler})


class Key(Handler):
    properties = Properties.PICKUP

    def __init__(self, setup: Setup, item: str) -> None:
        self.key = setup.key(item)

    def enter(self, step: Step) -> Outcome:
        if step.gain(self.key):
            step.take()
        return Outcome.PASS

    def describe(self) -> Description:
        return Description("key", gives={self.key: 1})


class Door(Handler):
    def __init__(self, setup: Setup, opened_by: str, spends: bool = False) -> None:
        self.key = setup.key(opened_by)
        self.spends = spends
        self.properties = Properties.SIMPLE
        if spends:
            self.properties &= ~(Properties.STAYS | Properties.KEEPS_COUNTS)

    def enter(self, step: Step) -> Outcome:
        if not step.holds(self.key):
            return step.refuse("it is locked")
        if self.spends:
            step.spend(self.key)
            step.take()
        return Outcome.PASS

    def describe(self) -> Description:
        return Description("door", needs=[self.key])


class Ice(Handler):
    properties = Properties.LOCAL | Properties.STAYS

    def enter(self, step: Step) -> Outcome:
        direction = step.direction
        return Outcome.PASS if direction is None else Outcome.carry(direction)


TWINS = """
format = 1
extends = "dungeon"
[cells]
a = { rule = "PREFIXkey", item = "a" }
k = { rule = "PREFIXkey", item = "small key" }
A = { rule = "PREFIXdoor", opened-by = "a" }
K = { rule = "PREFIXdoor", opened-by = "small key", spends = true }
_ = "PREFIXice"
"""


def test_python_handlers_agree_with_the_bundled_ones_under_every_strategy() -> None:
    handlers: dict[str, type[Handler]] = {"py-key": Key, "py-door": Door, "py-ice": Ice}
    ours = keygrid.RuleSet.parse(TWINS.replace("PREFIX", "py-"), handlers=handlers)
    theirs = keygrid.RuleSet.parse(TWINS.replace("PREFIX", ""))
    ours.audit()
    chance = random.Random(1)
    seen = set()
    for _ in range(150):
        glyphs = chance.choice(["..#aA", "..#aAkKK", "..#aA_"])
        cells = ["@", *chance.choices(glyphs, k=18), "!"]
        rows = [cells[first : first + 5] for first in range(0, 20, 5)]
        expected = theirs.level(rows).check()
        found = ours.level(rows).check()
        assert (found.solvable, found.sound) == (expected.solvable, expected.sound), rows
        for strategy in get_args(Strategy):
            try:
                solution = ours.level(rows).solve(strategy=strategy)
            except keygrid.Error:
                continue
            assert solution.answer == theirs.level(rows).solve().answer, rows
            seen.add((strategy, solution.status))
    assert set(itertools.product(["layered", "general"], ["solved", "unsolvable"])) <= seen


def test_a_local_handler_is_asked_each_question_once() -> None:
    questions = []

    class Toll(Handler):
        properties = Properties.LOCAL | Properties.STAYS

        def __init__(self, setup: Setup) -> None:
            self.coins = setup.counter("treasure")

        def enter(self, step: Step) -> Outcome:
            # A write comes before the reads, and must not be repeated when Python takes over.
            step.add_cost(1)
            questions.append((step.direction, step.count(self.coins)))
            return Outcome.PASS

    level = rules_with(Toll).level(["@$" + "=" * 28, *["=" * 30] * 28, "=" * 29 + "!"])
    assert level.solve(strategy="general").answer == level.solve().answer == 58 + 56
    assert level.check().sound
    assert len(set(questions)) == len(questions) >= 8


def test_a_handler_that_looks_around() -> None:
    class Crate(Handler):
        def __init__(self, setup: Setup) -> None:
            self.crate = setup.tile(setup.glyph)

        def enter(self, step: Step) -> Outcome:
            assert step.tile_at(step.position) == self.crate
            ahead = step.direction and step.neighbor(step.direction)
            if not ahead or not step.is_floor(ahead) or step.has_walker(ahead):
                return Outcome.BLOCKED
            step.set_tile(ahead, self.crate)
            step.clear(step.position)
            return Outcome.PASS

    rules = rules_with(Crate)
    for text, answer in [("@=..\n##!#", 3), ("@=.#\n##!#", None)]:
        assert rules.level(text).solve().answer == answer
        assert DUNGEON.level(text.replace("=", "%")).solve().answer == answer


def test_leaving_numbers_and_reasons() -> None:
    class Mud(Handler):
        def __init__(self, setup: Setup, depth: int | str) -> None:
            self.depth = setup.number(depth)

        def enter(self, step: Step) -> Outcome:
            return Outcome.PASS

        def leave(self, step: Step) -> Outcome:
            step.add_cost(step.value(self.depth))
            is_back = step.direction == keygrid.Direction.LEFT
            return step.refuse("no way back") if is_back else Outcome.PASS

    level = rules_with(Mud, '{ rule = "mine", depth = 5 }').level("@=!")
    assert level.solve().answer == 7
    assert level.replay("RL").message.endswith("no way back")


def test_the_audit_finds_false_promises() -> None:
    class Heavy(Door):
        def enter(self, step: Step) -> Outcome:
            return Outcome.BLOCKED if step.holds(self.key) else Outcome.PASS

    class Fickle(Handler):
        properties = Properties.LOCAL
        calls = itertools.count()

        def enter(self, step: Step) -> Outcome:
            step.add_cost(next(self.calls))
            return Outcome.PASS

    heavy = rules_with(Heavy, '{ rule = "mine", opened-by = "a" }')
    with pytest.raises(keygrid.Error, match="declares MONOTONE"):
        heavy.audit()
    assert heavy.test().passed is False
    with pytest.raises(keygrid.Error, match="one question in two ways"):
        rules_with(Fickle).audit()


@pytest.mark.parametrize(
    "call",
    [
        lambda level: level.solve(),
        lambda level: level.check(),
        lambda level: keygrid.solve_many([level] * 3),
        lambda level: level.replay("LRRR"),
        lambda level: keygrid.Walk(level, "LRR"),
        lambda level: level.svg("route"),
    ],
)
def test_an_exception_reaches_the_caller_with_its_traceback(call: Callable[[Any], Any]) -> None:
    class Faulty(Door):
        is_broken = False

        def enter(self, step: Step) -> Outcome:
            if step.holds(self.key) and self.is_broken:
                raise ZeroDivisionError("in the handler")
            return super().enter(step)

    level = rules_with(Faulty, '{ rule = "mine", opened-by = "a" }').level("a@=!")
    Faulty.is_broken = True
    with pytest.raises(ZeroDivisionError, match="in the handler") as caught:
        call(level)
    assert caught.traceback[-1].name == "enter"
    Faulty.is_broken = False
    assert level.solve().answer == 4


def test_misuse_is_an_error() -> None:
    kept: list[Any] = []

    class Careless(Handler):
        def __init__(self, setup: Setup) -> None:
            kept.append(setup)

        def enter(self, step: Step) -> Any:
            kept.append(step)
            return True

    with pytest.raises(TypeError, match="enter must return an Outcome, not True"):
        rules_with(Careless).level("@=!").solve()
    with pytest.raises(RuntimeError, match="only while its handler is built"):
        kept[0].key("a")
    with pytest.raises(RuntimeError, match="only while its handler is called"):
        kept[-1].take()
    with pytest.raises(keygrid.Error, match="opened_by") as caught:
        rules_with(Door, '{ rule = "mine" }')
    assert caught.value.line == 3


def test_a_level_with_a_handler_can_be_pickled() -> None:
    level = rules_with(Door, '{ rule = "mine", opened-by = "a" }').level("a@=!")
    assert pickle.loads(pickle.dumps(level)).solve().answer == 4
