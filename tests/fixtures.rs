//! Files that users have saved, which every later release must read alike. Add to them; never change them.

#![cfg(feature = "cli")]

mod common;

use std::path::Path;

use common::{Run, keygrid_in};

fn run(args: &[&str]) -> Run {
    keygrid_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1"), args, "")
}

#[test]
fn rule_files_of_format_1_give_their_examples_answers() {
    for (file, examples) in [
        ("every-field.toml", 4),
        ("most.toml", 1),
        ("mapping.toml", 1),
        ("plugins.toml", 1),
        ("turns.toml", 1),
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
fn saved_routes_of_every_kind_still_win() {
    for (rules, level, route, verdict) in [
        ("dungeon", "plain.txt", "plain.route", "6 moves, at a cost of 6"),
        ("boj9328", "outside.txt", "outside.route", "3 moves, collecting 1"),
        ("routes/leaper.toml", "leap.txt", "leap.route", "2 moves, at a cost of 2"),
        ("abc184e", "jump.txt", "jump.route", "3 moves, at a cost of 3"),
        ("aoc2019-18", "walkers.txt", "walkers.route", "3 moves, at a cost of 3"),
        ("turns.toml", "turns.txt", "turns.route", "collecting 1"),
        ("poj2251", "floors.txt", "floors.route", "4 moves, at a cost of 4"),
        ("minigrid", "actions.json", "actions.route", "6 moves, at a cost of 6"),
    ] {
        let [level, route] = [level, route].map(|file| format!("routes/{file}"));
        let run = run(&["replay", "--rules", rules, "--route-file", &route, &level]);
        assert!(run.code == 0 && run.out.contains(verdict), "{route}: {}{}", run.out, run.err);
    }
}
