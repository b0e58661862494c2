//! A picture as plain shapes, which the SVG writer and the rasteriser draw alike.

use unicode_width::UnicodeWidthStr;

use super::color::Paint;
use super::path::{Path, Point};

/// The side of the square in which a sprite is drawn.
pub(super) const SPRITE: f32 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Fill(Path, Paint),
    /// With round ends and joins, this wide.
    Stroke(Path, Paint, f32),
    Text(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Text {
    pub(super) words: String,
    /// On the baseline: its left end, or its middle if it is `centered`.
    pub(super) at: Point,
    pub(super) size: f32,
    pub(super) paint: Paint,
    pub(super) bold: bool,
    pub(super) centered: bool,
}

pub(super) type Sprite = Vec<Shape>;

pub(super) enum Figure {
    Shape(Shape),
    /// A sprite one unit wide, with its top left corner at each point.
    Stamps(Sprite, Vec<Point>),
}

/// Figures with their own origin and unit, both in pixels.
pub(super) struct Layer {
    pub(super) origin: Point,
    pub(super) unit: f32,
    pub(super) figures: Vec<Figure>,
}

pub(super) struct Drawing {
    pub(super) title: String,
    pub(super) size: Point,
    pub(super) layers: Vec<Layer>,
}

impl Text {
    pub(super) fn new(
        words: impl Into<String>,
        at: Point,
        size: f32,
        paint: impl Into<Paint>,
    ) -> Self {
        Self { words: words.into(), at, size, paint: paint.into(), bold: false, centered: false }
    }

    /// Bold, with the middle of its capitals at `(x, y)`.
    pub(super) fn label(words: &str, (x, y): Point, size: f32, paint: impl Into<Paint>) -> Shape {
        let size = size / (0.45 + 0.55 * words.width().max(1) as f32);
        Shape::Text(Self {
            bold: true,
            centered: true,
            ..Self::new(words, (x, y + 0.36 * size), size, paint)
        })
    }

    /// Room enough for `words` in any usual sans-serif font.
    pub(super) fn room(words: &str, size: f32) -> f32 {
        let narrow = words.chars().filter(|c| " .,:;'`ijlrtf".contains(*c)).count();
        (0.64 * words.width() as f32 - 0.28 * narrow as f32) * size
    }
}

impl Layer {
    pub(super) fn new(origin: Point, unit: f32) -> Self {
        Self { origin, unit, figures: Vec::new() }
    }

    pub(super) fn add(&mut self, shape: Shape) {
        if !matches!(&shape, Shape::Fill(path, _) | Shape::Stroke(path, ..) if path.0.is_empty()) {
            self.figures.push(Figure::Shape(shape));
        }
    }

    pub(super) fn stamp(&mut self, sprite: Sprite, at: Vec<Point>) {
        if !sprite.is_empty() && !at.is_empty() {
            self.figures.push(Figure::Stamps(sprite, at));
        }
    }
}
