//! Plain values: positions, grids, what a walker holds, states and routes, and which places adjoin.

mod adjacency;
mod changes;
mod direction;
mod grid;
mod inventory;
mod item;
mod key_set;
mod phase;
mod position;
mod read_log;
mod route;
mod state;
mod topology;

pub(crate) use adjacency::Adjacency;
pub(crate) use changes::Changes;
pub use direction::{Direction, Sides};
pub(crate) use grid::Cells;
pub use grid::{Grid, Tile};
pub use inventory::Inventory;
pub use item::Item;
pub use key_set::KeySet;
pub(crate) use phase::{Clock, Phase};
pub use position::Position;
pub(crate) use read_log::ReadLog;
pub use route::{Action, Move, Route};
pub use state::{Fate, State};
pub(crate) use topology::{Border, PlaceId, Topology};
