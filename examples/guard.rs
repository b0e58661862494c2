//! A handler that acts after every move: a guard who walks to and fro along a row.
//!
//! A rule file can say the same with `patrols`. This shows how a plugin uses the time.
//!
//! `cargo run --example guard`

use keygrid::{CellRule, Error, Outcome, Position, Registry, Solver, Step};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Guard {
    /// How many cells to the right of its post it walks.
    beat: u32,
}

impl Guard {
    fn cell(&self, post: Position, time: u32) -> Position {
        let turn = time % (2 * self.beat);
        Position::new(post.row, post.column + turn.min(2 * self.beat - turn))
    }
}

impl CellRule for Guard {
    /// The post itself is floor.
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Pass
    }

    fn after_move(&self, step: &mut Step) -> Outcome {
        let now = self.cell(step.position(), step.time());
        let before = self.cell(step.position(), step.time() + 2 * self.beat - 1);
        let have_swapped = step.origin() == Some(now) && step.has_walker(before);
        if step.has_walker(now) || have_swapped { Outcome::Die } else { Outcome::Pass }
    }
}

const RULES: &str = r#"
format = 1
extends = "dungeon"
movement.wait = true
cells.G = { rule = "guard", beat = 4 }
"#;

/// The walker must let the guard go by, and slip into the corridor behind it.
const LEVEL: &str = "\
##@##
G....
!####";

fn main() -> Result<(), Error> {
    let registry = Registry::builtin().with_cell("guard", |guard: Guard, setup| {
        if !(1..=1000).contains(&guard.beat) {
            return Err(Error::new("a beat is 1 to 1000 cells long").in_field("beat"));
        }
        setup.keep_time(0, 2 * guard.beat)?;
        setup.act_after_moves();
        Ok(guard)
    });
    let rules = registry.parse(RULES)?;
    let solution = Solver::new().with_route(true).solve(&rules.level(LEVEL)?);
    println!("{} moves: {}", solution.text(&rules, 1), solution.route.unwrap_or_default());
    Ok(())
}
