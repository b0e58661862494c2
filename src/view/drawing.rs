//! A picture as plain shapes, which the SVG writer and the rasteriser draw alike.

use unicode_width::UnicodeWidthStr;

use super::color::Paint;
use super::outline::{Outline, Point};

/// The side of the square in which a sprite is drawn.
pub(super) const SPRITE_SIDE: f32 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Primitive {
    Fill(Outline, Paint),
    /// A line of this width, with round ends and joins.
    Stroke(Outline, Paint, f32),
    Text(TextRun),
}

/// Which point of its baseline places a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextAnchor {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TextRun {
    pub(super) words: String,
    pub(super) at: Point,
    pub(super) anchor: TextAnchor,
    pub(super) size: f32,
    pub(super) paint: Paint,
    pub(super) is_bold: bool,
}

/// A small picture, [`SPRITE_SIDE`] units wide and high.
pub(super) type Sprite = Vec<Primitive>;

pub(super) enum Figure {
    Single(Primitive),
    /// A sprite shrunk to one unit, with its top left corner at each of the points.
    Stamps(Sprite, Vec<Point>),
}

/// Figures with an origin and a unit of their own, both given in pixels.
pub(super) struct FigureGroup {
    pub(super) origin: Point,
    pub(super) unit: f32,
    pub(super) figures: Vec<Figure>,
}

pub(super) struct Drawing {
    pub(super) title: String,
    pub(super) size: Point,
    /// From back to front.
    pub(super) groups: Vec<FigureGroup>,
}

impl TextRun {
    pub(super) fn new(words: impl Into<String>, at: Point, size: f32) -> Self {
        let words = words.into();
        Self { words, at, anchor: TextAnchor::Start, size, paint: Paint::INK, is_bold: false }
    }

    pub(super) fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// Bold text with the middle of its capitals at `(x, y)`. It shrinks as it gets longer.
    pub(super) fn label(
        words: &str,
        (x, y): Point,
        size: f32,
        paint: impl Into<Paint>,
    ) -> Primitive {
        let size = size / (0.6 + 0.4 * words.width().max(1) as f32);
        // A small letter with no ascender has its middle lower than a capital's.
        let is_low = words.chars().all(|c| "acegmnopqrsuvwxyz".contains(c));
        let baseline = y + if is_low { 0.27 } else { 0.36 } * size;
        let text = Self::new(words, (x, baseline), size).bold();
        Self { anchor: TextAnchor::Middle, paint: paint.into(), ..text }.into()
    }

    /// Room enough for `words` in any usual sans-serif font.
    pub(super) fn room(words: &str, size: f32) -> f32 {
        let narrow = words.chars().filter(|c| " .,:;'`ijlrtf".contains(*c)).count();
        (0.64 * words.width() as f32 - 0.28 * narrow as f32) * size
    }
}

impl From<TextRun> for Primitive {
    fn from(text: TextRun) -> Self {
        Self::Text(text)
    }
}

impl FigureGroup {
    pub(super) fn new(origin: Point, unit: f32) -> Self {
        Self { origin, unit, figures: Vec::new() }
    }

    pub(super) fn add(&mut self, primitive: Primitive) {
        let is_empty = match &primitive {
            Primitive::Fill(outline, _) | Primitive::Stroke(outline, ..) => {
                outline.segments.is_empty()
            }
            Primitive::Text(text) => text.words.is_empty(),
        };
        if !is_empty {
            self.figures.push(Figure::Single(primitive));
        }
    }

    pub(super) fn stamp(&mut self, sprite: Sprite, at: Vec<Point>) {
        if !sprite.is_empty() && !at.is_empty() {
            self.figures.push(Figure::Stamps(sprite, at));
        }
    }
}
