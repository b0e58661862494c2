//! Tests that the handlers of a rule set have the properties that they declare.

mod promises;
mod showcase;

pub use promises::audit;
pub(crate) use showcase::showcase;
