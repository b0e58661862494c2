//! The plugin traits, what a plugin sees while it is built and while it runs, and the bundled
//! handlers.

mod board;
pub(crate) mod cache;
mod cell_rule;
mod combinators;
mod description;
mod expression;
mod formulas;
pub(crate) mod handlers;
mod journal;
mod legend;
mod movement;
mod moves;
mod params;
mod probe;
mod properties;
mod quantity;
pub(crate) mod schedule;
mod setup;
mod step;
mod transition;

pub(crate) use board::Board;
pub use cell_rule::{CellRule, Outcome};
pub(crate) use combinators::{Guarded, Priced, Sided, Stack};
pub use description::{Description, Role};
pub(crate) use journal::{Change, Journal};
pub(crate) use legend::{ItemInfo, ItemKind, Legend, TileInfo};
pub use movement::{Goal, Movement};
pub(crate) use moves::{MoveKind, MoveOption, MoveRules, Steering};
pub use params::{Amounts, Directions, Names, NoParams};
pub(crate) use params::{expand_glyphs, expand_range};
pub(crate) use probe::{Probe, Reply};
pub use properties::Properties;
pub use quantity::{Number, Quantity, Usage};
pub(crate) use schedule::Schedule;
pub use setup::Setup;
pub use step::Step;
pub(crate) use step::{Reads, Writes};
pub(crate) use transition::{Participant, Transition};
