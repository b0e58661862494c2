"""Inputs for limits_table.py. Each function of a size gives the files of one trial, by name."""

import base64
import json
import zlib
from typing import BinaryIO, NamedTuple

MIB = 1 << 20


class Padded(NamedTuple):
    """`text`, and blanks up to `size` bytes. What lies well past `limit` is a hole, which takes no disk."""

    text: str
    size: int
    limit: int

    def write(self, file: BinaryIO) -> None:
        file.write(self.text.encode())
        while (left := min(self.size, self.limit + 32 * MIB) - file.tell()) > 0:
            file.write(b" " * min(left, MIB))
        file.truncate(self.size)


Texts = dict[str, str]
Files = Texts | dict[str, str | Padded]


def padded(files: Texts, name: str, size: int, limit: int) -> Files:
    return {each: Padded(text, size, limit) if each == name else text for each, text in files.items()}


def glyphs(count: int) -> str:
    return "".join(chr(0x20000 + index) for index in range(count))


def glyph_range(count: int) -> str:
    """The key of `[cells]` that binds `glyphs(count)`."""
    return f"cells.'{chr(0x20000)}-{chr(0x20000 + count - 1)}'"


def text(level: str, rules: str = "", extends: str = "dungeon") -> Texts:
    return {"level": level, "rules.toml": f"format = 1\nextends = '{extends}'\n{rules}\n"}


def room(height: int, width: int, fill: str = "#") -> Texts:
    """The exit is beside the start."""
    return text("@!".ljust(width, fill) + f"\n{fill * width}" * (height - 1))


def corridor(moves: int) -> Texts:
    return text("@" + "." * (moves - 1) + "!")


def winding(moves: int) -> Texts:
    """A corridor that is folded to fit a page."""
    width, rows = 1500, []
    path = "@" + "." * (moves - 1) + "!"
    for index, start in enumerate(range(0, len(path), width + 1)):
        way = -1 if index % 2 else 1
        rows.append(path[start : start + width].ljust(width, "#")[::way])
        rows.append(path[start + width : start + width + 1].rjust(width, "#")[::way])
    return text("\n".join(rows))


def building(row: str, above: str = "", cases: int = 1) -> Texts:
    return {"level": f"{above}{cases}\n" + f"1 {len(row.strip())}\n{row}\n0\n" * cases}


