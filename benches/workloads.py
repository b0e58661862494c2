#!/usr/bin/env python3
"""Seeded benchmark inputs in each judge's own format.

Usage:
    workloads.py NAME [SEED] > FILE
    workloads.py --list
"""

import string
import sys
from collections.abc import Callable, Iterable
from random import Random

Rows = list[list[str]]
Cell = tuple[int, int]
Workload = Callable[[Random], str]

KEYS = string.ascii_lowercase
DOORS = string.ascii_uppercase


def scatter(rng: Random, h: int, w: int, shares: dict[str, float], rest: str = ".") -> Rows:
    """Random rows; `shares` maps a string of glyphs to its share of the cells."""
    glyphs = [rest]
    weights = [1 - sum(shares.values())]
    for group, share in shares.items():
        glyphs += group
        weights += [share / len(group)] * len(group)
    return [rng.choices(glyphs, weights, k=w) for _ in range(h)]


def carve(rng: Random, h: int, w: int, wall: str) -> tuple[Rows, list[Cell]]:
    """A maze without loops, and its junction cells in the order they were dug."""
    rows = [[wall] * w for _ in range(h)]
    rows[1][1] = "."
    stack = [(1, 1)]
    order = [(1, 1)]
    while stack:
        r, c = stack[-1]
        fresh = [
            (r + dr, c + dc)
            for dr, dc in ((2, 0), (-2, 0), (0, 2), (0, -2))
            if 0 < r + dr < h - 1 and 0 < c + dc < w - 1 and rows[r + dr][c + dc] == wall
        ]
        if not fresh:
            stack.pop()
            continue
        nr, nc = rng.choice(fresh)
        rows[(r + nr) // 2][(c + nc) // 2] = rows[nr][nc] = "."
        stack.append((nr, nc))
        order.append((nr, nc))
    return rows, order


def lock_in_order(rng: Random, rows: Rows, order: list[Cell]) -> None:
    """Puts each key ahead of its door along `order`, so that all 26 are needed in turn."""
    spots = sorted(rng.sample(range(1, len(order)), 52))
    for i, letter in enumerate(rng.sample(KEYS, 26)):
        for spot, glyph in ((spots[2 * i], letter), (spots[2 * i + 1], letter.upper())):
            r, c = order[spot]
            rows[r][c] = glyph
    for r, c in rng.sample(order, len(order) // 25):
        if rows[r][c] == ".":
            rows[r][c] = "$"


def open_hall(rng: Random, n: int) -> Rows:
    return scatter(rng, n, n, {"*": 0.05, "$": 0.01, KEYS: 0.002, DOORS: 0.005})


def noise(rng: Random, n: int) -> Rows:
    return scatter(rng, n, n, {"*": 0.28, "$": 0.02, KEYS[:20]: 0.01, DOORS: 0.04})


def dense(rng: Random, n: int) -> Rows:
    return scatter(rng, n, n, {"*": 0.15, "$": 0.15, KEYS[:22]: 0.2, DOORS: 0.3})


def maze(rng: Random, n: int) -> Rows:
    rows, order = carve(rng, n, n, "*")
    lock_in_order(rng, rows, order)
    rows[0][1] = "."
    return rows


def rooms(rng: Random, n: int) -> Rows:
    rows = scatter(rng, n, n, {"$": 0.01, KEYS[:24]: 0.015})
    for i in [*range(0, n, 11), n - 1]:
        for j in range(n):
            rows[i][j] = rows[j][i] = "*"
    for r in range(0, n - 11, 11):
        for c in range(0, n - 11, 11):
            rows[r][c + rng.randint(1, 10)] = rng.choice(DOORS + "." * 8)
            rows[r + rng.randint(1, 10)][c] = rng.choice(DOORS + "." * 8)
    return rows


def snake(rng: Random, n: int) -> Rows:
    """One corridor, up and down the whole building: the worst case for a wide fill."""
    rows = [["*"] * n for _ in range(n)]
    order: list[Cell] = []
    for i, c in enumerate(range(1, n - 1, 2)):
        column = [(r, c) for r in range(1, n - 1)][:: -1 if i % 2 else 1]
        order += column + ([(column[-1][0], c + 1)] if c + 2 < n - 1 else [])
    for r, c in order:
        rows[r][c] = "."
    lock_in_order(rng, rows, order)
    rows[0][1] = "."
    return rows


def text(rows: Iterable[Iterable[str]]) -> str:
    return "".join("".join(row) + "\n" for row in rows)


def boj9328(family: Callable[[Random, int], Rows], cases: int, n: int) -> Workload:
    def workload(rng: Random) -> str:
        buildings = (f"{n} {n}\n{text(family(rng, n))}0\n" for _ in range(cases))
        return f"{cases}\n" + "".join(buildings)

    return workload


def boj14442(rng: Random) -> str:
    rows = scatter(rng, 1000, 1000, {"1": 0.36}, rest="0")
    rows[0][0] = rows[-1][-1] = "0"
    return "1000 1000 10\n" + text(rows)


def abc184e(rng: Random) -> str:
    rows = scatter(rng, 2000, 2000, {"#": 0.3, KEYS: 0.00002})
    for r in range(8):
        rows[r][:8] = ["."] * 8
    rows[0][0] = "S"
    rows[-2][-2:] = "##"
    rows[-1][-2:] = "#G"  # walled in, so the whole grid is searched
    return "2000 2000\n" + text(rows)


def abc420d(rng: Random) -> str:
    rows = scatter(rng, 500, 500, {"#": 0.15, "ox": 0.3, "?": 0.02})
    for r in range(8):
        rows[r][:8] = rows[-1 - r][-8:] = ["."] * 8
    rows[0][0], rows[-1][-1] = "S", "G"
    return "500 500\n" + text(rows)


def labyrinth(rng: Random, n: int, wall: str, floor: str, loops: float = 0) -> Rows:
    """A maze with no frame, in which a share of the walls is knocked through."""
    rows = [row[1:-1] for row in carve(rng, n + 2, n + 2, "#")[0][1:-1]]
    return [
        [floor if cell == "." or rng.random() < loops else wall for cell in row] for row in rows
    ]


def put(rng: Random, rows: Rows, glyphs: str, on: str = ".") -> Rows:
    """Puts each of `glyphs` on a random cell that holds `on`."""
    for glyph in glyphs:
        while True:
            row, column = rng.choice(rows), rng.randrange(len(rows[0]))
            if row[column] == on:
                row[column] = glyph
                break
    return rows


def corners(rows: Rows, first: str, last: str, floor: str = ".") -> Rows:
    """Clears both far corners, and marks them."""
    for r in range(8):
        rows[r][:8] = rows[-1 - r][-8:] = [floor] * 8
    rows[0][0], rows[-1][-1] = first, last
    return rows


def spaced(rows: Rows) -> str:
    return "".join(" ".join(row) + "\n" for row in rows)


def nested(rows: Rows, cell: str = "{}") -> str:
    return (
        "grid = [" + ",".join("[" + ",".join(map(cell.format, row)) + "]" for row in rows) + "]\n"
    )


def abc184e_maze(rng: Random) -> str:
    rows = labyrinth(rng, 1999, "#", ".")
    rows[0][0], rows[-1][-1] = "S", "G"
    return "1999 1999\n" + text(rows)


def abc184e_pads(rng: Random) -> str:
    rows = corners(scatter(rng, 2000, 2000, {KEYS: 0.5, "#": 0.1}), "S", "G")
    rows[-2][-2:], rows[-1][-2] = "##", "#"
    return "2000 2000\n" + text(rows)


def boj1194(rng: Random) -> str:
    rows = put(rng, scatter(rng, 500, 500, {"#": 0.25, DOORS[:6]: 0.05}), KEYS[:6] * 2)
    corners(rows, "0", "1")
    rows[-2][-7:], rows[-1][-7:] = "#" * 7, "ABCDEF1"
    return "500 500\n" + text(rows)


def boj4179(rng: Random) -> str:
    rows = scatter(rng, 1000, 1000, {"#": 0.25})
    for i in range(1000):
        rows[0][i] = rows[-1][i] = rows[i][0] = rows[i][-1] = "#"
    for r in range(296, 305):
        rows[r][296:305] = rows[r + 500][796:805] = ["."] * 9
    rows[300][300], rows[800][800] = "J", "F"
    return "1000 1000\n" + text(rows)


def aoc2024_16(rng: Random) -> str:
    rows = [["#", *row, "#"] for row in labyrinth(rng, 999, "#", ".", loops=0.05)]
    rows[-1][1], rows[0][-2] = "S", "E"
    return text([["#"] * 1001, *rows, ["#"] * 1001])


def aoc2022_24(rng: Random) -> str:
    rows = scatter(rng, 100, 600, {"<>^v": 0.6})
    for row in rows:
        row[0], row[-1] = rng.choice("<>."), rng.choice("<>.")
    return text(["#." + "#" * 600, *(["#", *row, "#"] for row in rows), "#" * 600 + ".#"])


def poj2251(rng: Random) -> str:
    def case() -> str:
        floors = [scatter(rng, 30, 30, {"#": 0.4}) for _ in range(30)]
        floors[0][0][:4], floors[-1][-1][-4:] = "S...", "...E"
        return "30 30 30\n" + "".join(text(floor) + "\n" for floor in floors)

    return "".join(case() for _ in range(100)) + "0 0 0\n"


def leetcode1263(rng: Random) -> str:
    rows = corners(scatter(rng, 40, 40, {"#": 0.1}), "S", "T")
    rows[3][3] = "B"
    return nested(rows, '"{}"')


def abc301e(rng: Random) -> str:
    rows = put(rng, scatter(rng, 300, 300, {"#": 0.2}), "o" * 18)
    return "300 300 1100\n" + text(corners(rows, "S", "G"))


def hdu5025(rng: Random) -> str:
    cases = (
        put(rng, corners(scatter(rng, 100, 100, {"#": 0.25}), "K", "T"), "123456789" * 2 + "S" * 5)
        for _ in range(10)
    )
    return "".join("100 9\n" + text(rows) for rows in cases) + "0 0\n"


def ecoo17r2p2(rng: Random) -> str:
    shares = {"#": 0.2, "123456789": 0.15, "K": 0.002, "T": 0.01}
    return "".join(
        "1000\n" + text(corners(scatter(rng, 1000, 1000, shares), "S", "T")) for _ in range(10)
    )


def usaco_dream(rng: Random) -> str:
    rows = scatter(rng, 1000, 1000, {"0": 0.15, "234": 0.45}, rest="1")
    return "1000 1000\n" + spaced(corners(rows, "1", "1", "1"))


def boj1600(rng: Random) -> str:
    rows = scatter(rng, 200, 200, {"1": 0.3}, rest="0")
    return "30\n200 200\n" + spaced(corners(rows, "0", "0", "0"))


def abc176d(rng: Random) -> str:
    rows = scatter(rng, 1000, 1000, {"#": 0.55})
    return "1000 1000\n1 1\n1000 1000\n" + text(corners(rows, ".", "."))


FAMILIES = {
    "open": open_hall,
    "noise": noise,
    "dense": dense,
    "maze": maze,
    "rooms": rooms,
    "snake": snake,
}
BOJ9328 = {
    **{f"boj9328-{name}": boj9328(family, 1000, 100) for name, family in FAMILIES.items()},
    **{f"boj9328-{name}-big": boj9328(family, 1, 3000) for name, family in FAMILIES.items()},
}
# The judge gives at most 100 cases, so start-up is a large part of these.
JUDGE = {f"judge-{name}": boj9328(family, 100, 100) for name, family in FAMILIES.items()}
# Each is named RULES-SHAPE: "max" is about the judge's largest input, and "big" is larger.
SHELF: dict[str, Workload] = {
    "boj14442-max": boj14442,
    "boj14442-maze": lambda rng: "999 999 10\n" + text(labyrinth(rng, 999, "1", "0")),
    "abc184e-max": abc184e,
    "abc184e-maze": abc184e_maze,
    "abc184e-pads": abc184e_pads,
    "abc420d-max": abc420d,
    "boj1194-big": boj1194,
    "usaco-dream-max": usaco_dream,
    "boj16933-max": boj14442,
    "boj1600-max": boj1600,
    "aoc2024-16-big": aoc2024_16,
    "aoc2023-17-big": lambda rng: text(scatter(rng, 500, 500, {"23456789": 0.9}, rest="1")),
    "hdu5025-max": hdu5025,
    "ecoo17r2p2-max": ecoo17r2p2,
    "abc301e-max": abc301e,
    "boj4179-max": boj4179,
    "aoc2022-24-big": aoc2022_24,
    "poj2251-max": poj2251,
    "abc176d-max": abc176d,
    "leetcode1368-big": lambda rng: nested(scatter(rng, 1000, 1000, {"234": 0.75}, rest="1")),
    "leetcode1263-big": leetcode1263,
}
BENCHMARKS = {"boj9328": BOJ9328, "judge": JUDGE, "shelf": SHELF}
WORKLOADS = BOJ9328 | JUDGE | SHELF


def rules_of(name: str) -> str:
    return name.rpartition("-")[0] if name in SHELF else "boj9328"


def generate(name: str, seed: str) -> str:
    return WORKLOADS[name](Random(f"{name}/{seed}"))


if __name__ == "__main__":
    if sys.argv[1:] == ["--list"]:
        print(*WORKLOADS, sep="\n")
    elif len(sys.argv) in (2, 3) and sys.argv[1] in WORKLOADS:
        sys.stdout.write(generate(sys.argv[1], sys.argv[2] if len(sys.argv) == 3 else "0"))
    else:
        sys.exit(__doc__)
