//! Each way in which Tiled can save the same thing.

use std::io::Write;

use base64::Engine;
use keygrid::{Input, RuleSet};
use serde_json::json;

use super::*;

/// Three by three: the key lies two moves the wrong way.
const IDS: [u32; 9] = [4, 0, 2, 1, 1, 0, 0, 3, 5];
const MOVES: &str = "7";

pub(super) fn packed(ids: &[u32], compression: &str) -> String {
    let (bytes, level) = (
        ids.iter().flat_map(|id| id.to_le_bytes()).collect::<Vec<u8>>(),
        flate2::Compression::fast(),
    );
    let mut out = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "zstd" => {
            out = ruzstd::encoding::compress_to_vec(
                &bytes[..],
                ruzstd::encoding::CompressionLevel::Fastest,
            )
        }
        _ => out = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn tileset() -> serde_json::Value {
    let classes = ["wall", "start", "exit", "key", "door"];
    json!({ "firstgid": 1, "tiles": (0..5).map(|id| json!({ "id": id, "type": classes[id] })).collect::<Vec<_>>() })
}

fn tmj(tileset: serde_json::Value, layer: serde_json::Value) -> String {
    let (tilesets, layers) = ([tileset], [layer]);
    json!({ "orientation": "orthogonal", "width": 3, "height": 3, "tilewidth": 16, "tileheight": 16, "tilesets": tilesets, "layers": layers })
        .to_string()
}

#[test]
fn every_encoding_gives_one_answer_whatever_the_flip_bits() {
    let flipped: Vec<u32> = (0..).zip(IDS).map(|(index, id)| id | (index + 5) << 28).collect();
    for ids in [&IDS[..], &flipped] {
        for compression in ["", "zlib", "gzip", "zstd"] {
            let data = packed(ids, compression);
            let xml = format!(
                "<layer><data encoding=\"base64\" compression=\"{compression}\">\n {data}\n</data></layer>"
            );
            assert_eq!(answer("", &[("a.tmx", &tmx(3, 3, &xml))]), MOVES, "{compression}");
            let map = tmj(
                tileset(),
                json!({ "data": data, "encoding": "base64", "compression": compression }),
            );
            assert_eq!(answer("", &[("a.tmj", &map)]), MOVES, "{compression}");
        }
        let list: String = ids.iter().map(|id| format!("{id},\r\n")).collect();
        assert_eq!(answer("", &[("A.TMX", &tmx(3, 3, &csv(&list)))]), MOVES);
        let elements: String = ids.iter().map(|id| format!("<tile gid=\"{id}\"/>")).collect();
        assert_eq!(
            answer(
                "",
                &[("a.tmx", &tmx(3, 3, &format!("<layer><data>{elements}</data></layer>")))]
            ),
            MOVES
        );
        for respelt in
            [elements.replace(" gid=\"0\"", "").replace("/>", " />\n"), elements.replace('"', "'")]
        {
            assert_eq!(
                answer(
                    "",
                    &[("a.tmx", &tmx(3, 3, &format!("<layer><data>{respelt}</data></layer>")))]
                ),
                MOVES
            );
        }
        assert_eq!(answer("", &[("a.json", &tmj(tileset(), json!({ "data": ids })))]), MOVES);
    }
}

#[test]
fn old_json_keeps_tiles_and_properties_in_tables() {
    let tiles = json!({ "0": { "type": "wall" }, "1": { "type": "start" }, "2": { "type": "exit" }, "3": { "type": "key" } });
    for (color, moves) in [("red", MOVES), ("blue", "-1")] {
        let properties =
            json!({ "3": { "color": "red" }, "4": { "type": "door", "Colour": color } });
        let map = tmj(
            json!({ "firstgid": 1, "tiles": tiles, "tileproperties": properties }),
            json!({ "data": IDS }),
        );
        assert_eq!(answer("", &[("a.json", &map)]), moves);
    }
}

#[test]
fn tilesets_may_lie_in_other_files_of_either_syntax() {
    for (name, text) in
        [("set.tsx", format!("<tileset>{TILES}</tileset>")), ("set.tsj", tileset().to_string())]
    {
        let map =
            tmj(json!({ "firstgid": 1, "source": format!("..\\{name}") }), json!({ "data": IDS }));
        assert_eq!(answer("", &[("maps/a.tmj", &map), (name, &text)]), MOVES);
    }
}

#[test]
fn an_infinite_map_keeps_its_own_coordinates() {
    let chunk = |x, ids| format!(r#"<chunk x="{x}" y="-2" width="3" height="2">{ids}</chunk>"#);
    let chunks = chunk(-3, "0,4,0, 0,0,0") + &chunk(0, "2,5,3, 0,0,0");
    let map = tmx(1, 1, &csv(&chunks)).replace("<map ", "<map infinite=\"1\" ");
    assert_eq!(answer("", &[("a.tmx", &map)]), "6");
    assert_eq!(answer("--start -2,-2 --goal -1,5", &[("a.tmx", &map)]), "8");
    let level = RuleSet::load("tiled").unwrap().level(&map).unwrap();
    assert_eq!(level.describe_position(keygrid::Position::new(0, 0)), "x -2, y -2 (layer main)");
}

#[test]
fn hidden_layers_in_groups_count_and_offsets_add_up() {
    let walls = r#"<group name="Collision" visible="0" offsetx="32"><group offsetx="-16">
        <layer name="inner"><data encoding="csv">9,0,0, 0,0,0</data></layer></group></group>"#;
    let map = tmx(3, 2, &(csv("2,0,3, 0,0,0") + walls));
    assert_eq!(answer("", &[("a.tmx", &map)]), "4");
    let rules = extending("tiled", "[[reader.match]]\nvisible = false");
    assert_eq!(answer("-r r.toml", &[("a.tmx", &map), ("r.toml", &rules)]), "2");
}

/// The cells of a map of 4 by 3 that one object makes walls of.
fn covered(object: &str, cover: &str) -> String {
    let rules = extending(
        "tiled",
        &format!("[[reader.match]]\nobject = 1\ncell = \"wall\"\ncover = \"{cover}\""),
    );
    let rules = keygrid::Registry::builtin().parse(&rules).unwrap();
    let input = Input::text(tmx(4, 3, &objects(&format!("<object id=\"1\" {object}</object>"))));
    let level = rules.read(input.with_start("0,0").with_goal("0,0")).next().unwrap().unwrap();
    let cell = |(at, _): (keygrid::Position, _)| {
        [
            if at.column == 0 { " " } else { "" },
            if level.describe_position(at).contains("object 1") { "#" } else { "." },
        ]
    };
    level.grid().iter().flat_map(cell).collect::<String>().trim().into()
}

#[test]
fn objects_cover_the_cells_that_the_editor_shows() {
    for (object, cover, cells) in [
        (r#"x="16" y="16" width="32" height="16">"#, "most", ".... .##. ...."),
        (r#"x="16" y="16" width="32" height="16">"#, "touched", ".... .##. ...."),
        (r#"x="14" y="14" width="20" height="20">"#, "most", ".... .#.. ...."),
        (r#"x="14" y="14" width="20" height="20">"#, "touched", "###. ###. ###."),
        (r#"x="0" y="0" width="48" height="48">"#, "one", ".... .#.. ...."),
        (r#"x="17" y="0" width="2" height="48">"#, "most", ".#.. .#.. .#.."),
        (r#"x="40" y="40"><point/>"#, "most", ".... .... ..#."),
        (r#"gid="1" x="16" y="16">"#, "most", ".#.. .... ...."),
        (
            r#"gid="2147483649" x="16" y="16" width="16" height="16" rotation="90">"#,
            "most",
            ".... .#.. ....",
        ),
        (r#"x="32" y="0" width="48" height="16" rotation="90">"#, "most", ".#.. .#.. .#.."),
        (r#"x="0" y="0" width="64" height="48"><ellipse/>"#, "most", ".##. #### .##."),
        (r#"x="0" y="0"><polygon points="0,0 50,0 0,50"/>"#, "most", "###. ##.. #..."),
        (r#"x="8" y="8"><polyline points="0,0 32,0 32,32"/>"#, "most", "###. ..#. ..#."),
        (r#"x="-1e300" y="32" width="2e300" height="1e300">"#, "most", ".... .... ####"),
    ] {
        assert_eq!(covered(object, cover), cells, "{object} {cover}");
    }
}

#[test]
fn an_object_inherits_from_its_template_and_may_override_it() {
    let template = r#"<template><tileset firstgid="10" source="set.tsx"/><object gid="14" width="16" height="16">
        <properties><property name="color" value="red"/></properties></object></template>"#;
    let key = json!({ "type": "template", "object": { "class": "key", "properties": [{ "name": "color", "value": "red" }] } });
    let set = format!("<tileset objectalignment=\"topleft\">{TILES}</tileset>");
    for (own, moves) in
        [("", "5"), (r#"<properties><property name="color" value="blue"/></properties>"#, "-1")]
    {
        let placed = format!(
            r#"<object id="1" template="t/door.tx" x="32" y="0">{own}</object><object id="2" template="t/key.tj" x="8" y="8"/>"#
        );
        let map = tmx(5, 1, &(csv("0,2,0,0,3") + &objects(&placed)));
        let files = [
            ("a.tmx", &*map),
            ("t/door.tx", template),
            ("t/key.tj", &key.to_string()),
            ("t/set.tsx", &set),
        ];
        assert_eq!(answer("", &files), moves);
    }
}

#[test]
fn any_string_is_a_colour() {
    for color in ["a-z", "{glyph}", "#ff00aa00", "rød", "7", "a"] {
        assert_eq!(
            answer("", &[("a.tmx", &VAULT.replace("\"red\"", &format!("\"{color}\"")))]),
            "21",
            "{color}"
        );
    }
}

#[test]
fn places_are_in_the_editors_terms() {
    let level = RuleSet::load("tiled").unwrap().level(VAULT).unwrap();
    assert_eq!(
        level.describe_position(keygrid::Position::new(1, 6)),
        "x 6, y 1 (layer things, object 3)"
    );
    assert_eq!(level.describe_position(keygrid::Position::new(2, 5)), "x 5, y 2");
    assert!(level.warnings().is_empty());
}

#[test]
fn empty_space_round_the_walls_is_no_room_out_of_reach() {
    let rooms = |top: &str, closet: &str| {
        let map = tmx(
            6,
            5,
            &csv(&format!("{top}, 1,1,1,1,1,1, 1,2,3,1,{closet},1, 1,1,1,1,1,1, 1,1,1,1,1,1")),
        );
        let level = keygrid::RuleSet::load("tiled").unwrap().level(&map).unwrap();
        let report = keygrid::check::check(&level);
        let rooms =
            report.findings_of(keygrid::check::Kind::RoomOutOfReach).flat_map(|room| &room.cells);
        Vec::from_iter(rooms.map(|cell| (cell.row, cell.column)))
    };
    assert_eq!(rooms("0,0,0,0,0,0", "1"), []);
    assert_eq!(rooms("0,0,0,0,0,0", "0"), [(2, 4)]);
    assert_eq!(rooms("0,0,4,0,0,0", "1"), [(0, 0)], "a key lies there");
}

#[test]
fn a_map_without_its_start_or_exit_is_drawn_with_no_route() {
    for (ids, lack) in [
        ("1,4,5,3", "no start"),
        ("2,4,5,1", "no exit"),
        ("0,4,5,1", "no start"),
        ("2,2,0,3", "2 starts"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.tmx"), tmx(4, 1, &csv(ids))).unwrap();
        let render = |args: &[&str]| {
            common::keygrid_in(folder.path(), &[&["render", "a.tmx", "-o"], args].concat(), "")
        };
        for out in ["a.svg", "a.png", "a.gif", "a.html"] {
            let run = render(&[out]);
            assert!(
                run.code == 0
                    && run.err.contains(lack)
                    && run.err.contains("only the map is drawn"),
                "{run:?}"
            );
        }
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        assert!(
            svg.contains("Reach an exit")
                && !svg.contains("cannot be done")
                && !svg.contains("route"),
            "{svg}"
        );
        assert_eq!(render(&["a.svg", "--show", "route"]).code, 2);
    }
}
