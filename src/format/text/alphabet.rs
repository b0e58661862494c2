//! The glyphs of a rule set, and how a line of them becomes a row of tiles.

use super::lines::Line;
use super::rows::Rows;
use crate::collections::Map;
use crate::error::Error;
use crate::model::{Cells, Tile};
use crate::ruleset::{GridStyle, RuleSet};
use crate::simd::{ByteSet, Vectors};
use crate::words::is_blank;

pub(super) struct Alphabet {
    pub(super) ascii: ByteSet,
    /// Those of the ASCII glyphs that are letters or digits.
    alphanumeric: ByteSet,
    others: Map<char, Tile>,
    /// The tile that stands in for a number, if cells can be numbers. A cell is then a word of its
    /// row, and not a character.
    pub(super) number: Option<Tile>,
    /// Whether the layout puts something between cells, so that `10` might be meant as one.
    separates_cells: bool,
}

impl Alphabet {
    pub(super) fn new(rules: &RuleSet) -> Self {
        let layout = rules.layout();
        let glyphs = rules.legend().bound().filter_map(|(tile, info)| Some((info.glyph()?, tile)));
        let bytes = glyphs.clone().filter_map(|(glyph, _)| u8::try_from(glyph).ok());
        Self {
            ascii: ByteSet::new(bytes.clone()),
            alphanumeric: ByteSet::new(bytes.filter(u8::is_ascii_alphanumeric)),
            others: glyphs.filter(|(glyph, _)| !glyph.is_ascii()).collect(),
            number: layout.number_cells.as_ref().map(|stencil| stencil.sample),
            separates_cells: layout.style != GridStyle::Plain && !layout.space_is_glyph,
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

    /// How many cells `line` has, and how many of those are unknown.
    pub(super) fn count_cells(&self, line: &Line) -> (usize, usize) {
        if self.number.is_some() {
            let unknown = line.words().filter(|word| self.cell(word).is_none());
            return (line.words().count(), unknown.count());
        }
        let unknown = self.cells_of(line).filter(|&(_, glyph)| self.tile(glyph).is_none());
        (self.cells_of(line).count(), unknown.count())
    }

    /// The tile and the value of a cell that is written apart from its neighbours.
    fn cell(&self, word: &str) -> Option<(Tile, i64)> {
        let of_glyph = |text: &str| Some((self.tile(text.parse().ok()?)?, 0));
        of_glyph(word).or_else(|| {
            let number = self.number?;
            let value: i64 = word.parse().ok()?;
            // `07` is the same cell as `7`, which may be a glyph.
            let digit = u32::try_from(value).ok().and_then(|value| char::from_digit(value, 10));
            Some(digit.and_then(|digit| self.tile(digit)).map_or((number, value), |tile| (tile, 0)))
        })
    }

    /// Appends a cell that is written apart from its neighbours. The error has no place yet.
    pub(super) fn push_word(&self, word: &str, rows: &mut Rows) -> Result<(), Error> {
        let Some((tile, value)) = self.cell(word) else {
            return Err(match word.parse::<char>() {
                _ if self.number.is_some() => {
                    Error::new(format!("`{word}` is no whole number, and no glyph"))
                }
                Ok(glyph) => self.unknown(glyph),
                Err(_) => not_one_glyph(word),
            });
        };
        rows.cells.push(tile);
        if self.number.is_some() {
            rows.values.push(value);
        }
        Ok(())
    }

    /// The fast path for a row such as `1,0,1`: ASCII letters or digits, with one `separator` between
    /// each two. Appends its cells and returns their number, or does nothing if `text` is anything else.
    pub(super) fn push_separated(
        &self,
        text: &str,
        separator: u8,
        rows: &mut Rows,
    ) -> Option<usize> {
        let (Cells::Narrow(tiles), None) = (&mut rows.cells, self.number) else { return None };
        let (pairs, &[last]) = text.as_bytes().as_chunks::<2>() else { return None };
        // A fold has no early exit, and so becomes vector instructions.
        let cells = pairs.iter().map(|&pair| u16::from_le_bytes(pair));
        if cells.clone().fold(0, |faults, pair| faults | ((pair >> 8) ^ u16::from(separator))) != 0
        {
            return None;
        }
        let before = tiles.len();
        tiles.extend(cells.map(|pair| pair as u8));
        tiles.push(last);
        if self.alphanumeric.first_non_member(&tiles[before..], Vectors::chosen()).is_some() {
            tiles.truncate(before);
            return None;
        }
        Some(pairs.len() + 1)
    }

    /// Appends the cells of `line`, and returns how many there are.
    pub(super) fn push_row(&self, line: &Line, rows: &mut Rows) -> Result<usize, Error> {
        let before = rows.cells.len();
        let at = |index: usize, error: Error| error.at_line(line.number, index + 1, &line.text);
        if self.number.is_some() {
            for word in line.words() {
                self.push_word(word, rows).map_err(|error| at(line.index_of(word), error))?;
            }
            return Ok(rows.cells.len() - before);
        }
        let text = if self.ascii.contains(b' ') { &line.text } else { line.trimmed() };
        if let Cells::Narrow(tiles) = &mut rows.cells
            && self.ascii.first_non_member(text.as_bytes(), Vectors::chosen()).is_none()
        {
            tiles.extend_from_slice(text.as_bytes());
            return Ok(text.len());
        }
        if self.separates_cells
            && let Some(count) = self.push_separated(text, b' ', rows)
        {
            return Ok(count);
        }
        let is_long_number =
            |word: &&str| word.len() > 1 && word.bytes().all(|c| c.is_ascii_digit());
        if self.separates_cells
            && line.words().nth(1).is_some()
            && let Some(word) = line.words().find(is_long_number)
        {
            return Err(at(line.index_of(word), not_one_glyph(word)));
        }
        for (index, glyph) in self.cells_of(line) {
            rows.cells.push(self.tile(glyph).ok_or_else(|| at(index, self.unknown(glyph)))?);
        }
        Ok(rows.cells.len() - before)
    }

    fn unknown(&self, glyph: char) -> Error {
        let error = match glyph {
            char::REPLACEMENT_CHARACTER => return Error::not_utf8(),
            _ if glyph.is_ascii() => Error::new(format!("unknown glyph `{glyph}`")),
            _ => Error::new(format!("unknown glyph `{glyph}` (U+{:04X})", u32::from(glyph))),
        };
        let glyphs = (0..128)
            .map(char::from)
            .filter(|&c| self.tile(c).is_some())
            .chain(self.others.keys().copied());
        error.with_help(format!("the glyphs of this rule set are {}", as_ranges(glyphs)))
    }
}

fn not_one_glyph(word: &str) -> Error {
    let error = Error::new(format!("expected a cell of one glyph, not `{word}`"));
    match word.parse::<i64>() {
        Ok(_) => error.with_help("a rule file makes cells numbers with `values` in [input]"),
        Err(_) => error,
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
