//! Any text as a rule file, and what follows a line of `---` as levels under it.
#![no_main]

use std::sync::LazyLock;

use keygrid::Registry;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, levels) = text.split_once("\n---\n").unwrap_or((text, ""));
    if keygrid_fuzz::names_outside_file(text.as_bytes()) {
        return;
    }
    if let Some(rules) = keygrid_fuzz::accepted(REGISTRY.parse(file)) {
        keygrid_fuzz::read_and_solve(&rules, levels.as_bytes());
    }
});
