//! The cells that a tile or an object covers under its entry's `cover`.

use super::handlers::Matched;
use crate::format::editors::geometry::{MapCell, MapRect, ObjectOutline};
use crate::format::editors::map::MapThing;
use crate::format::editors::mapping::Cover;

/// The outlines that stand for an element, and how they turn into cells. Coordinates are the
/// room's for an object. For a tile they count from its own cell.
pub(super) enum Footprint<'a> {
    OneCell(MapCell),
    Object(&'a ObjectOutline, MapCell, Cover),
    /// A tile's picture or its collision shapes.
    Sprite(Vec<ObjectOutline>, Cover),
}

impl<'a> Footprint<'a> {
    pub(super) fn of(matched: &Matched<'a>) -> Self {
        let thing = matched.element.thing;
        let cover = matched.entry.cover;
        match (matched.element.object, &thing.sprite, cover) {
            (_, Some(sprite), Some(Cover::Collision)) if thing.has_collision_shapes() => {
                Self::Sprite(sprite.collision_outlines(), Cover::Most)
            }
            (Some(object), _, Some(Cover::Touched)) => {
                Self::Object(&object.outline, object.anchor, Cover::Touched)
            }
            (Some(object), ..) if cover != Some(Cover::One) && matched.entry.has_effect() => {
                Self::Object(&object.outline, object.anchor, Cover::Most)
            }
            (Some(object), ..) => Self::OneCell(object.anchor),
            (None, Some(sprite), Some(cover @ (Cover::Most | Cover::Touched))) => {
                Self::Sprite(vec![sprite.picture()], cover)
            }
            (None, ..) => Self::OneCell(home_cell(matched)),
        }
    }

    /// About how many steps [`areas`](Self::areas) takes.
    pub(super) fn effort(&self, bounds: &MapRect) -> u64 {
        match self {
            Self::OneCell(_) => 1,
            Self::Object(outline, ..) => outline.effort(bounds),
            Self::Sprite(outlines, _) => {
                outlines.iter().map(|outline| outline.effort(bounds)).sum()
            }
        }
    }

    /// Its cells. Those beyond `bounds` may be left out.
    pub(super) fn areas(&self, bounds: &MapRect) -> Vec<MapRect> {
        let cells = |outline: &ObjectOutline, anchor: MapCell, cover: Cover| match cover {
            Cover::Touched => outline.touched(bounds),
            _ => outline.mostly_covered(anchor, bounds),
        };
        match self {
            Self::OneCell(cell) => vec![MapRect::new(*cell, 1, 1)],
            Self::Object(outline, anchor, cover) => cells(outline, *anchor, *cover),
            Self::Sprite(outlines, cover) => outlines
                .iter()
                .flat_map(|outline| cells(outline, outline.middle(), *cover))
                .collect(),
        }
    }
}

/// The one cell that stands for a tile, counted from its own. It is another only if the tileset's
/// offset has moved a picture of one cell there.
pub(super) fn home_cell(matched: &Matched) -> MapCell {
    let thing = matched.element.thing;
    match thing.sprite.as_ref().map(|sprite| sprite.picture()) {
        _ if matched.entry.cover == Some(Cover::One) || oversize(thing).is_some() => (0, 0),
        Some(picture) if !picture.spans((0.5, 0.5)) => picture.middle(),
        _ => (0, 0),
    }
}

/// The width and the height in cells of a tile whose picture covers more than one.
pub(super) fn oversize(thing: &MapThing) -> Option<(i64, i64)> {
    let picture = thing.sprite.as_ref()?.picture();
    // The picture of a tile in a layer is a box, which needs no bounds and gives one area.
    let area = picture.mostly_covered(picture.middle(), &MapRect::default()).pop()?;
    (area.size() > 1).then(|| (area.width(), area.height()))
}
