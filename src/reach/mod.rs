//! What can be reached where nothing is ever lost, and routes that get there.
//!
//! These pieces know nothing of goals or budgets. The strategies, the checker and the pictures
//! combine them, each with its own argument for why the result is exact.

mod connectivity;
mod gated_flood;
mod route_planner;
mod tile_table;

pub(crate) use connectivity::{components, distances};
pub(crate) use gated_flood::GatedFlood;
pub(crate) use route_planner::{RoutePlanner, Terrain};
pub(crate) use tile_table::{TileClass, TileTable};