def block(cells: int) -> Texts:
    """A building of walls and one document. Only a multiple of 10,000 cells gets more than its header."""
    if cells % 10_000 or cells > 10**8:
        return {"level": f"1\n1 {cells}\n"}
    rows = ["$".ljust(10_000, "*")] + ["*" * 10_000] * (cells // 10_000 - 1)
    return {"level": "\n".join(["1", f"{len(rows)} 10000", *rows, "0"])}


def rounds(count: int) -> Texts:
    """Each key lies behind the door of the one before."""
    names = glyphs(2 * count - 2)
    pairs = zip(names[::2], names[1::2])
    cells = "".join(f"'{key}' = 'key'\n'{door}' = {{ rule = 'door', opened-by = '{key}' }}\n" for key, door in pairs)
    return text(f"@{names}$", f"goal = {{ most = 'treasure' }}\n[cells]\n{cells}")


def counter(total: int) -> Texts:
    """Two pickups that add up to `total`."""
    half = total // 2
    cells = "".join(
        f"cells.{glyph} = {{ rule = 'document', item = 'treasure', amount = {amount} }}\n"
        for glyph, amount in [("y", half), ("z", total - half)]
    )
    return text("@yz", f"goal = {{ most = 'treasure' }}\n{cells}")


def ride(steps: int) -> Texts:
    """In a map of 4 cells, belts shuttle the walker for so many forced steps, until the fuel is spent."""
    belt = "[{ rule = 'when', then = { spend = 'fuel' } }, { rule = 'conveyor', direction = '%s' }]"
    fuel = f"inventory.fuel = {{ kind = 'spent', start = {steps + 1} }}"
    goal = f"goal = {{ reach = [1, {2 + steps % 2}] }}"
    return text("@rl.", f"{goal}\n{fuel}\ncells.r = {belt % 'R'}\ncells.l = {belt % 'L'}")


def boxes() -> Texts:
    """Far more states than any budget, and no win."""
    return text("@" + "." * 11 + "\n" + ".%..%..%..%.\n............\n" * 5 + "#" * 12 + "\n!" + "#" * 11)


def chain(files: int) -> Texts:
    """Rule files that extend one another, the bundled one included."""
    links = {f"{link}.toml": f"format = 1\nextends = '{link - 1}.toml'" for link in range(3, files + 1)}
    return links | {"2.toml": text("")["rules.toml"], "level": "@!"}


def directions(count: int) -> Texts:
    """At least so many directions, each with its reverse."""
    ways = [[0, (index // 2 + 1) * (-1) ** index] for index in range(count + count % 2)]
    return text("@a", f"movement.directions = {ways}", "aoc2019-18")


def cycle(field: str, turn: str, turns: int) -> Texts:
    return text("@!G", f"cells.G = {{ rule = 'pit', {field} = '{turn * turns}' }}")


def blinking(period: int) -> Texts:
    """Three things whose periods are coprime, and for a `period` of 1,000 multiply to just under a billion."""
    periods = zip("XYZ", [period, 999, 1001 if period == 1000 else 1003])
    return text("@!XYZ", "\n".join(f"cells.{glyph} = {{ rule = 'pit', blinks = '{'1'.ljust(n, '0')}' }}" for glyph, n in periods))


def patrolled(guards: int) -> Texts:
    """Each guard counts 20,000 times: for the 10,000 turns of its period, and for its cell in each."""
    return cycle("patrols", "W", 10_000) | {"level": "@!" + "G" * guards}


def corners(level: str, fields: str) -> Texts:
    """From the top left corner to the cell beside it, with these `fields` of `[input]`."""
    return {"level": level, "rules.toml": f"format = 1\nstart = 'top-left'\ngoal.reach = [1, 2]\n[input]\n{fields}"}


def listed_walls(count: int, as_array: bool = False) -> Texts:
    cells = [f"{2 + index // 1000},{1 + index % 1000}" for index in range(count)]
    members = f"walls = [[{'],['.join(cells)}]]" if as_array else "\n".join(cells)
    layout = "walls = {any * walls}" if as_array else "{any * walls}"
    fields = f"layout = ['{layout}']\nsize = [5001, 1000]\nlists.walls = {{ line = '{{cell}}', put = 'wall' }}"
    return corners(members, fields)


def numbers(count: int) -> Texts:
    return corners(" ".join(map(str, range(count))), "values = 'empty'")


def filled(cells: int) -> Texts:
    return corners(f"1 {cells}", "layout = ['{height} {width}']\nfill = { rule = 'empty', look.name = '{cell}' }")


def tmx(body: str = "", width: int = 2, height: int = 1, version: str = "1.10") -> Texts:
    """A Tiled map with cells of one pixel, and the exit beside the start."""
    size = f'width="{width}" height="{height}" tilewidth="1" tileheight="1"'
    ends = '<objectgroup><object type="start" x="0" y="0"/><object type="exit" x="1" y="0"/></objectgroup>'
    return {"level.tmx": f'<map version="{version}" {size}><tileset firstgid="1"/>{ends}{body}</map>'}


def objects(each: str, count: int, width: int = 2, height: int = 1) -> Texts:
    return tmx(f"<objectgroup>{each * count}</objectgroup>", width, height)


def properties(each: str, count: int = 1) -> Texts:
    return objects(f"<object><properties>{each * count}</properties></object>", 1)


def nested_classes(depth: int) -> Texts:
    """They lie in the deepest group that there can be."""
    classes = '<properties><property name="a" type="class">' * depth + "</property></properties>" * depth
    return tmx("<group>" * 32 + f"<objectgroup>{classes}</objectgroup>" + "</group>" * 32)


def long_class_name(length: int) -> Texts:
    return properties(f'<property name="{"a" * length}" type="class"><properties><property/></properties></property>')


def templated(count: int) -> Texts:
    """Objects that each get a name of nearly 1 MiB from their template."""
    template = f'<template><object name="{"a" * (MIB - 100)}"/></template>'
    return objects('<object template="a.tx"/>', count) | {"a.tx": template}


def kinds_of_tile(count: int) -> Texts:
    return tmx(f'<layer width="{count}"><data encoding="csv">{",".join(map(str, range(1, count + 1)))}</data></layer>')


def links(count: int) -> Texts:
    """A row of stairs that lead up to no floor."""
    tileset = '<tileset firstgid="2"><tile id="0" type="stairs up"/></tileset>'
    return tmx(f'{tileset}<layer><data encoding="csv">{"2," * count}</data></layer>', count)


def world(patterns: int) -> Texts:
    return tmx() | {"level.world": json.dumps({"patterns": [{"regexp": "(l)(evel).tmx"}] * patterns})}


def world_of_maps(count: int) -> Texts:
    """The start and the exit are on the first map, and the others lie in a row beside it."""
    names = ["level.tmx", *(f"{index}.tmx" for index in range(1, count))]
    world = json.dumps({"maps": [{"fileName": name, "x": 2 * index} for index, name in enumerate(names)]})
    return dict.fromkeys(names, '<map width="2" height="1" tilewidth="1" tileheight="1"/>') | tmx() | {"level.world": world}


def linked_maps(count: int) -> Texts:
    """On each map, one step from the start leads to the next map, or on the last to the exit."""
    last = tmx()["level.tmx"]
    stairs = '"stairs" x="1" y="0"><properties><property name="map" value="{}"/></properties></object>'
    maps = {f"{index}.tmx": last.replace('"exit" x="1" y="0"/>', stairs.format(index + 1)) for index in range(1, count)}
    return maps | {f"{count}.tmx": last}


def project(depth: int) -> Texts:
    """The class of the exit holds a class, which holds another, and so on."""
    names = ["exit", *map(str, range(depth))]
    members = [[{"name": "a", "type": "class", "propertyType": name, "value": {}}] for name in names[1:]] + [[]]
    classes = [{"name": name, "useAs": ["object", "property"], "members": own} for name, own in zip(names, members)]
    return tmx() | {"a.tiled-project": json.dumps({"propertyTypes": classes})}


def blank_layer(tiles: int) -> Texts:
    """Only a layer within the limit gets all its tiles."""
    data = base64.b64encode(zlib.compress(bytes(4 * tiles if tiles <= 64 * MIB else 4), 1)).decode()
    return tmx(f'<layer width="{tiles}" height="1"><data encoding="base64" compression="zlib">{data}</data></layer>')


def tmj(layers: str) -> Texts:
    ends = '{"objects": [{"type": "start", "x": 0, "y": 0}, {"type": "exit", "x": 1, "y": 0}]}'
    size = '"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1'
    return {"level.tmj": f'{{"type": "map", {size}, "layers": [{ends}, {layers}]}}'}


def nested_json(depth: int) -> Texts:
    """A property's value lies within five brackets of the map's own."""
    return tmj('{"properties": [{"name": "a", "value": ' + "[" * (depth - 5) + "]" * (depth - 5) + "}]}")


def json_values(count: int) -> Texts:
    """All but 20 of them are in the list of a property."""
    return tmj('{"properties": [{"value": [' + "0," * (count - 21) + "0]}]}")


def ldtk(levels: int = 1, version: str = "1.5.3", width: int = 2, height: int = 1) -> Texts:
    """Levels that do not touch, each with the exit beside the start."""
    ends = [{"__identifier": name, "px": [x, 0], "width": 1, "height": 1} for x, name in enumerate(["Start", "Exit"])]
    layer = {"__identifier": "Ends", "__type": "Entities", "__cWid": 2, "__cHei": 1, "__gridSize": 1}
    level = {"identifier": "Hall", "pxWid": width, "pxHei": height, "layerInstances": [layer | {"entityInstances": ends}]}
    listed = ",".join([json.dumps(level)] * levels)
    return {"level.ldtk": f'{{"jsonVersion": "{version}", "worldLayout": "LinearHorizontal", "levels": [{listed}]}}'}


def minigrid(count: int, as_list: bool = False) -> Texts:
    environments = ['{"grid": [[[1, 0, 0]], [[8, 1, 0]]], "agent_pos": [0, 0], "agent_dir": 0}'] * count
    return {"level": f"[{','.join(environments)}]" if as_list else "\n".join(environments)}


def wordy_answer(spare: int) -> Files:
    """A problem whose answer is always 1, and that answer with `spare` blanks after it."""
    files = text("", "limits = { height = 1, width = 2, solvable = true }") | {"answer": "1\n"}
    return padded(files, "answer", 2 + spare, MIB)
