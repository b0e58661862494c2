"""Making levels, and the errors of bad input."""

from pathlib import Path
from typing import Any

import keygrid
import numpy as np
import pytest
from common import DUNGEON, ROOT, command

HALL = [[2, 1, 3, 4, 5], [0, 0, 0, 0, 1]]
LEGEND = "#.a@A!"


def test_text_rows_and_lists_give_one_level() -> None:
    rows = ["a.@A!", "####."]
    levels = [
        DUNGEON.level("\n".join(rows)),
        DUNGEON.level(rows),
        DUNGEON.level([list(row) for row in rows]),
        DUNGEON.level(HALL, legend=LEGEND),
        DUNGEON.level(HALL, legend=dict(enumerate(LEGEND))),
    ]
    for level in levels:
        assert (level.shape, level.cells) == ((2, 5), [list(row) for row in rows])
        assert level.solve().answer == 6


@pytest.mark.parametrize("dtype", ["i1", "u1", "<i2", ">i2", ">u4", "i4", "i8", ">i8", "u8"])
def test_arrays_of_any_integer_type_and_layout(dtype: str) -> None:
    limits = np.iinfo(dtype)
    values = np.array([limits.min, limits.max, 7, 8, 9, 100], dtype=dtype)
    legend = dict(zip(values.tolist(), LEGEND, strict=True))
    array = values[np.array(HALL)]
    for view in [array, array.T, array[::-1, ::-1], np.repeat(array, 2, axis=1)[:, ::2]]:
        level = DUNGEON.level(view, legend=legend)
        assert level.cells == [[legend[value] for value in row] for row in view.tolist()]
        assert level.solve().answer == 6


def test_a_map_takes_what_a_file_would_give_beside_it() -> None:
    walls = keygrid.RuleSet.load("boj14442")
    array = np.array([[False, True, False]])
    assert [walls.level(array, numbers={"k": k}).solve().answer for k in (0, 1)] == [None, 3]
    with pytest.raises(keygrid.Error, match="need the header number `k`"):
        walls.level(array)
    level = DUNGEON.level([".A."], start=(0, 0), goal=(0, 2), holds={"a": 1})
    assert level.solve().answer == 2


@pytest.mark.parametrize(
    ("source", "options", "cause", "place"),
    [
        ("@.!\n.Z.", {}, "unknown glyph `Z`", (2, 2)),
        (["@.!", ".Z."], {}, "unknown glyph `Z`", (2, 2)),
        (["@.!", ".."], {}, "row 2 has 2 cells", (2, None)),
        ([[3, 5, -1]], {"legend": LEGEND}, "no glyph for -1", (1, 3)),
        (np.zeros((2, 2)), {}, "holds integers", (None, None)),
        (np.zeros((2, 2, 3), int), {}, "2 dimensions", (None, None)),
        (np.zeros((0, 4), int), {}, "0 x 4", (None, None)),
        ([], {}, "0 x 0", (None, None)),
        (["..!"], {}, "no start", (None, None)),
        (["..!"], {"start": (5, 5)}, "off the map", (None, None)),
    ],
)
def test_bad_input_is_an_error_with_its_place(
    source: Any, options: Any, cause: str, place: tuple[int | None, int | None]
) -> None:
    with pytest.raises(keygrid.Error, match=cause) as caught:
        DUNGEON.level(source, **options)
    assert (caught.value.line, caught.value.column) == place


def test_a_faulty_rule_file_is_named(tmp_path: Path) -> None:
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\nextends = "dungeon"\ncells."=" = "dor"\n')
    with pytest.raises(keygrid.Error, match="did you mean `door`") as caught:
        keygrid.RuleSet.load(path)
    assert (caught.value.file, caught.value.line) == (str(path), 3)


@pytest.mark.parametrize(
    "name", ["museum.txt", "editors/vault.tmx", "editors/cellar.ldtk", "minigrid/storeroom.json"]
)
def test_a_file_of_each_format_gets_the_commands_answers(name: str) -> None:
    path = ROOT / "examples" / name
    answers = [str(level.solve()) for level in keygrid.read(path)]
    assert answers
    assert answers == command("solve", str(path)).stdout.splitlines()


def test_rules_for_text_refuse_a_map() -> None:
    with pytest.raises(keygrid.Error, match="reads text"):
        DUNGEON.read(ROOT / "examples/editors/vault.tmx")


def test_an_input_of_several_cases_in_any_encoding() -> None:
    text = "2\n1 2\n$$\n0\n1 1\n*\n0\n"
    for data in (text, text.encode("utf-16")):
        levels = keygrid.RuleSet.load("boj9328").levels(data)
        assert [(level.case, level.solve().answer) for level in levels] == [(1, 2), (2, 0)]


def test_generating_gives_the_commands_text() -> None:
    text = DUNGEON.generate(2, size=(7, 21), style="chain", guarantee="solvable")
    flags = ["--seed=2", "--size=7x21", "--style=chain", "--solvable"]
    assert text == command("gen", "-r", "dungeon", *flags).stdout
