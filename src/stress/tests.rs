//! Round trips: whatever is drawn must be written so that it is read back exactly.

use super::paint::Style;
use super::problem::Problem;
use crate::format::{read_case, write_input};
use crate::random::Random;
use crate::ruleset::{Registry, RuleSet};

/// Returns how many cases were tried.
fn assert_round_trips(rules: &RuleSet) -> usize {
    let problem = Problem::new(rules).unwrap();
    let mut tried = 0;
    for seed in 0..40 {
        let random = &mut Random::new(seed, 0);
        let size = problem.fit((random.between(1, 8), random.between(1, 8)));
        let style = Style::any(random);
        let Some(case) = problem.draw(random, size, style, 0) else { continue };
        let text = write_input(rules, [&case]);
        assert_eq!(read_case(rules, text.clone()).as_ref(), Some(&case), "{rules:?}\n{text}");
        assert!(case.level(rules).is_some(), "{rules:?}\n{text}");
        tried += 1;
    }
    tried
}

#[test]
fn every_bundled_layout_reads_what_it_writes() {
    let registry = Registry::builtin();
    for name in registry.rule_sets() {
        let rules = registry.load(name).unwrap();
        if rules.reader().is_none() {
            assert!(assert_round_trips(&rules) >= 10, "{name}");
        }
    }
}

#[test]
fn every_element_reads_what_it_writes_in_every_style() {
    let grids = ["{grid}", "{floors * grid}", "{2 * grid}"];
    let lists = "lists.a = { line = '{cell} {x}', put = { rule = 'key', item = '{x}' } }\n\
        lists.b = { line = '{x}: {other.column} {other.row} {other.floor} {cell}', between = 'wall' }";
    for (index, style) in ["plain", "spaced", "json", "nested"].into_iter().enumerate() {
        for (grid, numbers) in grids.into_iter().zip(["", "values = 'empty'", ""]) {
            let text = format!(
                "format = 1\ncells = {{ '#' = 'wall', '.' = 'empty', '\"' = 'key', 'é' = 'ice' }}\n\
                [input]\ngrid = '{style}'\ncounts-from = {}\n{numbers}\n{lists}\n\
                layout = ['Case {{n}}: {{floors}} {{width}}x{{height}}', 'from = {{start}}, {{start.heading}}', \
                '{grid}', '{{keys}}', '{{goal}} {{goal.heading}}', '{{n * b}}', 'a = {{any * a}}']",
                index % 2
            );
            let rules = Registry::builtin().parse(&text).unwrap_or_else(|error| panic!("{error}"));
            assert!(assert_round_trips(&rules) >= 10, "{text}");
        }
    }
}
