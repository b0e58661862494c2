//! The outlines of which several sprites are made.

use crate::model::Direction;
use crate::view::outline::{Outline, Point, distance};

pub(super) const MIDDLE: Point = (10.0, 10.0);

/// A square that leaves `inset` free on each side.
pub(super) fn tile(inset: f32, radius: f32) -> Outline {
    Outline::rectangle((inset, inset), (20.0 - 2.0 * inset, 20.0 - 2.0 * inset), radius)
}

pub(super) fn chevron(x: f32) -> Outline {
    Outline::line(&[(x - 2.2, 5.5), (x + 2.2, 10.0), (x - 2.2, 14.5)])
}

pub(super) fn cross(inset: f32) -> Outline {
    let far = 20.0 - inset;
    Outline::line(&[(inset, inset), (far, far)]).and(Outline::line(&[(far, inset), (inset, far)]))
}

/// `path`, which points right, pointing `way`.
pub(super) fn turned(path: Outline, way: Direction) -> Outline {
    let offset = (way.columns() as f32, way.rows() as f32);
    let length = distance((0.0, 0.0), offset);
    let cos = offset.0 / length;
    let sin = offset.1 / length;
    path.mapped(|(x, y)| {
        (10.0 + (x - 10.0) * cos - (y - 10.0) * sin, 10.0 + (x - 10.0) * sin + (y - 10.0) * cos)
    })
}
