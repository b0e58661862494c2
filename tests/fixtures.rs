//! Files that users have saved, which every later release must read alike. Add to them; never change them.

#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use common::{Run, keygrid_in};
use serde_json::{Value, json};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

fn run(args: &[&str]) -> Run {
    keygrid_in(Path::new(FOLDER), args, "")
}

#[test]
fn rule_files_of_format_1_give_their_examples_answers() {
    for (file, examples) in [
        ("every-field.toml", 4),
        ("most.toml", 1),
        ("mapping.toml", 1),
        ("plugins.toml", 1),
        ("turns.toml", 1),
        ("lists.toml", 2),
        ("floors.toml", 1),
        ("blocks.toml", 1),
        ("walkers.toml", 1),
        ("effects.toml", 4),
        ("escapes.toml", 1),
        ("answers/keys.toml", 1),
        ("answers/cells-reached.toml", 1),
        ("answers/cells-changed.toml", 1),
        ("answers/each-cell.toml", 1),
    ] {
        let run = run(&["rules", "test", file]);
        assert_eq!(
            (run.code, run.out.matches(": ok under ").count()),
            (0, examples),
            "{file}: {}{}",
            run.out,
            run.err
        );
    }
}

#[test]
#[cfg(feature = "tiled")]
fn a_mapping_still_joins_its_maps() {
    let run = run(&["solve", "--route", "--rules", "tower/rules.toml", "tower/ground.tmx"]);
    assert_eq!((run.code, &*run.out, &*run.err), (0, "13\nRRRR\n", ""));
}

#[test]
fn an_escape_still_undoes_a_trap() {
    let check = |rules| keygrid_in(Path::new(FOLDER), &["check", "-r", rules, "-"], ".<@!").code;
    assert_eq!((check("dungeon"), check("escapes.toml")), (1, 0));
}

#[test]
fn saved_routes_of_every_kind_still_win() {
    for (rules, level, route, verdict) in [
        ("dungeon", "plain.txt", "plain.route", "6 moves, at a cost of 6"),
        ("boj9328", "outside.txt", "outside.route", "3 moves, collecting 1"),
        ("routes/leaper.toml", "leap.txt", "leap.route", "2 moves, at a cost of 2"),
        ("abc184e", "jump.txt", "jump.route", "3 moves, at a cost of 3"),
        ("aoc2019-18", "walkers.txt", "walkers.route", "3 moves, at a cost of 3"),
        ("turns.toml", "turns.txt", "turns.route", "collecting 1"),
        ("poj2251", "floors.txt", "floors.route", "4 moves, at a cost of 4"),
        ("routes/lifts.toml", "lifts.txt", "lifts.route", "4 moves, at a cost of 3"),
        ("minigrid", "actions.json", "actions.route", "6 moves, at a cost of 6"),
    ] {
        let [level, route] = [level, route].map(|file| format!("routes/{file}"));
        let run = run(&["replay", "--rules", rules, "--route-file", &route, &level]);
        assert!(run.code == 0 && run.out.contains(verdict), "{route}: {}{}", run.out, run.err);
    }
}

#[test]
fn every_field_of_the_schema_is_in_some_fixture() {
    let schema: Value = serde_json::from_str(include_str!("../rules/schema.json")).unwrap();
    let mut unused = BTreeSet::new();
    add_fields(&schema, "", &mut unused);
    assert!(unused.contains("/definitions/input/properties/layout"));
    for entry in walkdir::WalkDir::new(FOLDER) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|end| end == "toml") {
            let file = toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
            remove_fields(&file, &schema, "", &mut unused);
        }
    }
    assert!(unused.is_empty(), "add a fixture with these fields: {unused:#?}");
}

/// Adds the JSON pointer of each field that is declared within `part`, which lies at `pointer`.
fn add_fields(part: &Value, pointer: &str, fields: &mut BTreeSet<String>) {
    for (index, inner) in part.as_array().into_iter().flatten().enumerate() {
        add_fields(inner, &format!("{pointer}/{index}"), fields);
    }
    for (name, inner) in part.as_object().into_iter().flatten() {
        let is_field = pointer.ends_with("/properties") && inner.get("description").is_some();
        let pointer = format!("{pointer}/{name}");
        add_fields(inner, &pointer, fields);
        fields.extend(is_field.then_some(pointer));
    }
}

/// Removes the fields that `value` uses, as an instance of the part of `schema` at `pointer`.
fn remove_fields(value: &Value, schema: &Value, pointer: &str, fields: &mut BTreeSet<String>) {
    let Some(part) = schema.pointer(pointer) else { return };
    fields.remove(pointer);
    let mut visit = |value, pointer: String| remove_fields(value, schema, &pointer, fields);
    if let Some(target) = part["$ref"].as_str() {
        visit(value, target[1..].into());
    }
    for keyword in ["anyOf", "allOf"] {
        for index in 0..part[keyword].as_array().map_or(0, Vec::len) {
            visit(value, format!("{pointer}/{keyword}/{index}"));
        }
    }
    if part["if"]["properties"]["rule"] == json!({ "const": value["rule"] }) {
        visit(value, format!("{pointer}/then"));
    }
    for item in value.as_array().into_iter().flatten() {
        visit(item, format!("{pointer}/items"));
    }
    for (name, inner) in value.as_object().into_iter().flatten() {
        visit(inner, format!("{pointer}/properties/{name}"));
        visit(inner, format!("{pointer}/additionalProperties"));
    }
}
