//! Tells a title or a comment from a row with a mistake in it. In doubt, it is a row: an error can
//! be mended, but a row that was skipped gives a wrong answer.

use super::alphabet::Alphabet;
use super::lines::Line;

impl Alphabet {
    /// Whether `line` could be a row of a grid `width` wide, a typing slip or two allowed.
    pub(super) fn could_be_row(&self, line: &Line, width: Option<usize>) -> bool {
        let (cells, unknown) = self.count_cells(line);
        if width.is_some_and(|width| cells == width || line.trimmed().chars().count() == width) {
            return 2 * unknown <= cells && !(unknown > 1 && is_sentence(line));
        }
        let is_heading = unknown > 0 && is_word(line.trimmed());
        4 * unknown <= cells && !is_sentence(line) && !is_heading
    }

    /// Whether `line` is made of glyphs alone.
    pub(super) fn is_all_glyphs(&self, line: &Line) -> bool {
        self.count_cells(line).1 == 0
    }

    /// Whether `line` is a title, whatever the width of the grid below it.
    pub(super) fn is_title(&self, line: &Line) -> bool {
        self.is_words(line) && !self.could_be_row(line, None)
    }

    /// Whether `line` is made of words, as a title is, and a row under the wrong rules is not.
    pub(super) fn is_words(&self, line: &Line) -> bool {
        let text = line.trimmed();
        if line.words().nth(1).is_some() {
            return line.words().any(is_wordlike);
        }
        // Glyphs that are letters do not make a word of a row, as in `ab…cd`.
        let has_other_letter = text.chars().any(|c| is_letter(c) && self.tile(c).is_none());
        is_wordlike(text) && (has_other_letter || is_word(text))
    }
}

/// Bytes that are not UTF-8 are most often letters in an older encoding.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER
}

/// Two letters or more, and perhaps punctuation after them.
fn is_word(text: &str) -> bool {
    let text = text.trim_end_matches([',', '.', ':', '!', ')']);
    text.chars().count() > 1 && text.chars().all(is_letter)
}

/// Mostly letters and digits, with two letters side by side: a word, `level_1.txt` or an address.
fn is_wordlike(text: &str) -> bool {
    let signs = text.chars().filter(|&c| !is_letter(c) && !c.is_numeric()).count();
    let mut runs = text.split(|c| !is_letter(c));
    2 * signs < text.chars().count() && runs.any(|run| run.chars().nth(1).is_some())
}

/// Several parts, one of them a word. Spaced cells are one character each, so never that.
fn is_sentence(line: &Line) -> bool {
    line.words().nth(1).is_some() && line.words().any(is_word)
}

/// Whether `line` starts as comments do, and goes on in words.
pub(super) fn is_comment(line: &Line) -> bool {
    let marks = ["#", "//", ";", "--", "%"];
    let is_marked = marks.iter().any(|mark| line.trimmed().starts_with(mark));
    // In an older encoding, some bytes of a word may happen to be signs in UTF-8.
    is_marked && (is_sentence(line) || (line.is_garbled() && line.words().nth(1).is_some()))
}
