//! Drawings as PNG and GIF.

mod animation;
mod font;
mod pixels;

pub(super) use animation::gif;
pub(super) use pixels::png;
