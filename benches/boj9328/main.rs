//! Baekjoon 9328 beside a tuned scalar solver and one on the `pathfinding` crate.
//!
//! All three are timed in process, on one thread, from the text to the answers, and must agree.

mod buildings;
#[path = "../common/mod.rs"]
mod common;
mod rivals;

use common::{geometric_mean, timed};
use keygrid::{Input, RuleSet};

fn main() {
    let (rules, mut ratios) = (RuleSet::load("boj9328").unwrap(), Vec::new());
    for (cases, side) in [(1000, 100), (1, 3000)] {
        for (name, family) in buildings::FAMILIES {
            let text: &'static str = buildings::input(family, cases, side).leak();
            let solve = |level: Result<_, _>| keygrid::solve(&level.unwrap()).number().unwrap();
            let (answers, ours) = timed(|| {
                rules.read(Input::new(name, text.as_bytes())).map(solve).collect::<Vec<_>>()
            });
            let [scalar, generic] = [rivals::tuned_scalar, rivals::on_pathfinding].map(|rival| {
                let (expected, theirs) = timed(|| rival(text));
                assert_eq!(answers, expected, "{name}");
                theirs / ours
            });
            let milliseconds = 1e3 * ours;
            println!(
                "{name:9}{cases:5} of {side:4}²   keygrid {milliseconds:5.1} ms   {scalar:5.1}x tuned scalar   {generic:5.1}x pathfinding"
            );
            ratios.push([scalar, generic]);
        }
    }
    let [scalar, generic] =
        [0, 1].map(|rival| geometric_mean(ratios.iter().map(|pair| pair[rival])));
    println!("geometric mean: {scalar:.1}x tuned scalar, {generic:.1}x pathfinding");
}
