//! Games that go on over several maps, levels or floors.

use serde_json::{Value, json};

use super::*;

/// A corridor of these tiles, with these objects.
fn corridor(ids: &str, placed: &str) -> String {
    tmx(ids.split(',').count() as u32, 1, &(csv(ids) + &objects(placed)))
}

/// A point in the middle of the cell `x` of the first row, with properties that are strings.
fn marker(id: u32, class: &str, x: u32, properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let properties: String = properties.iter().map(property).collect();
    format!(
        r#"<object id="{id}" type="{class}" x="{}" y="8"><properties>{properties}</properties></object>"#,
        16 * x + 8
    )
}

/// The exit, a door, the start, and something of this `class` with these properties.
fn hall(class: &str, properties: &[(&str, &str)]) -> String {
    corridor("3,5,2,0", &marker(1, class, 3, properties))
}

/// Stairs back to the hall, and the key two moves on.
fn cellar() -> String {
    corridor("0,0,4", &marker(1, "stairs", 0, &[("map", "../hall.tmx")]))
}

#[test]
fn a_key_is_carried_from_one_map_to_another() {
    for (class, map, place, moves) in [
        ("stairs", "below/cellar.tmx", "", "8"),
        ("door", "below\\cellar.tmx", "", "8"),
        ("warp", "./below/../below/cellar", "1", "8"),
        ("portal", "below/cellar.tmx", "1,0", "7"),
        ("ladder", "below/cellar.tmx", "Key", "6"),
    ] {
        let hall = hall(class, &[("map", map), ("to", place)]);
        let files = [("hall.tmx", &*hall), ("below/cellar.tmx", &cellar())];
        let run = keygrid("solve hall.tmx", &files);
        assert_eq!((run.out.trim(), &*run.err), (moves, ""), "{class}");
        assert_eq!(answer("", &[files[1], files[0]]), moves, "{class}, from the cellar");
    }
}

#[test]
fn places_are_named_by_their_map() {
    let hall = hall("stairs", &[("map", "below/cellar.tmx")]);
    let files = [("hall.tmx", &*hall), ("below/cellar.tmx", &cellar())];
    assert_eq!(answer("--goal cellar:2,0", &files), "3");
    assert_eq!(answer("--start below/cellar.tmx:1,0", &files), "6");
    refuses("--goal 5,0", &files, &["is off", "x from 0 to 3"]);
    let run = keygrid("check --json --deny unmatched hall.tmx", &files);
    assert!(run.code == 0 && run.out.contains("map below/cellar.tmx, x 2, y 0"), "{run:?}");
}

#[test]
fn a_way_down_with_no_way_back_cannot_be_won() {
    let hall = hall("stairs", &[("map", "cellar.tmx")]);
    let files = [("hall.tmx", &*hall), ("cellar.tmx", &corridor("2,0,4", ""))];
    assert_eq!(answer("", &files), "-1");
    assert_eq!(answer("--goal cellar.tmx:2,0", &files), "3", "it arrives at that map's start");
}

#[test]
fn a_locked_door_leads_on_only_with_its_key() {
    let door = marker(1, "door", 2, &[("map", "yard.tmx"), ("color", "red")]);
    for (color, moves) in [("red", "4"), ("blue", "-1")] {
        let hall = corridor("0,2,0", &(marker(2, "key", 0, &[("color", color)]) + &door));
        assert_eq!(answer("", &[("hall.tmx", &hall), ("yard.tmx", &corridor("2,3", ""))]), moves);
    }
}

#[test]
fn a_link_that_leads_nowhere_is_a_finding() {
    for (map, place, cause) in [
        ("attic.tmx", "", "there is no map `attic.tmx`"),
        ("yard.tmx", "well", "no place is called `well`"),
        ("yard.tmx", "wall", "several places are called `wall`"),
        ("yard.tmx", "9,0", "off the map"),
        ("yard.tmx", "1,0", "in a wall at map yard.tmx, x 1, y 0"),
        ("yard.tmx", "", "no link back and no start"),
        ("torn.tmx", "", "`torn.tmx` cannot be read"),
    ] {
        let hall = corridor("3,2,0", &marker(1, "stairs", 2, &[("map", map), ("to", place)]));
        let files =
            [("hall.tmx", &*hall), ("yard.tmx", &corridor("0,1,1", "")), ("torn.tmx", "<map")];
        assert_eq!(keygrid("check hall.tmx", &files).code, 0, "{cause}");
        let run = keygrid("check --deny unmatched hall.tmx", &files);
        assert!(run.code == 1 && run.out.contains(cause), "{run:?}");
    }
}

