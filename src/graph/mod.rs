//! The state graph: the one successor function, and the views of it that everything else uses.

mod budget;
mod profile;
mod regions;
mod space;
mod state_graph;
mod stepper;
mod tracer;
mod walk;
mod worlds;

pub(crate) use budget::Meter;
pub use budget::{Budget, OutOfBudget, Progress};
pub(crate) use profile::{Handling, Profile};
pub(crate) use regions::Regions;
pub(crate) use space::{Node, Space};
pub use state_graph::StateGraph;
pub(crate) use tracer::Tracer;
pub use walk::{Refusal, Walk};

/// A map that hashes alike in every run, so that routes never differ between runs.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;
