//! The state graph: the one successor function, and the views of it that everything else uses.

mod profile;
mod regions;
mod relaxation;
mod space;
mod state_graph;
mod stepper;
mod tracer;
mod walk;
mod worlds;

pub(crate) use profile::{Handling, Profile};
pub(crate) use regions::{CellKind, Regions};
pub(crate) use relaxation::Relaxation;
pub(crate) use space::{Node, Space};
pub use state_graph::StateGraph;
pub(crate) use tracer::Tracer;
pub use walk::{Refusal, Walk};
pub(crate) use worlds::Worlds;
