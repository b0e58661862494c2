//! The small pictures, each in a square of 20 units. Shapes tell them apart without colour.

mod marks;
mod movers;
mod shapes;
mod things;

pub(super) use marks::{
    cost_tag, mark_frame, mark_number, mover_ring, swatch, tail_sample, track_sample, wait_sample,
    walker,
};
pub(super) use movers::{overlay, sample, visited, watched};
pub(super) use things::{covered_ground, ghost, thing};
