//! One quoted line with a caret under the place at fault.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::words::printable;

/// How much of a long line is quoted on each side of the caret.
const CONTEXT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Snippet {
    pub(super) line: usize,
    pub(super) column: usize,
    /// Whether the line held bytes that are not UTF-8, each of which has become U+FFFD.
    pub(super) is_garbled: bool,
    before: String,
    after: String,
}

impl Snippet {
    pub(super) fn new(line: usize, column: usize, text: &str) -> Self {
        let caret = column.saturating_sub(1);
        let hidden = caret.saturating_sub(CONTEXT);
        let mut chars = text.chars().skip(hidden).map(|c| if c == '\t' { ' ' } else { c });
        let mut before = String::from(if hidden > 0 { "..." } else { "" });
        before.extend(chars.by_ref().take(caret - hidden));
        let mut after: String = chars.by_ref().take(CONTEXT).collect();
        if chars.next().is_some() {
            after.push_str("...");
        }
        let is_garbled = text.contains(char::REPLACEMENT_CHARACTER);
        Self {
            line,
            column,
            is_garbled,
            before: printable(&before).into(),
            after: printable(&after).into(),
        }
    }

    /// A line whose text is not known must not be shown as a blank one.
    pub(super) fn has_text(&self) -> bool {
        !self.before.is_empty() || !self.after.is_empty()
    }
}

impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = format!("{:>4}", self.line);
        writeln!(f, "{number} | {}{}", self.before, self.after)?;
        write!(
            f,
            "{:margin$} | {:indent$}^",
            "",
            "",
            margin = number.len(),
            indent = self.before.width()
        )
    }
}
