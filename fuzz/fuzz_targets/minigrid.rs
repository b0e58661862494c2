//! Any bytes as exported Minigrid environments.
#![no_main]

use std::sync::LazyLock;

use keygrid::RuleSet;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load("minigrid").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| keygrid_fuzz::read_and_solve(&RULES, bytes));
