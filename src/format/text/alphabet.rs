//! The glyphs of a rule set, and how a line of them becomes a row of tiles.

use super::lines::{Line, is_blank};
use crate::collections::Map;
use crate::error::Error;
use crate::model::{Cells, Tile};
use crate::rule::Legend;
use crate::simd::{ByteSet, Vectors};

pub(super) struct Alphabet {
    pub(super) ascii: ByteSet,
    others: Map<char, Tile>,
}

impl Alphabet {
    pub(super) fn new(legend: &Legend) -> Self {
        let glyphs = legend.bound().filter_map(|(tile, info)| Some((info.glyph()?, tile)));
        Self {
            ascii: ByteSet::new(glyphs.clone().filter_map(|(glyph, _)| u8::try_from(glyph).ok())),
            others: glyphs.filter(|(glyph, _)| !glyph.is_ascii()).collect(),
        }
    }

    #[inline]
    pub(super) fn tile(&self, glyph: char) -> Option<Tile> {
        if glyph.is_ascii() {
            self.ascii.contains(glyph as u8).then_some(Tile(glyph as u16))
        } else {
            self.others.get(&glyph).copied()
        }
    }

    /// The characters of `line` that stand for cells, each with its place in the line.
    pub(super) fn cells_of<'a>(
        &self,
        line: &'a Line,
    ) -> impl Iterator<Item = (usize, char)> + Clone + use<'a> {
        let space_is_glyph = self.ascii.contains(b' ');
        let chars = line.text.chars().map(|c| if c == '\u{a0}' { ' ' } else { c }).enumerate();
        chars.filter(move |&(_, c)| !is_blank(c) || (space_is_glyph && matches!(c, ' ' | '\t')))
    }

    /// Appends the tiles of `line`, and returns how many there are.
    pub(super) fn push_row(&self, line: &Line, cells: &mut Cells) -> Result<usize, Error> {
        let before = cells.len();
        let bytes = if self.ascii.contains(b' ') { &line.text } else { line.trimmed() }.as_bytes();
        match cells {
            Cells::Narrow(tiles)
                if self.ascii.first_non_member(bytes, Vectors::chosen()).is_none() =>
            {
                tiles.extend_from_slice(bytes)
            }
            _ => {
                for (index, glyph) in self.cells_of(line) {
                    cells.push(self.tile(glyph).ok_or_else(|| self.unknown(glyph, line, index))?);
                }
            }
        }
        Ok(cells.len() - before)
    }

    fn unknown(&self, glyph: char, line: &Line, index: usize) -> Error {
        let error = match glyph {
            char::REPLACEMENT_CHARACTER => line.error_at(index, "this is not UTF-8 text"),
            _ if glyph.is_ascii() => line.error_at(index, format!("unknown glyph `{glyph}`")),
            _ => line
                .error_at(index, format!("unknown glyph `{glyph}` (U+{:04X})", u32::from(glyph))),
        };
        let glyphs = (0..128)
            .map(char::from)
            .filter(|&c| self.tile(c).is_some())
            .chain(self.others.keys().copied());
        error.with_help(format!("the glyphs of this rule set are {}", as_ranges(glyphs)))
    }
}

/// `$ * . A-Z a-z`.
pub(crate) fn as_ranges(glyphs: impl IntoIterator<Item = char>) -> String {
    let mut glyphs: Vec<char> = glyphs.into_iter().collect();
    glyphs.sort_unstable();
    let runs = glyphs.chunk_by(|&a, &b| {
        a.is_alphanumeric() && b.is_alphanumeric() && u32::from(a) + 1 == u32::from(b)
    });
    let written = runs.flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first}-{last}")],
        _ => run
            .iter()
            .map(|&glyph| if glyph == ' ' { "space".into() } else { glyph.to_string() })
            .collect(),
    });
    written.collect::<Vec<_>>().join(" ")
}
