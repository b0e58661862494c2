//! Projects of LDtk, made by changing the bundled one.

use serde_json::{Value, json};

use super::*;

const LEVER: &str = r#"
[[reader.match]]
targeted-by = "Lever"
cell = { rule = "gate", switch = "{@self}" }
[[reader.match]]
is = "Lever"
beside = true
cell = { rule = "switch", switch = "{opens}", latches = true }
"#;

fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut project = serde_json::from_str(CELLAR).unwrap();
    change(&mut project);
    project.to_string()
}

fn entities(project: &mut Value, level: usize) -> &mut Vec<Value> {
    project["levels"][level]["layerInstances"][0]["entityInstances"].as_array_mut().unwrap()
}

#[test]
fn adjoining_levels_are_one_puzzle() {
    assert_eq!(answer("", &[("a.ldtk", CELLAR)]), "11");
    assert_eq!(answer("", &[("a.json", CELLAR)]), "11");
    let level = keygrid::RuleSet::load("ldtk").unwrap().level(CELLAR).unwrap();
    assert_eq!(level.name(), Some("Hall and Store"));
    let door =
        "level Store, x 2, y 2 (layer Entities, entity 0000000c-0000-4000-8000-000000000000)";
    assert_eq!(level.describe_position(keygrid::Position::new(2, 8)), door);
}

#[test]
fn levels_lie_where_the_world_puts_them() {
    let lower = changed(|project| project["levels"][1]["worldY"] = json!(16));
    assert_eq!(answer("", &[("a.ldtk", &lower)]), "12");
    let in_worlds = changed(|project| {
        project["worlds"] =
            json!([{ "worldLayout": "GridVania", "levels": project["levels"].take() }]);
        project["levels"] = json!([]);
    });
    assert_eq!(answer("", &[("a.ldtk", &in_worlds)]), "11");
}

#[test]
fn levels_that_do_not_adjoin_are_cases_and_one_fault_loses_no_answer() {
    let apart = [
        changed(|project| project["worldLayout"] = json!("LinearHorizontal")),
        changed(|project| project["levels"][1]["worldDepth"] = json!(1)),
        changed(|project| project["levels"][1]["worldX"] = json!(112)),
    ];
    for project in &apart {
        assert_eq!(answer("--start 1,1 --goal 1,2", &[("a.ldtk", project)]), "1 1");
        let run = keygrid("solve a.ldtk --start 3,2", &[("a.ldtk", project)]);
        assert_eq!((run.code, &*run.out), (2, "2\n"));
        assert!(run.err.contains("level `Hall` has no exit"), "{}", run.err);
    }
    let rules = extending("ldtk", "[reader]\njoin = false");
    assert_eq!(
        answer("-r r.toml --start 1,1 --goal 1,2", &[("a.ldtk", CELLAR), ("r.toml", &rules)]),
        "1 1"
    );
}

#[test]
fn a_button_in_a_wall_works_from_beside_it_and_opens_each_target() {
    let rules = extending("ldtk", LEVER);
    assert_eq!(answer("-r r.toml", &[("a.ldtk", CELLAR), ("r.toml", &rules)]), "13");
    assert_eq!(
        answer("-r r.toml", &[("a.ldtk", CELLAR), ("r.toml", &rules.replace("beside = true", ""))]),
        "-1"
    );
    let both = changed(|project| {
        let targets: Vec<Value> = entities(project, 1)[..2]
            .iter()
            .map(|door| json!({ "entityIid": door["iid"] }))
            .collect();
        entities(project, 0)[2]["fieldInstances"][0]["__value"] = targets.into();
    });
    assert_eq!(answer("-r r.toml", &[("a.ldtk", &both), ("r.toml", &rules)]), "9");
}

#[test]
fn levels_may_lie_in_files_of_their_own() {
    let mut store = String::new();
    let project = changed(|project| {
        store = project["levels"][1].to_string();
        project["levels"][1]["layerInstances"] = Value::Null;
        project["levels"][1]["externalRelPath"] = json!("a/Store.ldtkl");
    });
    assert_eq!(answer("", &[("a.ldtk", &project), ("a/Store.ldtkl", &store)]), "11");
    refuses("", &[("a.ldtk", &project)], &["cannot open the level file", "Store.ldtkl"]);
    refuses(
        "",
        &[("a.ldtk", &project), ("a/Store.ldtkl", &store[..200])],
        &["truncated", "Store.ldtkl"],
    );
    refuses("", &[("Store.ldtkl", &store)], &["one level of an LDtk project"]);
}

#[test]
fn tagged_tiles_count_even_when_stacked() {
    let project = changed(|project| {
        project["defs"]["tilesets"] =
            json!([{ "uid": 50, "enumTags": [{ "enumValueId": "Solid", "tileIds": [7] }] }]);
        let tiles = json!({ "__identifier": "Props", "__type": "Tiles", "__cWid": 6, "__cHei": 4, "__gridSize": 16,
            "__tilesetDefUid": 50, "gridTiles": [{ "px": [64, 16], "t": 0 }, { "px": [64, 16], "t": 7, "f": 3 }] });
        project["levels"][0]["layerInstances"].as_array_mut().unwrap().push(tiles);
    });
    assert_eq!(answer("", &[("a.ldtk", &project)]), "13");
}

#[test]
fn start_and_goal_take_world_cells_level_cells_and_names() {
    for goal in ["8,2", "store:2,2"] {
        assert_eq!(answer(&format!("--goal {goal}"), &[("a.ldtk", CELLAR)]), "10");
    }
    assert_eq!(answer("--goal key", &[("a.ldtk", CELLAR)]), "2");
    refuses("--goal Attic:1,1", &[("a.ldtk", CELLAR)], &["`Attic:1,1` is not in"]);
    refuses("--start Hall:6,1", &[("a.ldtk", CELLAR)], &["is off", "x from 0 to 5"]);
}
