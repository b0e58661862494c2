//! Any line as an expression, in each of the places where the strategies reason about one.
#![no_main]

const RULES: &str = r##"
format = 1
start.glyph = "@"
goal.reach = "exit"
input.layout = ["{k}", "{grid}"]
inventory.coins = { kind = "counted", max = 3 }
cells."#" = "wall"
cells."!" = "exit"
cells."0-3" = "empty"
cells."a-b" = "key"
cells."$" = { rule = "document", item = "coins" }
"##;

/// `EXPRESSION` stands for the input. Each binds `?`, which is on the map.
const USES: [&str; 6] = [
    "cells.'?' = { rule = 'when', if = 'EXPRESSION' }",
    "cells.'?' = { rule = 'pit', if = 'EXPRESSION' }",
    "cells.'?' = { rule = 'empty', cost = 'EXPRESSION' }",
    "cells.'?' = { rule = 'when', then.set.coins = 'EXPRESSION' }",
    "cells.'?' = 'empty'\nmovement = { if = 'EXPRESSION', wait = true }",
    "cells.'?' = 'empty'\nmovement.cost = 'EXPRESSION'",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((place, expression)) = text.split_once(' ') else { return };
    let Some(usage) = place.parse().ok().and_then(|place: usize| USES.get(place)) else { return };
    let file = format!("{RULES}{}", usage.replace("EXPRESSION", expression.trim_end()));
    if let Some(rules) = keygrid_fuzz::rule_set(&file) {
        keygrid_fuzz::read_and_solve(&rules, b"2\na1@2?$\n$#0#3?\nb?$1?!");
    }
});