#[test]
fn the_map_that_is_opened_gives_the_start() {
    let hall = hall("stairs", &[("map", "below/cellar.tmx")]);
    let cellar = corridor("0,2,4", &marker(1, "stairs", 0, &[("map", "../hall.tmx")]));
    let files = [("hall.tmx", &*hall), ("below/cellar.tmx", &cellar)];
    assert_eq!(answer("", &files), "8");
    assert_eq!(answer("", &[files[1], files[0]]), "6");
}

#[test]
fn a_map_that_cannot_be_joined_to_others_is_played_alone() {
    let hall = corridor("2,0,0,3", &marker(1, "stairs", 1, &[("map", "yard.tmx")]));
    let wrapping = extending("tiled", "[movement]\nwrap = true");
    let files = [("hall.tmx", &*hall), ("yard.tmx", &corridor("2,3", "")), ("r.toml", &wrapping)];
    let run = keygrid("solve -r r.toml hall.tmx", &files);
    assert_eq!((run.code, &*run.out), (0, "1\n"));
    assert!(run.err.contains("played alone") && run.err.contains("cannot wrap round"), "{run:?}");
}

#[test]
fn ids_belong_to_their_own_map() {
    let lever = r#"<object id="2" type="lever" x="8" y="8">
        <properties><property name="opens" type="object" value="3"/></properties></object>"#;
    let stairs = marker(1, "stairs", 3, &[("map", "yard.tmx")]);
    let hall = corridor("0,2,0,0", &(stairs + lever + &marker(3, "bars", 2, &[])));
    let yard = corridor("2,0,3", &marker(3, "bars", 1, &[]));
    let rules = extending(
        "tiled",
        "[[reader.match]]\nis = 'bars'\ncell = { rule = 'gate', switch = '{@self}' }\n\
         [[reader.match]]\nis = 'lever'\ncell = { rule = 'switch', switch = '{opens}' }",
    );
    let files = [("hall.tmx", &*hall), ("yard.tmx", &yard), ("r.toml", &rules)];
    assert_eq!(answer("-r r.toml --goal yard:0,0", &files), "4");
    assert_eq!(answer("-r r.toml", &files), "-1");
}

#[test]
fn nothing_crosses_from_one_map_into_the_next_in_the_grid() {
    // The second map lies to the right of the first or below it, and this wall overhangs both ways.
    let wall = r#"<object id="2" type="wall" x="48" y="0" width="900" height="900"/>"#;
    let hall = corridor("2,0,0,0", &(marker(1, "stairs", 1, &[("map", "yard.tmx")]) + wall));
    assert_eq!(answer("", &[("hall.tmx", &hall), ("yard.tmx", &corridor("2,0,0,0,3", ""))]), "5");

    // These moves cannot reach the stairs, so they could only win by leaping between the maps.
    let hall = corridor("2,0", &marker(1, "stairs", 1, &[("map", "yard.tmx")]));
    let leaps = "directions = [[0, 2], [0, 3], [2, 0], [2, 1]]";
    let yard = corridor("2,3,3,3,3,3", "");
    let files = |rules| [("hall.tmx", &*hall), ("yard.tmx", &*yard), ("r.toml", rules)];
    let first = extending("tiled", &format!("[movement]\n{leaps}"));
    let further =
        extending("tiled", &format!("[movement]\ndirections = [[1, 0]]\n[[move]]\n{leaps}"));
    assert_eq!(answer("-r r.toml", &files(&*first)), "-1");
    assert_eq!(answer("-r r.toml", &files(&*further)), "-1");
    let wrapping = extending("tiled", "[movement]\nwrap = true");
    refuses("-r r.toml", &files(&*wrapping), &["cannot wrap round"]);
}

