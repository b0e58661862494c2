//! Whatever an import leaves out or guesses at, the designer is told.

use serde_json::{Value, json};

use super::*;

/// The one report of `check --json` on a map, and the exit code.
fn checked(options: &str, map: &str) -> (Value, i32) {
    let run = keygrid(format!("check --json a.tmx {options}").trim(), &[("a.tmx", map)]);
    (serde_json::from_str(&run.out).unwrap(), run.code)
}

#[test]
fn what_is_not_matched_is_a_finding_with_its_cell() {
    let map =
        tmx(4, 1, &(csv("2,0,0,3") + &objects(r#"<object id="7" type="Troll" x="40" y="8"/>"#)));
    let (report, code) = checked("", &map);
    let finding = &report["findings"][0];
    assert_eq!(
        (code, &finding["kind"], &finding["severity"]),
        (0, &json!("unmatched"), &json!("warning"))
    );
    assert_eq!(finding["cells"][0]["label"], "x 2, y 0");
    assert_eq!(checked("--deny unmatched", &map).1, 1);
    assert_eq!(checked("--deny unmatched", VAULT).1, 0);
}

#[test]
fn an_exit_in_a_wall_is_why_the_map_cannot_be_won() {
    let map = tmx(3, 1, &(csv("2,0,1") + &objects(r#"<object id="7" type="exit" x="40" y="8"/>"#)));
    let (report, code) = checked("", &map);
    let findings = report["findings"].as_array().unwrap();
    let unsolvable = findings.iter().find(|finding| finding["kind"] == "unsolvable").unwrap();
    assert_eq!(code, 1);
    assert!(unsolvable["message"].as_str().unwrap().contains("x 2, y 0 (object 7) is in a wall"));
}

#[test]
fn the_convention_knows_the_usual_spellings() {
    let solid = r#"><properties><property name="solid" value="1"/></properties>"#;
    for blocker in [r#"type="DoorLocked">"#, solid] {
        let placed = objects(&format!(r#"<object x="24" y="8" {blocker}</object>"#));
        assert_eq!(answer("", &[("a.tmx", &tmx(3, 1, &(csv("2,0,3") + &placed)))]), "-1");
    }
}

#[test]
fn a_newer_minor_version_is_read_with_a_warning() {
    for (name, map, moves) in [
        ("a.tmx", VAULT.replace("\"1.10\"", "\"1.13\""), "21\n"),
        ("a.ldtk", CELLAR.replace("1.5.3", "1.6.0"), "11\n"),
    ] {
        let run = keygrid(&format!("solve {name}"), &[(name, &map)]);
        assert!(run.out == moves && run.err.contains("whatever is new is ignored"), "{run:?}");
    }
}

#[test]
fn a_map_may_be_saved_as_xml() {
    assert_eq!(answer("", &[("a.xml", VAULT)]), "21");
    refuses("", &[("pom.xml", "<project/>")], &["not a Tiled map"]);
}

#[test]
fn files_of_kinds_that_are_known_and_not_read_are_refused_by_name() {
    refuses("", &[("a.tscn", "[gd_scene format=3]\n")], &["Godot scene"]);
    refuses("", &[("a.tiled-project", r#"{"folders": ["."]}"#)], &["it is a Tiled project"]);
    let old = CELLAR.replace("1.5.3", "0.7.2").replace("intGridCsv", "intGrid");
    refuses("", &[("a.ldtk", &old)], &["LDtk 0.7.2", "LDtk 0.8 or later"]);
}

/// The draft for the first of `files`, and what `solve` prints under it.
fn drafted(files: &[(&str, &str)]) -> (String, String) {
    let folder = folder_of(files);
    let run = |args: &[&str]| common::keygrid_in(folder.path(), args, "");
    assert_eq!(run(&["rules", "new", "mine", "--from", files[0].0]).code, 0);
    let solved = run(&["solve", "--rules", "mine.toml", files[0].0]);
    (std::fs::read_to_string(folder.path().join("mine.toml")).unwrap(), solved.out + &solved.err)
}

/// An LDtk project of one row, whose IntGrid values have no names.
fn ldtk_row(layer: &str, values: &[u32], entities: &[(&str, u32)]) -> String {
    let entity = |&(class, x): &(&str, u32)| json!({ "__identifier": class, "px": [16 * x, 0], "width": 16, "height": 16 });
    let layers = json!([
        { "__identifier": "Things", "__type": "Entities", "__cWid": values.len(), "__cHei": 1, "__gridSize": 16,
            "entityInstances": Vec::from_iter(entities.iter().map(entity)) },
        { "__identifier": layer, "__type": "IntGrid", "__cWid": values.len(), "__cHei": 1, "__gridSize": 16,
            "intGridCsv": values },
    ]);
    let level = json!({ "identifier": "Row", "pxWid": 16 * values.len(), "pxHei": 16, "layerInstances": layers });
    json!({ "jsonVersion": "1.5.3", "levels": [level] }).to_string()
}

#[test]
fn a_draft_lists_each_value_and_sees_which_is_ground() {
    let ends = [("Player", 1), ("Exit", 3)];
    let (draft, solved) = drafted(&[("a.ldtk", &ldtk_row("Walls", &[1, 2, 2, 2, 3], &ends))]);
    assert_eq!(solved, "2\n");
    for entry in ["1\ncell = \"wall\"", "2\ncell = \"empty\"", "3\ncell = \"wall\""] {
        assert!(draft.contains(&format!("\ntile = {entry}")), "{draft}");
    }
    let (draft, _) = drafted(&[("a.ldtk", &ldtk_row("Terrain", &[1, 2, 2, 2, 3], &ends))]);
    assert!(draft.contains("# tile = 1\n") && draft.contains("# tile = 3\n"), "{draft}");

    let doorway = ldtk_row("Walls", &[3, 0, 1, 1, 0], &ends);
    assert!(drafted(&[("a.ldtk", &doorway)]).1.contains("is in a wall"), "one exit is no proof");

    let walls = r#"<layer name="walls"><data encoding="csv">20,21,21,21,22</data></layer>"#;
    let (draft, solved) = drafted(&[("a.tmx", &tmx(5, 1, &(csv("0,2,0,3,0") + walls)))]);
    assert!(solved == "2\n" && draft.contains("`set`: 19 (1x), 21 (1x)"), "{draft}");
}

#[test]
fn a_draft_tells_locked_doors_from_others_and_spent_keys_from_kept() {
    let solved = |middle: &[&str]| {
        let names = ["Player"].iter().chain(middle).chain(&["Exit"]);
        let entities: Vec<(&str, u32)> = names.copied().zip(0..).collect();
        drafted(&[("a.ldtk", &ldtk_row("Walls", &vec![0; entities.len()], &entities))]).1
    };
    assert_eq!(solved(&["Door", "Key", "DoorLocked", "DoorLocked"]), "5\n");
    assert_eq!(solved(&["DoorLocked", "Key"]), "-1\n");
    assert_eq!(solved(&["Key", "Key", "DoorLocked", "DoorLocked"]), "5\n");
    assert_eq!(solved(&["Key", "Key", "DoorLocked", "DoorLocked", "DoorLocked"]), "-1\n");
}

#[test]
fn a_draft_follows_stairs_to_another_map() {
    let stairs = r#"<object type="Staircase" x="24" y="8">
        <properties><property name="Leads to" type="file" value="b.tmx"/></properties></object>"#;
    let first = tmx(4, 1, &(csv("2,0,1,3") + &objects(stairs)));
    let (_, solved) = drafted(&[("a.tmx", &first), ("b.tmx", &tmx(2, 1, &csv("2,3")))]);
    assert_eq!(solved, "2\n");
}
