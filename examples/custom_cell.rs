//! A new kind of cell with a typed parameter: a bridge that bears only so many keys.
//!
//! `cargo run --example custom_cell`

use keygrid::{CellRule, Error, Outcome, Properties, Registry, Solver, Step};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Bridge {
    bears: usize,
}

impl CellRule for Bridge {
    fn enter(&self, step: &mut Step) -> Outcome {
        if step.keys().len() > self.bears {
            step.refuse(|_| "too heavy".into())
        } else {
            Outcome::Pass
        }
    }

    /// It only looks at the inventory, but here holding more can hurt.
    fn properties(&self) -> Properties {
        Properties::SIMPLE - Properties::MONOTONE
    }
}

const RULES: &str = r#"
format = 1
extends = "dungeon"
cells."=" = { rule = "bridge", bears = 1 }
"#;

/// With both keys the walker is too heavy, and must go round.
const LEVEL: &str = "\
ab@=AB!
##.#.##
##...##";

fn main() -> Result<(), Error> {
    let rules =
        Registry::builtin().with_cell("bridge", |bridge: Bridge, _| Ok(bridge)).parse(RULES)?;
    let solution = Solver::new().with_route(true).solve(&rules.level(LEVEL)?);
    println!("{} moves, by the {} strategy", solution.text(&rules, 1), solution.strategy);
    println!("{}", solution.route.unwrap_or_default());
    Ok(())
}