#[test]
fn the_maps_of_a_world_join_at_their_edges() {
    let west = corridor("4,2,0", "");
    let east = corridor("0,5,3", "");
    let listed = |x: i32| {
        let maps =
            json!([{ "fileName": "m-0-0.tmx" }, { "fileName": "m-1-0.tmx", "x": x, "y": 0 }]);
        json!({ "type": "world", "maps": maps })
    };
    let by_pattern =
        |regexp: &str| json!({ "patterns": [{ "regexp": regexp, "multiplierX": 48 }] });
    let solve = |world: Value| {
        let files =
            [("w/a.world", &*world.to_string()), ("w/m-0-0.tmx", &west), ("w/m-1-0.tmx", &east)];
        keygrid("solve w/a.world", &files)
    };
    assert_eq!(solve(listed(48)).out, "6\n");
    assert_eq!(solve(by_pattern(r"m-(\d+)-(\d+)\.tmx")).out, "6\n");
    assert_eq!(solve(listed(-48)).out, "2\n", "the exit now lies beside the key");
    assert!(solve(listed(64)).err.contains("map `m-0-0.tmx` has no exit"));
    assert!(solve(by_pattern(r"m-(\d+)")).err.contains("must capture two numbers"));
    assert!(solve(json!({ "maps": [] })).err.contains("the world has no maps"));
    assert!(solve(json!({ "maps": [{ "fileName": "gone.tmx" }] })).err.contains("gone.tmx"));
}

#[test]
fn floors_that_the_rule_file_lists_are_joined_by_stairs_in_the_same_cell() {
    let rules = extending(
        "tiled",
        "[reader]\nfloors = ['1.tmx', '2.tmx', '3.tmx']\n\
         [[reader.match]]\nmap = 3\ntile = 9\ncell = 'exit'\n\
         [[reader.match]]\ntile = 9\nlink = { floor = 1 }\n\
         [[reader.match]]\ntile = 10\nlink = { floor = -1 }",
    );
    // The left stairs lead to the key, and the right ones to the door.
    let floors = ["10,2,0,10,0,0", "11,4,1,11,5,10", "0,0,0,0,10,11"].map(|ids| corridor(ids, ""));
    let mut files = vec![
        ("1.tmx", &*floors[0]),
        ("2.tmx", &floors[1]),
        ("3.tmx", &floors[2]),
        ("r.toml", &rules),
    ];
    for _ in 0..2 {
        assert_eq!(answer("-r r.toml", &files), "9");
        files.swap(0, 2);
    }
    files.insert(0, ("4.tmx", &floors[0]));
    refuses("-r r.toml", &files, &["none of the `floors`"]);
}

/// An LDtk level of one row. Each entity is its name, its cell, and the name that it refers to.
fn level(name: &str, x: i32, depth: i32, entities: &[(&str, i32, &str)]) -> Value {
    let entity = |&(class, x, to): &(&str, i32, &str)| {
        let to = if to.is_empty() { Value::Null } else { json!({ "entityIid": to }) };
        json!({ "__identifier": class, "iid": format!("{name}.{class}"), "px": [16 * x, 0], "width": 16,
            "height": 16, "fieldInstances": [{ "__identifier": "to", "__value": to }] })
    };
    let layer = json!({ "__identifier": "Things", "__type": "Entities", "__cWid": 4, "__cHei": 1,
        "__gridSize": 16, "entityInstances": Vec::from_iter(entities.iter().map(entity)) });
    json!({ "identifier": name, "worldX": 16 * x, "worldDepth": depth, "pxWid": 64, "pxHei": 16,
        "layerInstances": [layer] })
}

fn project(layout: &str, levels: &[Value]) -> String {
    json!({ "jsonVersion": "1.5.3", "worldLayout": layout, "levels": levels }).to_string()
}

const GROUND: [(&str, i32, &str); 3] = [("Exit", 0, ""), ("Door", 1, ""), ("Player", 2, "")];

#[test]
fn a_reference_joins_ldtk_levels() {
    let ground = level("Ground", 0, 0, &[&GROUND[..], &[("Stairs", 3, "Attic.Stairs")]].concat());
    let attic = level("Attic", 0, 1, &[("Stairs", 0, "Ground.Stairs"), ("Key", 2, "")]);
    let teleporter = "[[reader.match]]\nis = 'Stairs'\ncell = { rule = 'teleporter', to = '{to}' }";
    for layout in ["Free", "LinearVertical"] {
        let project = project(layout, &[ground.clone(), attic.clone()]);
        let files = [("a.ldtk", &*project), ("r.toml", &extending("ldtk", teleporter))];
        assert_eq!(answer("", &files), "8");
        assert_eq!(answer("-r r.toml", &files), "8");
        assert_eq!(keygrid("check --deny unmatched a.ldtk", &files).code, 0);
    }
}

