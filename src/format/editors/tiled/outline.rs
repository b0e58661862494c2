//! The outline of an object, in the pixels of its layer.

use std::f64::consts::FRAC_PI_2;

use super::raw::{TiledObject, TiledPoint};
use crate::format::editors::geometry::{MapPoint, ObjectOutline};

/// How many straight lines stand for a quarter of an ellipse.
const ARC_STEPS: u32 = 16;

/// An object with its template. An object that has none is its own.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) own: &'a TiledObject,
    pub(super) base: &'a TiledObject,
}

impl Instance<'_> {
    /// Its width and height. Either is 0 if it is not saved.
    pub(super) fn size(self) -> MapPoint {
        let Self { own, base } = self;
        (own.width.or(base.width).unwrap_or(0.0), own.height.or(base.height).unwrap_or(0.0))
    }

    /// Takes a point that is counted from the object's position, before its rotation, to the layer.
    pub(super) fn to_layer(self) -> impl Fn(MapPoint) -> MapPoint {
        let Self { own, base } = self;
        let (sin, cos) = own.rotation.or(base.rotation).unwrap_or(0.0).to_radians().sin_cos();
        move |(x, y)| (own.x + x * cos - y * sin, own.y + x * sin + y * cos)
    }

    /// The outline of an object that is no tile, taken from the layer by `from_layer`.
    pub(super) fn outline(self, from_layer: impl Fn(MapPoint) -> MapPoint) -> ObjectOutline {
        let to_layer = self.to_layer();
        let place = |point| from_layer(to_layer(point));
        let listed = |points: &[TiledPoint]| -> Vec<MapPoint> {
            points.iter().map(|point| place((point.x, point.y))).collect()
        };
        // A shape of the object's own replaces that of its template, whatever the kind of each.
        let shaped = if has_shape(self.own) { self.own } else { self.base };
        match (shaped.polygon.as_deref(), shaped.polyline.as_deref()) {
            (Some(points @ [_, ..]), _) => return ObjectOutline::closed(listed(points)),
            (_, Some(points @ [_, ..])) => return ObjectOutline::Line(listed(points)),
            _ => {}
        }
        // A point may keep the size that it had as a rectangle.
        let size = if shaped.point { (0.0, 0.0) } else { self.size() };
        let radius = size.0.min(size.1) / 2.0;
        let points = if shaped.ellipse {
            rounded(size, (size.0 / 2.0, size.1 / 2.0))
        } else if shaped.capsule {
            rounded(size, (radius, radius))
        } else {
            vec![(0.0, 0.0), (size.0, 0.0), size, (0.0, size.1)]
        };
        ObjectOutline::closed(points.into_iter().map(place).collect())
    }
}

/// A rectangle is saved as no shape at all.
fn has_shape(object: &TiledObject) -> bool {
    let has_points = object.polygon.is_some() || object.polyline.is_some();
    has_points || object.ellipse || object.capsule || object.point || object.text.is_some()
}

/// A rectangle whose corners are quarters of an ellipse with these `radii`.
fn rounded(size: MapPoint, radii: MapPoint) -> Vec<MapPoint> {
    let right = size.0 - radii.0;
    let bottom = size.1 - radii.1;
    let centers = [(right, bottom), (radii.0, bottom), radii, (right, radii.1)];
    let mut points = Vec::new();
    for (quarter, (x, y)) in (0_u32..).zip(centers) {
        for step in 0..=ARC_STEPS {
            let quarters = f64::from(quarter) + f64::from(step) / f64::from(ARC_STEPS);
            let (sin, cos) = (FRAC_PI_2 * quarters).sin_cos();
            points.push((x + radii.0 * cos, y + radii.1 * sin));
        }
    }
    points
}
