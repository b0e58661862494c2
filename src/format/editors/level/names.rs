//! Names a level's cells in the terms of the editor.

use super::canvas::Canvas;
use super::painting::{CanvasPiece, Painting};
use super::puzzle::Puzzle;
use crate::model::Position;
use crate::ruleset::PositionNames;

/// Names a cell by its room, `x` and `y`, and by the layers and objects in it.
pub(super) struct MapPositionNames {
    puzzle: Puzzle,
    canvas: Canvas,
    /// The layer and the object of each piece of the canvas.
    origins: Vec<Option<String>>,
}

impl MapPositionNames {
    pub(super) fn new(puzzle: Puzzle, painting: Painting) -> Self {
        let origins = painting.pieces.iter().map(origin).collect();
        Self { puzzle, canvas: painting.canvas, origins }
    }
}

fn origin(paint: &CanvasPiece) -> Option<String> {
    let CanvasPiece::Element(painted) = paint else { return None };
    let element = painted.matched.element;
    let layer = &element.thing.layer.name;
    Some(match element.object.map(|object| &object.id).filter(|id| !id.is_empty()) {
        Some(id) => format!("layer {layer}, {} {id}", element.map.dialect.object_noun),
        None => format!("layer {layer}"),
    })
}

impl PositionNames for MapPositionNames {
    fn describe(&self, position: Position) -> String {
        let cell = self.puzzle.cell(position);
        let pieces = self.canvas.pieces(self.canvas.stack_at(cell));
        let mut origins: Vec<&str> =
            pieces.filter_map(|piece| self.origins[piece].as_deref()).collect();
        origins.dedup();
        match self.puzzle.describe(cell) {
            place if origins.is_empty() => place,
            place => format!("{place} ({})", origins.join("; ")),
        }
    }

    fn coordinates(&self, position: Position) -> Option<(i64, i64)> {
        Some(self.puzzle.coordinates(self.puzzle.cell(position)))
    }
}
