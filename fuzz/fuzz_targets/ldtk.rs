//! Any text as the files of an LDtk project.
#![no_main]

use std::sync::LazyLock;

use keygrid::RuleSet;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load("ldtk").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| keygrid_fuzz::read_and_solve_files(&RULES, text));
