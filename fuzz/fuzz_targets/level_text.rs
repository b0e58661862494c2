//! Any bytes as a level, under each bundled rule set that reads text.
#![no_main]

use std::sync::LazyLock;

use keygrid::{Registry, RuleSet};

static RULE_SETS: LazyLock<Vec<RuleSet>> = LazyLock::new(|| {
    let registry = Registry::builtin();
    let names = registry.rule_sets().filter(|name| !["ldtk", "minigrid", "tiled"].contains(name));
    names.map(|name| registry.load(name).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    RULE_SETS.iter().for_each(|rules| keygrid_fuzz::read_and_solve(rules, bytes));
});
