//! Writes `rules/schema.json` and `docs/rule-reference.md` from the types that read rule files,
//! and fails while either is out of date. `KEYGRID_BLESS=1 cargo test --lib reference` rewrites them.

#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod markdown;
#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod schema;
mod shapes;
#[cfg(all(feature = "tiled", feature = "ldtk"))]
mod tests;

pub(super) use shapes::{AnchorField, AreaField, ConditionField, MovementFields, ReaderFields};
