//! Any bytes as a Tiled map, in XML or JSON.
#![no_main]

use std::sync::LazyLock;

use keygrid::RuleSet;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load("tiled").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !keygrid_fuzz::names_outside_file(bytes) {
        keygrid_fuzz::read_and_solve(&RULES, bytes);
    }
});
