//! The sprites and colours that all levels of a page share.

use serde_json::{Value, json};

use crate::collections::IndexMap;
use crate::view::color::{Paint, Theme};
use crate::view::drawing::{Primitive, Sprite};
use crate::view::legend::LegendEntry;
use crate::view::sprite;

/// Numbers the sprites, so that each is written once however often it is used.
#[derive(Default)]
pub(super) struct SpriteSheet {
    /// Keyed by their text, as a [`Value`] is slow to hash.
    sprites: IndexMap<String, Value>,
}

impl SpriteSheet {
    pub(super) fn add(&mut self, sprite: &Sprite) -> usize {
        let shapes: Value = sprite.iter().map(shape).collect();
        self.sprites.insert_full(shapes.to_string(), shapes).0
    }

    pub(super) fn add_legend(&mut self, entries: Vec<LegendEntry>) -> Vec<Value> {
        let entry = |entry: LegendEntry| {
            let sprites: Vec<usize> = entry.sprites.iter().map(|sprite| self.add(sprite)).collect();
            json!({"sprites": sprites, "words": entry.words})
        };
        entries.into_iter().map(entry).collect()
    }

    pub(super) fn into_art(mut self) -> Value {
        let mover = self.add(&sprite::mover_ring(false));
        let lost = self.add(&sprite::mover_ring(true));
        let tints = (0..Paint::ROUND_TINTS as usize).map(|round| paint(Paint::round(round)));
        json!({
            "sprites": Vec::from_iter(self.sprites.into_values()),
            "mover": mover,
            "lost": lost,
            "paper": paint(Paint::PAPER),
            "ink": paint(Paint::INK),
            "muted": paint(Paint::MUTED),
            "floor": paint(Paint::FLOOR),
            "wall": paint(Paint::WALL),
            "wallSide": paint(Paint::WALL_SIDE),
            "route": paint(Paint::route(0.0)),
            "trodden": paint(Paint::trodden()),
            "rounds": Vec::from_iter(tints),
        })
    }
}

fn shape(primitive: &Primitive) -> Value {
    match primitive {
        Primitive::Fill(outline, color) => {
            json!({"path": outline.to_string(), "paint": paint(*color)})
        }
        Primitive::Stroke(outline, color, width) => {
            json!({"path": outline.to_string(), "paint": paint(*color), "width": short(*width)})
        }
        Primitive::Text(text) => json!({
            "text": text.words,
            "paint": paint(text.paint),
            "at": [short(text.at.0), short(text.at.1)],
            "size": short(text.size),
        }),
    }
}

/// `length` with two decimals.
fn short(length: f32) -> f64 {
    (f64::from(length) * 100.0).round() / 100.0
}

fn paint(paint: Paint) -> [String; 2] {
    [Theme::Light, Theme::Dark].map(|theme| paint.under(theme).to_string())
}
