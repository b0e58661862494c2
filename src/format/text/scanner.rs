//! A place in a line, and the small pieces of text that can be taken from there.

use super::lines::Line;
use crate::error::Error;
use crate::words::is_blank;

/// Each method that looks at the text skips blanks first. A clone is a cheap bookmark.
#[derive(Clone, Debug)]
pub(super) struct Scanner {
    pub(super) line: Line,
    /// In bytes.
    offset: usize,
}

impl Scanner {
    pub(super) fn new(line: Line) -> Self {
        Self { line, offset: 0 }
    }

    /// What is left of the line, from its next visible character.
    pub(super) fn rest(&mut self) -> &str {
        self.offset = self.line.text.len() - self.visible().len();
        &self.line.text[self.offset..]
    }

    fn visible(&self) -> &str {
        self.line.text[self.offset..].trim_start_matches(is_blank)
    }

    pub(super) fn peek(&mut self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn is_at_start(&self) -> bool {
        self.line.text[..self.offset].chars().all(is_blank)
    }

    /// Moves past `length` bytes of [`Self::rest`].
    pub(super) fn skip(&mut self, length: usize) {
        self.offset += length;
    }

    /// Moves past `text` if that comes next, and says whether it did.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.skip(text.len());
        }
        is_next
    }

    /// As [`Self::eat`], for a label such as `k =`, whatever its spacing.
    pub(super) fn eat_label(&mut self, label: &str) -> bool {
        let start = self.offset;
        let name = label.trim_end_matches(['=', ' ']);
        let is_next = self.eat(name) && (self.eat("=") || self.eat(":"));
        if !is_next {
            self.offset = start;
        }
        is_next
    }

    /// Moves past a bracket, brace or parenthesis if one opens next, and returns what closes it.
    pub(super) fn eat_opening(&mut self) -> Option<&'static str> {
        let pairs = [("[", "]"), ("{", "}"), ("(", ")")];
        pairs.into_iter().find(|(open, _)| self.eat(open)).map(|(_, close)| close)
    }

    /// A whole number. One with too many digits becomes the largest, for a limit to refuse.
    pub(super) fn number(&mut self) -> Option<i64> {
        let rest = self.rest();
        let sign = usize::from(rest.starts_with(['+', '-']));
        let digits = rest[sign..].bytes().take_while(u8::is_ascii_digit).count();
        let text = &rest[..sign + digits];
        let number = text.parse().ok().or((sign == 0 && digits > 0).then_some(i64::MAX))?;
        self.skip(sign + digits);
        Some(number)
    }

    /// Whether the text goes on with no blank, so that what was just taken is only part of a word.
    pub(super) fn is_inside_word(&self) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '+' | '-' | '.');
        self.line.text[..self.offset].ends_with(char::is_alphanumeric)
            && self.line.text[self.offset..].starts_with(is_in_word)
    }

    /// The text up to the next blank, comma or closing bracket.
    pub(super) fn word(&mut self) -> &str {
        let ends = |c: char| is_blank(c) || matches!(c, ',' | ']' | '}' | ')');
        let rest = self.rest();
        let length = rest.find(ends).unwrap_or(rest.len());
        self.skip(length);
        &self.line.text[self.offset - length..self.offset]
    }

    /// A string in JSON's, Python's or a word processor's quotes, if one comes next.
    pub(super) fn quoted(&mut self) -> Result<Option<String>, Error> {
        let rest = self.rest();
        let until = |open: char, close: char| {
            let (inside, after) = rest[open.len_utf8()..].split_once(close)?;
            Some((inside.to_owned(), rest.len() - after.len()))
        };
        let string = match rest.chars().next() {
            Some('"') => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                strings.next().and_then(Result::ok).map(|text| (text, strings.byte_offset()))
            }
            Some('\'') => until('\'', '\''),
            Some('“') => until('“', '”'),
            Some('‘') => until('‘', '’'),
            _ => return Ok(None),
        };
        let (text, length) =
            string.ok_or_else(|| self.error("this string is malformed or never closed"))?;
        self.skip(length);
        Ok(Some(text))
    }

    /// The number of characters before the next visible one.
    pub(super) fn index(&self) -> usize {
        self.line.text[..self.line.text.len() - self.visible().len()].chars().count()
    }

    /// An error at the next visible character.
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.line.error_at(self.index(), message)
    }
}
