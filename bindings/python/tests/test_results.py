"""Solving, checking, walking and drawing, against the command line."""

import copy
import json
from xml.etree import ElementTree

import keygrid
import networkx as nx
import pytest
from common import DUNGEON, ENDLESS, command

TRAP = "$K.@kK!"


def test_a_solution_has_the_commands_fields() -> None:
    solution = DUNGEON.level("a.@A!").solve(route=True)
    printed = json.loads(command("solve", "-rdungeon", "--json", "--route", stdin="a.@A!").stdout)
    assert solution.to_dict() == printed
    assert {name: getattr(solution, name) for name in printed} == printed
    assert (solution.answer, str(solution.route)) == (6, "LLRRRR")
    assert repr(solution) == "<Solution solved: 6, route LLRRRR>"


def test_each_kind_of_answer() -> None:
    assert keygrid.RuleSet.load("poj2157").level("1 3\nS.G\n0 0\n").solve().answer is True
    walled = DUNGEON.level("@#!").solve(route=True)
    assert (walled.status, walled.answer, walled.route) == ("unsolvable", None, None)
    assert str(walled) == "-1"
    with pytest.raises(keygrid.Error, match="cannot solve this level"):
        DUNGEON.level("@%.!").solve(strategy="closure")


def test_a_report_has_the_commands_fields() -> None:
    report = DUNGEON.level(TRAP).check()
    printed = json.loads(command("check", "-rdungeon", "--json", stdin=TRAP).stdout)
    assert report.to_dict() == printed
    assert set(printed) <= set(dir(report))
    assert set(printed["soft_lock"]) <= set(dir(report.soft_lock))
    assert (report.solvable, report.sound, report.passed) == (True, False, False)
    assert report.soft_lock is not None
    assert report.soft_lock.cells[0].position == (0, 1)
    text = command("check", "-rdungeon", stdin=TRAP).stdout
    assert str(report) == text.replace("standard input", "level")
    assert DUNGEON.level(TRAP).check(allow="soft-lock").passed
    assert DUNGEON.level("a@!").check(deny=["key-without-door"]).passed is False


@pytest.mark.parametrize(
    "budget", [{"max_states": 50}, {"timeout": 0.05}, {"timeout": 0}, {"max_memory": 1000}]
)
def test_a_spent_budget_is_a_status(budget: keygrid.Budget) -> None:
    level = DUNGEON.level(ENDLESS)
    solution = level.solve(strategy="plain", **budget)
    assert (solution.status, solution.answer) == ("unknown", None)
    assert [solution.out_of_budget] == list(budget)
    assert level.state_graph(**budget) is None


def test_a_denied_kind_is_settled() -> None:
    rules = keygrid.RuleSet.load("dungeon")
    assert rules.level("$@>.!").check(deny="missable").passed is False
    assert rules.level("@$>.!").check(deny="missable").passed is True
    report = rules.level("$@>.!").check(every_finding=True)
    assert [finding.kind for finding in report.findings] == ["missable"]


def test_a_misspelt_limit_is_refused() -> None:
    with pytest.raises(TypeError, match="time_out"):
        DUNGEON.level("@!").solve(time_out=1)  # type: ignore[call-arg]


def test_walking_and_replaying() -> None:
    level = DUNGEON.level("a@A!\n#~##")
    walk = level.walk()
    assert sorted(walk.moves()) == ["D", "L"]
    with pytest.raises(keygrid.IllegalMove, match="needs `a`"):
        walk.step("R")
    start = copy.copy(walk)
    assert walk.step("L") == [(0, 0)]
    assert (walk.walkers, walk.inventory, walk.cost) == ([(0, 0)], {"a": 1}, 1)
    assert (start.cost, start.inventory) == (0, {})
    for move in walk.remainder().solve(route=True).route or []:
        walk.step(move)
    assert (walk.fate, str(walk.route), len(walk.route)) == ("won", "LRRR", 4)

    verdicts = [level.replay(route) for route in ("LRRR", "LU", "D", "L")]
    assert [(bool(one), one.status, one.index) for one in verdicts] == [
        (True, "wins", None),
        (False, "illegal", 1),
        (False, "dies", 0),
        (False, "unfinished", None),
    ]


def test_networkx_finds_the_answer_in_the_state_graph() -> None:
    level = DUNGEON.level("a.@>.A!")
    states = level.state_graph()
    assert states is not None
    graph = states.to_networkx()
    costs = nx.single_source_dijkstra_path_length(graph, 0, weight="cost")
    kinds = nx.get_node_attributes(graph, "kind")
    assert min(costs[node] for node in graph if kinds[node] == "won") == level.solve().answer
    assert "lost" in kinds.values()
    assert (graph.nodes[0]["row"], graph.nodes[0]["column"]) == (0, 2)
    assert nx.is_strongly_connected(DUNGEON.level("a.@A!").region_graph().to_networkx())


def test_levels_solutions_and_reports_draw_themselves() -> None:
    level = DUNGEON.level(TRAP)
    pictures = [level._repr_svg_(), level.solve()._repr_svg_(), level.check()._repr_svg_()]
    assert len(set(pictures)) == 3
    for picture in pictures:
        assert picture is not None
        assert len(list(ElementTree.fromstring(picture).iter())) > 10
    assert level.png().startswith(b"\x89PNG")
    assert level.gif().startswith(b"GIF89a")
    assert "<script" in level.html()
    assert level.explain() == command("explain", "-rdungeon", stdin=TRAP).stdout
    assert DUNGEON.level("@" + "." * 50_000 + "!")._repr_svg_() is None


def test_the_command_has_its_exit_codes() -> None:
    assert command("--version").stdout == f"keygrid {keygrid.__version__}\n"
    assert command("check", "-rdungeon", stdin=TRAP).returncode == 1
    assert command("nonsense").returncode == 2
    assert DUNGEON.summary() == command("rules", "show", "dungeon").stdout
