//! Any text as a route, replayed on levels that between them take every kind of move.
#![no_main]

use std::sync::LazyLock;

use keygrid::{Level, Registry};

const CROWD: &str = r#"
format = 1
extends = "dungeon"
start = { glyph = "@", several = true }
movement = { directions = 8, wrap = true }
"#;

static LEVELS: LazyLock<[Level; 6]> = LazyLock::new(|| {
    let registry = Registry::builtin();
    [
        (registry.load("boj9328"), "1\n2 3\na.*\n*A$\n0"),
        (registry.load("abc184e"), "2 4\nSa#a\n.b#G"),
        (registry.load("poj2251"), "2 1 3\nS#E\n\n...\n"),
        (registry.parse(CROWD), "@k%.K\n?~@x!"),
        (registry.parse(include_str!("../../tests/fixtures/format-1/turns.toml")), "@.N$\nG.%!"),
        (registry.load("minigrid"), include_str!("../../examples/minigrid/storeroom.json")),
    ]
    .map(|(rules, text)| rules.unwrap().level(text).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for level in &*LEVELS {
        let Some(route) = keygrid_fuzz::accepted(level.rules().parse_route(text)) else { continue };
        assert_eq!(level.rules().parse_route(&route.to_string()).as_ref(), Ok(&route));
        std::hint::black_box(keygrid_fuzz::solver().replay(level, &route));
    }
});
