//! Any text as a rule file, and each of its multi-line strings as levels under it. Those are its
//! examples, so every rule file with an example is a seed.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(rules) = keygrid_fuzz::rule_set(text) {
        for levels in text.split("\"\"\"").skip(1).step_by(2) {
            keygrid_fuzz::read_and_solve(&rules, levels.as_bytes());
        }
    }
});
