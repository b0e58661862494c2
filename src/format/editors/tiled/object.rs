//! An object with its template and tile filled in, and its outline in cells.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use super::library::{Palette, Template, is_blank};
use super::{class_of, raw};
use crate::error::Error;
use crate::format::editors::map::{Layer, Object, Thing};
use crate::format::editors::shape::{Point, Shape};

/// How many straight lines stand for a quarter of an ellipse.
const ARC_STEPS: u32 = 16;

/// `to_cells` takes a point of the layer, in pixels, to the map.
pub(super) fn read(
    own: &raw::Object,
    template: Option<&Template>,
    palette: &Palette,
    layer: &Arc<Layer>,
    to_cells: impl Fn(Point) -> Point,
) -> Result<Object, Error> {
    let base = template.map_or(own, |template| &template.object);
    let gid = own
        .gid
        .map(|gid| (gid, palette))
        .or(base.gid.zip(template.map(|template| &template.palette)));
    let tile = gid
        .filter(|&(gid, _)| !is_blank(gid))
        .map(|(gid, palette)| palette.tile(gid))
        .transpose()?;
    let (natural, pivot) =
        tile.as_ref().map(|(_, tileset)| (tileset.size, tileset.pivot)).unwrap_or_default();
    let length =
        |given: Option<f64>, natural| given.filter(|&length| length != 0.0).unwrap_or(natural);
    let size = (
        length(own.width.or(base.width), natural.0),
        length(own.height.or(base.height), natural.1),
    );

    let (sin, cos) = own.rotation.or(base.rotation).unwrap_or(0.0).to_radians().sin_cos();
    let place = |(x, y): Point| to_cells((own.x + x * cos - y * sin, own.y + x * sin + y * cos));
    let placed =
        |points: &[raw::Point]| points.iter().map(|point| place((point.x, point.y))).collect();
    let shape = match (
        own.polygon.as_ref().or(base.polygon.as_ref()),
        own.polyline.as_ref().or(base.polyline.as_ref()),
    ) {
        (Some(points), _) if !points.is_empty() => Shape::closed(placed(points)),
        (_, Some(points)) if !points.is_empty() => Shape::Line(placed(points)),
        _ => {
            let radius = size.0.min(size.1) / 2.0;
            let outline = match (own.ellipse || base.ellipse, own.capsule || base.capsule) {
                (true, _) => rounded(size, (size.0 / 2.0, size.1 / 2.0)),
                (_, true) => rounded(size, (radius, radius)),
                _ => vec![(0.0, 0.0), (size.0, 0.0), size, (0.0, size.1)],
            };
            Shape::closed(
                outline
                    .into_iter()
                    .map(|(x, y)| place((x - pivot.0 * size.0, y - pivot.1 * size.1)))
                    .collect(),
            )
        }
    };

    let tile = tile.map(|(thing, _)| thing).unwrap_or_default();
    let thing = Thing {
        layer: layer.clone(),
        class: class_of([&own.r#type, &own.class, &base.r#type, &base.class, &tile.class]),
        name: own.name.clone().or_else(|| base.name.clone()).unwrap_or_default(),
        is_hidden: own.visible.or(base.visible) == Some(false),
        properties: [own.properties.0.clone(), base.properties.0.clone()]
            .into_iter()
            .chain(tile.properties)
            .collect(),
        ..tile
    };
    let anchor = shape.middle();
    let (id, label) = match own.id {
        0 => (String::new(), format!("object at {},{}", anchor.0, anchor.1)),
        id => (id.to_string(), format!("object {id}")),
    };
    Ok(Object { id, label, thing, shape, anchor })
}

/// A rectangle whose corners are quarters of an ellipse with these `radii`.
fn rounded(size: Point, radii: Point) -> Vec<Point> {
    let (right, bottom) = (size.0 - radii.0, size.1 - radii.1);
    let centers = [(right, bottom), (radii.0, bottom), radii, (right, radii.1)];
    let arc = |(quarter, (x, y)): (u32, Point)| {
        (0..=ARC_STEPS).map(move |step| {
            let (sin, cos) = (FRAC_PI_2
                * (f64::from(quarter) + f64::from(step) / f64::from(ARC_STEPS)))
            .sin_cos();
            (x + radii.0 * cos, y + radii.1 * sin)
        })
    };
    (0..).zip(centers).flat_map(arc).collect()
}
