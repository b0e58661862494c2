//! Rules and a level with no file and no text, as a game would make them from its own data.
//!
//! `cargo run --example puzzle_in_code`

use keygrid::{Binding, Error, Position, Registry, Solver, Walk};

fn main() -> Result<(), Error> {
    let rules = Registry::builtin()
        .builder("marsh")
        .set("movement.directions", 8)
        .set("start", "top-left")
        .set("goal", "bottom-right")
        .build()?;

    let mut level = rules.level_builder(5, 9)?;
    let hedge = level.define("hedge", "wall")?;
    let mud = level.define("mud", Binding::new("empty").with_param("cost", 4))?;
    let key = level.define("rusty key", Binding::new("key").with_param("item", "rusty"))?;
    let gate = level.define("rusty gate", Binding::new("door").with_param("opened-by", "rusty"))?;
    for row in 0..5 {
        level.set(Position::new(row, 6), if row == 0 { gate } else { hedge });
        level.set(Position::new(row, 3), mud);
    }
    level.set(Position::new(4, 1), key);
    let level = level.build()?;

    let solution = Solver::new().with_route(true).solve(&level);
    let mut walk = Walk::new(&level);
    for &next in solution.route.unwrap_or_default().moves() {
        let entered = walk.step(next).expect("a solver's route is legal");
        println!("{:>4} to {}, cost {}", next.action.to_string(), entered[0], walk.cost());
    }
    Ok(())
}
