"""The limits of docs/limits.md that are quick to reach."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import limits_inputs as make
from limits_inputs import (
    MIB,
    Files,
    building,
    glyph_range,
    glyphs,
    padded,
    room,
    text,
    tmx,
)


class Outcome(NamedTuple):
    code: int
    # A regular expression to be found in the output.
    pattern: str


class Limit(NamedTuple):
    name: str
    # `{}` stands for the size.
    command: str
    files: Callable[[int], Files]
    edge: int
    # None where the edge itself is slow to reach.
    at: Outcome | None
    past: Outcome
    far: int | None

    def trials(self) -> Iterator[tuple[int, Outcome]]:
        if self.at:
            yield self.edge, self.at
        yield self.edge + 1, self.past
        if self.far:
            yield self.far, self.past


def says(pattern: str) -> Outcome:
    return Outcome(0, pattern)


def refused(pattern: str) -> Outcome:
    return Outcome(2, pattern)


MILLION, HUGE_FILE = 10**6, 64 << 30
DONE, ONE = says(""), says(r"\A1\n")
LEVEL = "level --rules rules.toml"
SOLVE, CHECK, EXPLAIN, RENDER = (f"{verb} {LEVEL}" for verb in ["solve", "check", "explain", "render"])
BOJ, TMX, TMJ, LDTK = (f"solve level{extension}" for extension in ["", ".tmx", ".tmj", ".ldtk"])
MINIGRID, LANDMARKS = "solve level --rules minigrid", f"{SOLVE} --strategy landmarks"
PAGE = f"{RENDER} -o out.html"
GEN = "gen --rules dungeon --style noise --size {0}x{0}"
STRESS = "stress --rules rules.toml --duration 0.2 --time-limit 100 -- cat answer"
VAULT = "aoc2019-18"

LIMITS = [
    Limit("cells", BOJ, make.block, 100 * MILLION, ONE, refused("limit of 100000000"), 4000 * MILLION),
    Limit("cells, by the flag", f"{BOJ} --max-cells 9G", make.block,
          2000 * MILLION, refused("not enough memory"), refused("limit of 2000000000"), 4000 * MILLION),
    Limit("cells of a Tiled map", f"{TMX} --max-cells 1M", lambda n: tmx(width=n),
          MILLION, ONE, refused("limit of 1000000"), 4000 * MILLION),
    Limit("memory for a Tiled map", f"{TMX} --max-cells 2G", lambda n: tmx(width=n, height=n),
          40_000, None, refused("not enough memory"), None),
    Limit("walkers", SOLVE, lambda n: text("@" * n, "", VAULT), 64, says(r"\A0\n"), refused("64 walkers"), MILLION),
    Limit("a counter", SOLVE, make.counter, 2**32 - 1, says("^4294967295$"), says("^4294967295$"), 2**33 - 2),
    Limit("forced steps", f"replay {LEVEL} --route R", make.ride,
          65_536 + 8 * 4, says("wins"), Outcome(1, "kills"), 4000 * MILLION),
    Limit("a period", SOLVE, make.blinking, 1000, ONE, refused("1000000000 turns"), 10_000),
    Limit("cells patrolled", SOLVE, make.patrolled, 200, ONE, refused("limit of 4000000"), MILLION),

    Limit("states", f"{SOLVE} --strategy general --max-states 1000", make.corridor,
          1000, says("^1000$"), Outcome(3, "unknown"), MILLION),
    Limit("memory", f"{SOLVE} --strategy plain --max-memory {{}}M", lambda _: make.boxes(),
          20, None, Outcome(3, "unknown"), None),

    Limit("a title line", BOJ, lambda n: building("$", "?" * n + "\n"), MIB, ONE, refused("1048576 bytes"), 20 * MIB),
    Limit("a bare row", SOLVE, lambda n: padded(text("@!"), "level", n, 16 * MIB),
          16 * MIB, ONE, refused("16777216 bytes"), HUGE_FILE),
    Limit("a row of known width", BOJ, lambda n: building("$".ljust(n)),
          MIB + 8, ONE, refused("1048584 bytes"), 20 * MIB),
    Limit("title lines", BOJ, lambda n: building("$", "A title!\n" * n), 199, ONE, refused("199 title lines"), MILLION),
    Limit("blank lines", BOJ, lambda n: building("$", "\n" * n), 999_999, ONE, refused("blank lines"), 20 * MILLION),
    Limit("nested arrays", SOLVE, lambda n: text("[" * n + "'@','!'" + "]" * n, "input.grid = 'nested'"),
          2, ONE, refused("a further array"), MILLION),
    Limit("lines of a list", SOLVE, make.listed_walls, MILLION, ONE, refused("limit of 1000000 lines"), 5 * MILLION),
    Limit("members of a list", SOLVE, partial(make.listed_walls, as_array=True),
          MILLION, ONE, refused("limit of 1000000 lines"), None),
    Limit("distinct numbers", SOLVE, make.numbers, 65_405, ONE, refused("limit of 65406"), MILLION),
    Limit("filled cells", SOLVE, make.filled, 65_405, ONE, refused("limit of 65406"), 100 * MILLION),
    Limit("a rewrite", SOLVE, lambda n: text("@!" + "." * n, f"input.rewrite = [{{ from = ['{'.' * n}'], to = ['{'#' * n}'] }}]"),
          16, ONE, refused("limit of 16 cells"), MILLION),

    Limit("a rule file", SOLVE, lambda n: padded(text("@!"), "rules.toml", n, 4 * MIB),
          4 * MIB, ONE, refused("4194304 bytes"), HUGE_FILE),
    Limit("extends", "solve level --rules {}.toml", make.chain, 32, ONE, refused("32 files"), 1000),
    Limit("kinds of cell", SOLVE, lambda n: text("@!", f"{glyph_range(n)} = 'wall'"),
          65_406, ONE, refused("kinds of cell|glyphs than the limit of 65535"), 500_000),
    Limit("kinds of cell, written out", SOLVE, lambda n: text("@!", f"cells.'{glyphs(n)}' = 'wall'"),
          65_406, ONE, refused("limit of 65406"), None),
    Limit("ranges spelt out", SOLVE,
          lambda n: text("@!", f"{glyph_range(n)} = {{ rule = 'wall', look.name = '{'a' * (MIB - 1000)}' }}"),
          16, ONE, refused("limit of 16 MiB"), 65_000),
    Limit("an offset", SOLVE, lambda n: text("@" + "#" * 99 + "!", f"movement.directions = [[0, {n}]]"),
          100, ONE, refused("at most 100"), 2**62),
    Limit("a number", SOLVE, lambda n: text("@!", f"movement.cost = {n}"),
          2**32 - 1, says("^4294967295$"), refused("to 4294967295"), 2**63 - 1),
    Limit("nested TOML", SOLVE, lambda n: text("@!", f"about = {'[' * n}{']' * n}"),
          80, refused("expected a string"), refused("recurs|deep"), MILLION),
    Limit("an expression", SOLVE, lambda n: text("@!", f"movement.if = '{('there+' * 166 + '1').ljust(n)}'"),
          1000, ONE, refused("limit of 1000 bytes"), MILLION),
    Limit("parentheses", SOLVE, lambda n: text("@!", f"movement.cost = '{'(' * n}1{')' * n}'"),
          32, ONE, refused("deeper than the limit of 32"), 499),
    Limit("a value in an expression", SOLVE, lambda n: text("@!", f"movement.if = '{n - 1} + height > 0'"),
          2**63 - 1, ONE, refused("64 bits"), 2**70),
    Limit("kinds of move", SOLVE, lambda n: text("@!", "[[move]]\ncost = 2\n" * (n - 1)),
          64, ONE, refused("limit of 64"), 100_000),
    Limit("within", SOLVE, lambda n: text("@!", f"movement.directions.within = {n}"), 10, ONE, refused("10"), 2**62),
    Limit("a run", SOLVE, lambda n: text("@" + "." * 99 + "!", f"movement.run = {n}"), 100, ONE, refused("100"), 2**32 - 1),
    *(Limit(field, SOLVE, partial(make.cycle, field, turn), 10_000, ONE, refused("limit of 10000"), MILLION)
      for field, turn in [("patrols", "W"), ("blinks", "1")]),
    Limit("a route file", f"replay {LEVEL} --route-file route",
          lambda n: padded(text("@!") | {"route": "R"}, "route", n, 64 * MIB),
          64 * MIB, says("wins"), refused("67108864 bytes"), HUGE_FILE),
    Limit("moves of a route", f"replay {LEVEL} --route-file route", lambda n: text("@!") | {"route": "L" * n},
          16 * MIB, Outcome(1, "move 1 "), refused("limit of 16777216"), 64 * MIB),

    Limit("a map's text", TMJ, lambda n: padded(make.tmj("{}"), "level.tmj", n, 256 * MIB),
          256 * MIB, ONE, refused("256 MiB"), HUGE_FILE),
    Limit("Tiled tiles", TMX, make.blank_layer, 64 * MIB, ONE, refused("limit of 67108864"), 2**32 - 1),
    Limit("Tiled tiles in JSON", TMJ, lambda n: make.tmj('{"data": [' + "0," * n + "0]}"),
          64 * MIB, None, refused("limit of 67108864"), None),
    Limit("Tiled objects", TMX, lambda n: make.objects("<object/>", n - 6),
          MILLION, ONE, refused("elements than the limit of 1000000"), 9 * MILLION),
    Limit("Tiled layers", TMJ, lambda n: make.tmj("{}," * (n - 5) + "{}"),
          MILLION, ONE, refused("objects than the limit of 1000000"), 9 * MILLION),
    Limit("Tiled properties", TMX, lambda n: make.properties("<property/>", n - 8),
          MILLION, ONE, refused("elements than the limit of 1000000"), 3 * MILLION),
    Limit("JSON values", TMJ, make.json_values, 4 * MILLION, ONE, refused("limit of 4000000"), 30 * MILLION),
    Limit("XML points", TMX, lambda n: make.objects(f'<object><polygon points="{"0,0 " * (n - 13)}"/></object>', 1),
          4 * MILLION, ONE, refused("limit of 4000000"), None),
    Limit("kinds of tile", TMX, lambda n: make.kinds_of_tile(n - 2), MILLION, None, refused("limit of 1000000"), None),
    Limit("inherited names", TMX, make.templated, 128, ONE, refused("limit of 128 MiB"), 100_000),
    Limit("a class's name", TMX, make.long_class_name, 128, ONE, refused("limit of 128 bytes"), MILLION),
    Limit("classes in XML", TMX, make.nested_classes, 32, ONE, refused("deeper than the limit of 32"), 100_000),
    Limit("Tiled groups in XML", TMX, lambda n: tmx("<group>" * n + "<objectgroup/>" + "</group>" * n),
          32, ONE, refused("deeper than the limit of 32"), 900_000),
    Limit("Tiled groups in JSON", TMJ, lambda n: make.tmj('{"layers": [' * n + "{}" + "]}" * n),
          32, ONE, refused("deeper than the limit"), 900_000),
    Limit("nested JSON", TMJ, make.nested_json, 127, ONE, refused("deeper than the limit of 127"), MILLION),
    Limit("XML attributes", TMX, lambda n: tmx("<a " + " ".join(f"a{index}=''" for index in range(n)) + "/>"),
          100, ONE, refused("attributes than the limit of 100"), 60_000),
    Limit("XML namespaces", TMX, lambda n: tmx("<a xmlns:a='a'/>" * n), 100, ONE, refused("namespaces"), MILLION),
    Limit("XML entities", TMX, lambda n: tmx("<!ENTITY a 'b'>" * n), 0, ONE, refused("entities"), MILLION),
    Limit("LDtk levels", LDTK, make.ldtk, 10_000, ONE, refused("limit of 10000"), 100_000),
    Limit("cells of all levels", LDTK, lambda n: make.ldtk(n, width=1000, height=1000),
          100, None, refused("in all, more than the limit of 100000000"), 10_000),
    Limit("sides of all levels", TMX, lambda n: tmx(width=n - 1),
          4 * MIB, ONE, refused("limit of 4194304"), 100 * MILLION),
    Limit("things in a cell", TMX, lambda n: make.objects('<object type="key" x="2"/>', n, 3),
          256, ONE, refused("limit of 256"), 10_000),
    Limit("links", TMX, make.links, 10_000, ONE, refused("more links than the limit of 10000"), MILLION),
    Limit("patterns", "solve level.world", make.world, 100, ONE, refused("more patterns"), 100_000),
    Limit("maps of a world", "solve level.world", make.world_of_maps, 10_000, ONE, refused("limit of 10000"), None),
    Limit("linked maps", "solve 1.tmx", make.linked_maps, 10_000, says("^10000$"), refused("limit of 10000"), None),
    Limit("classes in a project", TMX, make.project, 32, ONE, refused("deeper than the limit of 32"), 100_000),
    Limit("Tiled's version", TMX, lambda n: tmx(version=f"{n}.99"), 1, ONE, refused("use a newer keygrid"), 10**9),
    Limit("LDtk's version", LDTK, lambda n: make.ldtk(version=f"{n}.99.0"),
          1, ONE, refused("use a newer keygrid"), 10**9),

    Limit("Minigrid's text", MINIGRID, lambda n: padded(make.minigrid(1), "level", n, 256 * MIB),
          256 * MIB, ONE, refused("268435456 bytes"), HUGE_FILE),
    Limit("Minigrid lines", MINIGRID, make.minigrid, 10_000, ONE, refused("10000 environments"), MILLION),
    Limit("a Minigrid list", MINIGRID, partial(make.minigrid, as_list=True),
          10_000, ONE, refused("10000 environments"), MILLION),

    Limit("fatal moves", f"{CHECK} --json", lambda n: text(f"@{'.' * 2 * n}!\n#{'v#' * n}#\n#{'.#' * n}#"),
          100, Outcome(1, "soft-lock"), Outcome(1, "soft_locks_omitted"), 10_000),
    Limit("items out of reach", CHECK, lambda n: text("@!#" + "$" * n),
          1000, says("column 1003"), says("more"), 100_000),
    Limit("a reported route", CHECK, make.corridor, 10_000, says("R{10000}"), says("JSON report"), MILLION),

    *(Limit(f"a side of {kind}", f"{RENDER} -o out.{kind}", partial(room, 1),
            side, DONE, refused(f"takes {side} cells a side|takes {cells**2} cells"), 5 * MILLION)
      for kind, side, cells in [("svg", 2000, 1000), ("png", 2000, 1000), ("gif", 128, 128), ("html", 10_000, 2000)]),
    *(Limit(f"cells of {kind}", f"{RENDER} -o out.{kind}", lambda n: room(n, n),
            side, DONE, refused(f"takes {side**2} cells"), 5000)
      for kind, side in [("svg", 1000), ("png", 1000), ("gif", 128), ("html", 2000)]),
    Limit("cases of a page", "render level -o out.html", lambda n: building("$", cases=n),
          1000, DONE, refused("1000 cases"), MILLION),
    Limit("findings on a page", PAGE, lambda n: text("@!" + "#$" * n), 200, DONE, says(r"\d+ more findings"), 900),
    Limit("a route on a page", PAGE, make.winding, MILLION, DONE, says("the most is 1000000"), None),

    Limit("cells explained", EXPLAIN, lambda n: room(n, n), 4000, says("Leg 1"), refused("16000000 cells"), 9000),
    Limit("rounds explained", EXPLAIN, make.rounds, 1000, says("Round 1000"), says(r"And \d+ rounds? more"), None),
    Limit("legs explained", EXPLAIN, lambda n: text("@" + "$" * (n - 1) + "!"),
          1000, says("Leg 1000"), says("more, to the end"), None),
    Limit("findings explained", EXPLAIN, lambda n: text("@!" + "#$" * n),
          30, says("column 62"), says("more, which"), 900),

    Limit("cells generated", GEN, lambda _: {}, 10_000, None, refused("at most 100000000 cells"), 2**32 - 1),
    Limit("a program's output", STRESS, make.wordy_answer, MIB, says("No fault"), Outcome(1, "flood"), HUGE_FILE),

    Limit("things for landmarks", LANDMARKS, lambda n: text("@" + glyphs(n), f"{glyph_range(n)} = 'key'", VAULT),
          63, says("^63$"), refused("more than 63"), 200),
    Limit("sites for landmarks", LANDMARKS, lambda n: text("@" + "a" * (n - 1), "", VAULT),
          256, ONE, refused("more than 256"), MILLION),
    Limit("walkers for landmarks", LANDMARKS, lambda n: text("@" * n + "a", "", VAULT),
          8, ONE, refused("8 walkers"), 64),
    Limit("directions for landmarks", LANDMARKS, make.directions, 8, ONE, refused("8 directions"), 200),
    Limit("kinds for layered", f"{SOLVE} --strategy layered",
          lambda n: text("@!" + glyphs(n - 3), f"{glyph_range(n)} = 'pit'"),
          255, ONE, refused("more than 255 kinds"), 10_000),
]  # fmt: skip
