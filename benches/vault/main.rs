//! Collecting every key in generated vaults, beside solvers on the `pathfinding` crate.
//!
//! Both sides are timed in process from the text to the answer, and must agree.

#[path = "../common/mod.rs"]
mod common;
mod rivals;
mod vaults;

use std::hint::black_box;

use common::{geometric_mean, timed};
use keygrid::RuleSet;
use vaults::Shape;

const VAULTS: u64 = 5;

fn main() {
    let rules = RuleSet::load("aoc2019-18").unwrap();
    println!("Geometric means over {VAULTS} vaults of 81 x 81 cells each.");
    let shapes = [(26, 26, 0), (26, 8, 0), (12, 12, 5)].map(|(keys, doors, loops)| {
        [false, true].map(|is_split| Shape { keys, doors, is_split, loops })
    });
    for shape in shapes.into_iter().flatten() {
        let (maze, walkers) =
            (if shape.loops == 0 { "tree" } else { "loops" }, if shape.is_split { 4 } else { 1 });
        let name = format!("{maze}, keys {}, doors {}, walkers {walkers}", shape.keys, shape.doors);
        // One path for each pair of keys is the faster rival, but is exact only without loops.
        let rival =
            if shape.loops == 0 { rivals::by_pairs_of_keys } else { rivals::by_keys_and_doors };
        let race = |seed| {
            let text = vaults::generate(shape, seed);
            let (expected, theirs) = timed(|| rival(black_box(&text)));
            let (answer, ours) =
                timed(|| keygrid::solve(&rules.level(black_box(&text)).unwrap()).number());
            assert!(
                answer.is_some() && answer == expected,
                "{answer:?} against {expected:?} on\n{text}"
            );
            (theirs, ours)
        };
        let times: Vec<(f64, f64)> = (0..VAULTS).map(race).collect();
        let theirs = 1e3 * geometric_mean(times.iter().map(|time| time.0));
        let ours = 1e3 * geometric_mean(times.iter().map(|time| time.1));
        let least = times.iter().map(|(theirs, ours)| theirs / ours).fold(f64::MAX, f64::min);
        let ratio = theirs / ours;
        println!(
            "{name:36} pathfinding {theirs:8.2} ms   keygrid {ours:6.3} ms   {ratio:6.0}x, at least {least:.0}x"
        );
    }
}
