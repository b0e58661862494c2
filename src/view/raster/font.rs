//! Text as outlines, in a font that is compiled in, so that pictures need none from the system.
//!
//! The font is Noto Sans, which has Latin, Greek and Cyrillic. Any other character is its box.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::view::drawing::{TextAnchor, TextRun};

/// The regular face and the bold one.
static FACES: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
    [notosans::REGULAR_TTF, notosans::BOLD_TTF]
        .map(|bytes| Face::parse(bytes, 0).expect("the bundled font is valid"))
});

/// The outline of `text`, in its place and at its size. It is `None` if the text is blank.
pub(super) fn outline(text: &TextRun) -> Option<Path> {
    let face = &FACES[usize::from(text.is_bold)];
    let mut line = GlyphLine { path: PathBuilder::new(), advance: 0.0 };
    for c in text.words.chars() {
        let glyph = face.glyph_index(c).unwrap_or_default();
        face.outline_glyph(glyph, &mut line);
        line.advance += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let scale = text.size / f32::from(face.units_per_em());
    let left_of_anchor = match text.anchor {
        TextAnchor::Start => 0.0,
        TextAnchor::Middle => scale * line.advance / 2.0,
        TextAnchor::End => scale * line.advance,
    };
    // In a font, `y` points up.
    let (x, y) = text.at;
    line.path.finish()?.transform(Transform::from_row(
        scale,
        0.0,
        0.0,
        -scale,
        x - left_of_anchor,
        y,
    ))
}

/// Glyphs side by side, in the font's own units.
struct GlyphLine {
    path: PathBuilder,
    /// Where the next glyph starts.
    advance: f32,
}

impl OutlineBuilder for GlyphLine {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.advance + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.advance + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.advance + x1, y1, self.advance + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.advance + x1, y1, self.advance + x2, y2, self.advance + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
