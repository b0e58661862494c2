//! A map is read as Tiled shows it: with its project's classes, and its tiles where they are drawn.

use serde_json::{Value, json};

use super::*;

/// The key, the start, the door and the exit in a row. It takes 4 moves if the key fits.
fn row(key: &str, door: &str) -> String {
    let placed = format!(
        r#"<object id="1" x="8" y="8" {key}</object><object id="3" x="40" y="8" {door}</object>"#
    );
    tmx(4, 1, &(csv("0,2,0,3") + &objects(&placed)))
}

fn class(name: &str, usage: &str, members: Value) -> Value {
    json!({ "name": name, "type": "class", "useAs": [usage], "members": members })
}

fn colored(name: &str, usage: &str, color: &str) -> Value {
    class(name, usage, json!([{ "name": "color", "type": "string", "value": color }]))
}

fn project(classes: &[Value]) -> String {
    json!({ "folders": ["."], "propertyTypes": classes }).to_string()
}

#[test]
fn classes_give_their_defaults_from_the_nearest_project() {
    let project = project(&[colored("Key", "object", "blue"), colored("Door", "object", "red")]);
    let plain = row(r#"type="Key">"#, r#"type="Door">"#);
    let red = r#"type="Key"><properties><property name="color" value="red"/></properties>"#;
    for (map, moves) in [(&plain, "-1"), (&row(red, r#"type="Door">"#), "4")] {
        assert_eq!(answer("", &[("maps/a.tmx", map), ("g.tiled-project", &project)]), moves);
    }
    let files = [("a.tmx", &*plain), ("g.tiled-project", &project), ("h.tiled-project", "{}")];
    let run = keygrid("check --deny unmatched a.tmx", &files);
    assert!(run.code == 1 && run.out.contains("`h.tiled-project`"), "{run:?}");
    for (named, moves) in [("g.tiled-project", "-1"), ("", "4")] {
        let rules = extending("tiled", &format!("[reader]\nproject = '{named}'"));
        assert_eq!(answer("-r r.toml", &[&files[..], &[("r.toml", &rules)]].concat()), moves);
    }
}

#[test]
fn a_class_counts_only_where_the_project_lets_it_be_used() {
    let map = tmx(4, 1, &csv("4,2,5,3"));
    for (usage, moves) in [("tile", "-1"), ("object", "4")] {
        let project = project(&[colored("door", usage, "red")]);
        assert_eq!(answer("", &[("a.tmx", &map), ("g.tiled-project", &project)]), moves);
    }
}

#[test]
fn a_damaged_project_is_reported_and_the_map_is_still_read() {
    let run = keygrid("solve a.tmx", &[("a.tmx", VAULT), ("g.tiled-project", "{\"folders\": [")]);
    assert!(
        run.out == "21\n" && run.err.contains("`g.tiled-project`: the file is truncated"),
        "{run:?}"
    );
    let member = json!([{ "name": "next", "type": "class", "propertyType": "Loop", "value": {} }]);
    let endless =
        project(&[class("key", "object", member.clone()), class("Loop", "property", member)]);
    refuses("", &[("a.tmx", VAULT), ("g.tiled-project", &endless)], &["nested deeper"]);
}

const LOCKS: &str = "
[[reader.match]]
is = 'door'
cell = { rule = 'door', opened-by = '{lock.color} key' }
[[reader.match]]
is = 'bars'
cell = { rule = 'gate', switch = '{@self}' }
[[reader.match]]
is = 'lever'
cell = { rule = 'switch', switch = '{lock.target}', latches = true }
";

#[test]
fn the_members_of_a_class_have_types_and_defaults() {
    let rules = extending("tiled", LOCKS);
    let lock = |class: &str, member: &str| {
        format!(
            r#"type="{class}"><properties><property name="lock" type="class" propertytype="Lock">
            <properties>{member}</properties></property></properties>"#
        )
    };
    let color = r##"<property name="color" type="color" value="#ffff0000"/>"##;
    let key = format!(r#"type="key"><properties>{color}</properties>"#);
    let lever = lock("lever", r#"<property name="target" type="object" value="3"/>"#);
    for map in [row(&key, &lock("door", color)), row(&lever, r#"type="bars">"#)] {
        assert_eq!(answer("-r r.toml", &[("a.tmx", &map), ("r.toml", &rules)]), "4");
    }

    let members = json!([
        { "name": "color", "type": "color", "value": "#ffff0000" },
        { "name": "target", "type": "object", "value": 0 },
    ]);
    let project = project(&[class("Lock", "property", members)]);
    let saved = json!([{ "name": "lock", "type": "class", "propertytype": "Lock", "value": { "target": 3 } }]);
    let placed = (1..).zip(["lever", "start", "bars", "exit"]).map(|(id, class)| {
        json!({ "id": id, "type": class, "x": 16 * id - 8, "y": 8, "properties": saved })
    });
    let layers = json!([{ "objects": Vec::from_iter(placed) }]);
    let json =
        json!({ "width": 4, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": layers });
    for map in [("a.tmx", &*row(&key, &lock("door", ""))), ("a.tmj", &json.to_string())] {
        assert_eq!(
            answer("-r r.toml", &[map, ("r.toml", &rules), ("g.tiled-project", &project)]),
            "4"
        );
    }
}

/// The cells of a map of 4 by 3 that are walls, if every thing of `layers` is one under `cover`.
/// Tile 10 is the first of a tileset with these attributes and content.
fn walls(tileset: &str, layers: &str, cover: &str) -> (String, Vec<String>) {
    let cover = if cover.is_empty() { String::new() } else { format!("cover = '{cover}'") };
    let rules = extending("tiled", &format!("[[reader.match]]\ncell = 'wall'\n{cover}"));
    let rules = keygrid::Registry::builtin().parse(&rules).unwrap();
    let map = tmx(4, 3, &format!("<tileset firstgid=\"10\" {tileset}</tileset>{layers}"));
    let input = keygrid::Input::text(map).with_start("3,0").with_goal("3,0");
    let level = rules.read(input).next().unwrap().unwrap();
    let cell = |row, column| {
        let name = level.describe_position(keygrid::Position::new(row, column));
        if name.contains("layer") { '#' } else { '.' }
    };
    let rows: Vec<String> =
        (0..3).map(|row| (0..4).map(|column| cell(row, column)).collect()).collect();
    (rows.join(" "), level.warnings().to_vec())
}

/// A layer with one tile, at x 1, y 2.
fn lone(gid: u32) -> String {
    csv(&format!("0,0,0,0, 0,0,0,0, 0,{gid},0,0"))
}

const ACROSS: u32 = 0x8000_0000;
const DIAGONAL: u32 = 0x2000_0000;

#[test]
fn a_large_tile_is_one_cell_and_a_finding_until_its_cover_is_given() {
    let large = r#"tilewidth="32" tileheight="48">"#;
    let (cells, warnings) = walls(large, &lone(10), "");
    assert_eq!(cells, ".... .... .#..");
    assert!(matches!(&warnings[..], [only] if only.contains("tile 0 of layer main (2 x 3 cells)")));
    for (tileset, gid, cover, cells) in [
        (large, 10, "one", ".... .... .#.."),
        (large, 10, "most", ".##. .##. .##."),
        (large, 10 | DIAGONAL, "most", ".... .### .###"),
        (r#"tilewidth="32" tileheight="48" tilerendersize="grid">"#, 10, "", ".... .... .#.."),
        (r#"tilewidth="16" tileheight="20">"#, 10, "", ".... .... .#.."),
        (r#"tilewidth="16" tileheight="20">"#, 10, "touched", ".... .#.. .#.."),
    ] {
        assert_eq!(walls(tileset, &lone(gid), cover), (cells.into(), vec![]), "{tileset} {cover}");
    }
}

#[test]
fn a_tilesets_offset_moves_its_tiles_and_objects() {
    let offset =
        |x: i32, y: i32| format!(r#"tilewidth="16" tileheight="16"><tileoffset x="{x}" y="{y}"/>"#);
    assert_eq!(walls(&offset(-16, -16), &lone(10), "").0, ".... #... ....");
    assert_eq!(walls(&offset(8, -8), &lone(10), "").0, ".... .... .#..");
    for (size, cells) in [(16, ".... #... ...."), (32, "##.. .... ....")] {
        let object = format!(r#"<object gid="10" x="0" y="48" width="{size}" height="{size}"/>"#);
        assert_eq!(
            walls(&offset(0, -16), &objects(&object), "").0,
            cells,
            "the offset is scaled too"
        );
    }
}

#[test]
fn a_tile_of_a_collection_has_its_own_size() {
    let object = objects(r#"<object gid="10" x="16" y="48"/>"#);
    for tile in [
        r#"<tile id="0"><image width="16" height="32"/></tile>"#,
        r#"<tile id="0" width="16" height="32"><image width="64" height="64"/></tile>"#,
    ] {
        let tileset = format!(r#"tilewidth="48" tileheight="48">{tile}"#);
        assert_eq!(walls(&tileset, &object, "").0, ".... .#.. .#..");
    }
}

#[test]
fn collision_shapes_count_where_the_mapping_asks() {
    // A tree of 2 by 2 cells, whose trunk is at the bottom left.
    let tree = r#"tilewidth="32" tileheight="32"><tile id="0"><objectgroup>
        <object x="2" y="18" width="12" height="12"><ellipse/></object></objectgroup></tile>"#;
    for (layers, cells) in [
        (lone(10), ".... .... .#.."),
        (lone(10 | ACROSS), ".... .... ..#."),
        (lone(10 | DIAGONAL), ".... ..#. ...."),
        (objects(r#"<object gid="10" x="0" y="32"/>"#), ".... #... ...."),
        (objects(r#"<object gid="10" x="0" y="32" width="64" height="32"/>"#), ".... ##.. ...."),
    ] {
        assert_eq!(walls(tree, &layers, "collision"), (cells.into(), vec![]), "{layers}");
    }

    let rock = r#"<tileset firstgid="10"><tile id="0"><objectgroup>
        <object width="16" height="16"/></objectgroup></tile></tileset>"#;
    let map = tmx(4, 1, &(rock.to_owned() + &csv("2,11,10,3")));
    let run = keygrid("solve a.tmx", &[("a.tmx", &map)]);
    assert!(
        run.out == "3\n" && run.err.contains("tile 0 with a collision shape and tile 1"),
        "{run:?}"
    );
    let rules = extending("tiled", "[[reader.match]]\ncollision = true\ncell = 'wall'");
    assert_eq!(answer("-r r.toml", &[("a.tmx", &map), ("r.toml", &rules)]), "-1");
    assert_eq!(answer("-r r.toml --goal 1,0", &[("a.tmx", &map), ("r.toml", &rules)]), "1");
}

#[test]
fn pictures_count_cells_as_the_editor_does() {
    let chunk = r#"<chunk x="-21" y="40" width="3" height="1">2,9,3</chunk>"#;
    let map = tmx(1, 1, &csv(chunk)).replace("<map ", "<map infinite=\"1\" ");
    let folder = folder_of(&[("a.tmx", &map)]);
    common::keygrid_in(
        folder.path(),
        &["render", "a.tmx", "--show", "findings", "-o", "a.svg"],
        "",
    );
    let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains(">-20</text>") && svg.contains(">40</text>"), "{svg}");
}

#[test]
fn a_point_has_no_size() {
    let point = objects(r#"<object x="8" y="8" width="64" height="48"><point/></object>"#);
    assert_eq!(walls(">", &point, "").0, "#... .... ....");
}

#[test]
fn an_objects_own_shape_replaces_that_of_its_template() {
    let template = r#"<template><object type="wall"><polygon points="0,0 32,0 32,32 0,32"/></object></template>"#;
    for (own, moves) in
        [("", "-1"), (r#"<polyline points="0,0 32,0 32,32 0,32"/>"#, "2"), ("<point/>", "2")]
    {
        let fence = objects(&format!(r#"<object template="fence.tx" x="24" y="8">{own}</object>"#));
        let map = tmx(4, 3, &(csv("0,0,0,0, 2,0,3,0, 0,0,0,0") + &fence));
        assert_eq!(answer("", &[("a.tmx", &map), ("fence.tx", template)]), moves, "{own}");
    }
}