#[test]
fn ldtk_levels_that_are_complete_keep_a_verdict_each() {
    for (arrival, joined) in [("Third.Portal", "2"), ("Third.Player", "3")] {
        let levels = [
            level("First", 0, 0, &[("Portal", 0, arrival), ("Player", 1, ""), ("Exit", 3, "")]),
            level("Second", 0, 0, &GROUND),
            level("Third", 0, 0, &[("Exit", 0, ""), ("Player", 1, ""), ("Portal", 2, "")]),
        ];
        let files = [("a.ldtk", &*project("LinearHorizontal", &levels))];
        assert_eq!(answer("", &files), "2 -1 1", "{arrival}");
        assert_eq!(answer("--start Player", &files), "2 -1 1");
        assert_eq!(answer("--start 1,0 --goal 2,0", &files), "1 1 1");
        assert_eq!(answer("--start First:1,0 --goal Third:3,0", &files), joined);
        let run = keygrid("check a.ldtk", &files);
        assert!(run.out.contains("level `Third` is not played with this one"), "{run:?}");
    }
}

#[test]
fn a_level_that_needs_its_links_is_told_why_they_are_not_followed() {
    let first = level("First", 0, 0, &[("Player", 0, ""), ("Portal", 1, "Last.Mark")]);
    let last = level("Last", 0, 0, &[("Player", 0, ""), ("Mark", 1, ""), ("Exit", 3, "")]);
    let files = [("a.ldtk", &*project("LinearHorizontal", &[first, last]))];
    refuses("", &files, &["has 2 starts"]);
    assert!(keygrid("check a.ldtk", &files).out.contains("can be won"));
    assert_eq!(answer("--start First:0,0", &files), "3");
}

#[test]
fn stairs_join_ldtk_depths_at_one_place_in_the_world() {
    let ground = level("Ground", 0, 0, &[&GROUND[..], &[("StairsUp", 3, "")]].concat());
    let attic = level("Attic", 3, 1, &[("Stairs_down", 0, ""), ("Key", 1, "")]);
    assert_eq!(answer("", &[("a.ldtk", &project("Free", &[ground.clone(), attic]))]), "6");

    let attic = level("Attic", 0, 0, &[("Stairs_down", 3, ""), ("Key", 1, "")]);
    let project = project("LinearHorizontal", &[ground, attic]);
    let rules = extending("ldtk", "[reader]\nfloors = ['Ground', 'Attic']");
    assert_eq!(answer("-r r.toml", &[("a.ldtk", &project), ("r.toml", &rules)]), "8");
    let misspelt = rules.replace("Attic", "Atic");
    refuses("-r r.toml", &[("a.ldtk", &project), ("r.toml", &misspelt)], &["did you mean `Attic`"]);
}

#[test]
fn two_objects_in_one_cell_can_both_be_led_to() {
    let pads = [("Player", 0, ""), ("PadA", 1, "Far.MarkA"), ("PadB", 2, "Far.MarkB")];
    let far = level("Far", 0, 1, &[("MarkA", 0, ""), ("MarkB", 0, ""), ("Exit", 3, "")]);
    let rules = "[[reader.match]]\nis = 'Pad*'\ncell = { rule = 'teleporter', to = '{to}' }";
    let project = project("Free", &[level("Near", 0, 0, &pads), far]);
    assert_eq!(
        answer("-r r.toml", &[("a.ldtk", &project), ("r.toml", &extending("ldtk", rules))]),
        "4"
    );
}

#[test]
fn a_whole_game_can_be_read_from_memory() {
    let stairs = marker(1, "stairs", 3, &[("map", "below/cellar.tmx")]);
    let project = json!({ "folders": [], "propertyTypes": [{ "name": "key", "useAs": ["tile"],
        "members": [{ "name": "color", "value": "red" }] }] });
    let red_door = marker(2, "door", 1, &[("color", "red")]);
    // A browser gives only the names of files, so the cellar may lack its folder.
    for cellar_path in ["below/cellar.tmx", "cellar.tmx"] {
        let files = keygrid::FileSystem::in_memory([
            ("a.world", r#"{"patterns": [{"regexp": "(h)(all)"}]}"#.to_owned()),
            ("hall.tmx", corridor("3,0,2,0", &[&*stairs, &red_door].concat())),
            (cellar_path, cellar()),
            ("a.tiled-project", project.to_string()),
        ]);
        for opened in ["a.world", cellar_path] {
            let rules = keygrid::RuleSet::load("tiled").unwrap();
            let level = rules.read(files.open(opened).unwrap()).next().unwrap().unwrap();
            assert_eq!(keygrid::solve(&level).number(), Some(8), "{opened}");
            assert_eq!(level.warnings(), [""; 0]);
        }
    }
}
