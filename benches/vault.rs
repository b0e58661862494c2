//! Collecting every key, beside a solver on the `pathfinding` crate.

fn main() {}
