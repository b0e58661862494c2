//! Tells a title or a comment from a row with a mistake in it. In doubt, it is a row: an error can
//! be mended, a row that was skipped gives a wrong answer.

use super::alphabet::Alphabet;
use super::lines::Line;

impl Alphabet {
    /// Whether `line` could be a row of a grid `width` wide, a typing slip or two allowed.
    pub(super) fn could_be_row(&self, line: &Line, width: Option<usize>) -> bool {
        let cells = self.cells_of(line).count();
        let unknown = self.cells_of(line).filter(|&(_, glyph)| self.tile(glyph).is_none()).count();
        if width.is_some_and(|width| cells == width || line.trimmed().chars().count() == width) {
            return 2 * unknown <= cells && !(unknown > 1 && is_sentence(line));
        }
        4 * unknown <= cells && !is_sentence(line) && !is_heading(line, unknown)
    }

    /// Whether `line` is made of glyphs alone.
    pub(super) fn is_all_glyphs(&self, line: &Line) -> bool {
        self.cells_of(line).all(|(_, glyph)| self.tile(glyph).is_some())
    }
}

fn is_word(text: &str) -> bool {
    let text = text.trim_end_matches([',', '.', ':', '!', ')']);
    text.chars().count() > 1 && text.chars().all(char::is_alphabetic)
}

/// Several parts, one of them a word. Spaced cells are one character each, so never that.
fn is_sentence(line: &Line) -> bool {
    line.words().nth(1).is_some() && line.words().any(is_word)
}

/// One word, such as `Input:`, that is not just glyphs.
fn is_heading(line: &Line, unknown: usize) -> bool {
    unknown > 0 && is_word(line.trimmed())
}

/// Whether `line` starts as comments do, and goes on in words.
pub(super) fn is_comment(line: &Line) -> bool {
    let marks = ["#", "//", ";", "--", "%"];
    marks.iter().any(|mark| line.trimmed().starts_with(mark)) && is_sentence(line)
}
