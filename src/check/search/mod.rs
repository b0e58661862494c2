//! The one search behind a check.
//!
//! It runs on a [`Model`], a graph that is built as it is explored and whose nodes stand for states
//! of the game. A node is *winning* if some path from it wins, and *lost* if none does. A *trap* is
//! a move from a winning node to a lost one.
//!
//! - [`graph`] holds what has been explored, and decides single nodes.
//! - [`sweep`] chooses what to explore, and stops once the questions are answered.
//! - [`witness`] turns the explored graph into routes.

mod graph;
mod model;
mod sweep;
mod witness;

pub(super) use graph::{Search, Verdict};
pub(super) use model::{Model, MoveKey, Plan, Successors, WIN};
pub(super) use sweep::{ALLOWANCE, Coverage, Effort, Query};
pub(super) use witness::{Loss, MAX_TRAPS, Trap, Tree};
