//! Any text as the files of a Tiled game: maps, tilesets, templates, a world and a project.
#![no_main]

use std::sync::LazyLock;

use keygrid::RuleSet;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load("tiled").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| keygrid_fuzz::read_and_solve_files(&RULES, text));
