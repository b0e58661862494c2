//! The plugin traits for how walkers move and when they have won.

use super::{Outcome, Step};
use crate::model::Direction;

/// The moves that a walker may try.
///
/// Plain moves are a list of [`directions`](Self::directions). Anything else, such as turning or
/// picking up, is one of the movement's own [`actions`](Self::actions).
pub trait Movement: Send + Sync + 'static {
    /// The offsets by which a walker may walk.
    fn directions(&self) -> &[Direction] {
        &[]
    }

    /// What a step in `direction` costs before its cells have their say.
    fn cost(&self, _direction: Direction) -> u32 {
        1
    }

    /// What it costs, on top of the step, to turn from one of its directions to another. If any
    /// turn costs anything, the walker's heading is kept in the state.
    fn turn_cost(&self, _from: Direction, _to: Direction) -> u32 {
        0
    }

    /// Whether walking off one edge of the map leads in at the opposite edge.
    fn wraps(&self) -> bool {
        false
    }

    /// The names of its own actions: letters, digits and hyphens. Routes write them in braces.
    fn actions(&self) -> &[&'static str] {
        &[]
    }

    /// Does one of its own actions, which costs 1 unless it sets the cost.
    ///
    /// To walk, return [`Outcome::Carry`]; the action is refused if that step is. To work a cell,
    /// return what [`Step::act_on`] does. [`Outcome::Exit`] and [`Outcome::Die`] count as they do
    /// from a cell.
    fn act(&self, _action: &str, _step: &mut Step) -> Outcome {
        Outcome::Blocked
    }

    /// The way the walker faces, for pictures.
    fn heading(&self, step: &Step) -> Option<Direction> {
        step.heading()
    }

    /// Notes on the state that the inventory's own names cannot give, such as "facing east".
    fn notes(&self, _step: &Step) -> Vec<String> {
        Vec::new()
    }
}

/// A way to win that a rule file's `goal` cannot express.
pub trait Goal: Send + Sync + 'static {
    /// Whether the game is won. It is asked at the start, on entering an exit, and whenever a
    /// walker comes to rest.
    fn is_met(&self, step: &Step) -> bool;

    /// The goal in a few words, such as "put every box on a plate".
    fn describe(&self) -> String {
        "meet the goal".into()
    }
}
