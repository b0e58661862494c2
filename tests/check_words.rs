//! What `check` and `explain` say of levels from Minigrid and from editors.

#![cfg(feature = "cli")]

mod common;

use common::keygrid;

const STOREROOM: &str = include_str!("../examples/minigrid/storeroom.json");

/// A key, the agent facing it, a locked door and a room, in one row.
fn corridor(mission: &str) -> String {
    let grid = "[[[5, 4, 0]], [[1, 0, 0]], [[4, 4, 2]], [[1, 0, 0]], [[1, 0, 0]]]";
    format!(r#"{{"grid": {grid}, "agent_pos": [1, 0], "agent_dir": 2, "mission": "{mission}"}}"#)
}

#[test]
fn a_door_that_the_winning_move_opens_is_not_said_to_stay_shut() {
    let out = keygrid(&["check", "-r", "minigrid"], corridor("open the door")).out;
    assert!(
        out.contains(
            "lies behind the locked yellow door at x 2, y 0, which no route gets through (it takes `yellow key`)\n"
        ),
        "{out}"
    );
}

#[test]
fn an_action_on_one_cell_is_one_soft_lock_from_any_side() {
    let out = keygrid(&["check", "-r", "minigrid"], STOREROOM).out;
    assert_eq!(out.matches("[soft-lock]").count(), 1, "{out}");
    assert!(out.contains("did `toggle` on the target purple box at x 7, y 3"), "{out}");
}

#[test]
fn rows_are_numbered_only_where_places_are_rows_and_columns() {
    let out = keygrid(&["check", "-r", "minigrid"], STOREROOM).out;
    assert!(out.contains("\n    | #..oL.lB#\n    |        ^\n"), "{out}");
    let out = keygrid(&["check", "-r", "dungeon"], "$#@!").out;
    assert!(out.contains("\n    1 | $#@!\n      | ^\n"), "{out}");
}

#[test]
fn the_way_one_faces_is_not_something_held() {
    let out = keygrid(&["explain", "-r", "minigrid"], STOREROOM).out;
    assert!(out.contains("  holding   nothing\n  state     facing west\n"), "{out}");
}

#[test]
fn a_switch_is_out_of_reach_only_if_all_its_cells_are() {
    for (map, warnings) in [("?#?@x!", 0), ("?#@o!", 1), ("a#a@A!", 1)] {
        let out = keygrid(&["check", "-r", "dungeon"], map).out;
        assert_eq!(out.matches("[item-out-of-reach]").count(), warnings, "{map}: {out}");
    }
}
