//! Solves a building through the library: `cargo run --example solve_level`.

use keygrid::{Error, RuleSet, Solver};

fn main() -> Result<(), Error> {
    let rules = RuleSet::load("boj9328")?;
    let level = rules.level(include_str!("museum.txt"))?;
    let solution = Solver::new().with_route(true).solve(&level);
    println!("{} documents, by the {} strategy", solution.text(&rules, 1), solution.strategy);
    println!("{}", solution.route.unwrap_or_default());
    Ok(())
}
