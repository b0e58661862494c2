//! A stream cut into lines, with bounded memory however long a line is.

use std::sync::Arc;

use encoding_rs::UTF_8;

use crate::error::Error;
use crate::input::Input;
use crate::ruleset::{Element, Template};
use crate::words::{fence_mark, is_blank};

/// Small enough to stay in cache between being read and being copied.
const CHUNK: usize = 64 << 10;
/// The first read is smaller, so that a small input touches few pages.
const FIRST_CHUNK: usize = 4 << 10;
const MAX_BLANK_LINES: usize = 1_000_000;

/// The bytes of the longest line that holds no cells.
pub(super) const LONGEST_LINE: usize = 1 << 20;
/// The bytes of the longest line of an array, or of a row whose width no header gives.
pub(super) const LONGEST_ROW: usize = 16 << 20;

/// The bytes of the longest line that can fit `template`.
pub(super) fn longest_line(template: &Template) -> usize {
    if template.elements.iter().any(Element::is_repeated) { LONGEST_ROW } else { LONGEST_LINE }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Counted from 1.
    pub(super) number: usize,
    /// Bytes that were not UTF-8 have become U+FFFD.
    pub(super) text: Arc<str>,
    /// Whether a blank line, a fence or a comment of the layout came right before it.
    pub(super) follows_gap: bool,
}

impl Line {
    pub(super) fn trimmed(&self) -> &str {
        self.text.trim_matches(is_blank)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.split(is_blank).filter(|word| !word.is_empty())
    }

    /// Whether each word is a whole number, however long.
    pub(super) fn is_numbers(&self) -> bool {
        let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        self.words().all(|word| is_digits(word) || word.parse::<i64>().is_ok())
    }

    pub(super) fn is_garbled(&self) -> bool {
        self.text.contains(char::REPLACEMENT_CHARACTER)
    }

    /// The number of characters before `word`, which is one of its [`words`](Self::words).
    pub(super) fn index_of(&self, word: &str) -> usize {
        self.text[..word.as_ptr().addr() - self.text.as_ptr().addr()].chars().count()
    }

    /// An error at a character of this line, counted from 0.
    pub(super) fn error_at(&self, index: usize, message: impl Into<String>) -> Error {
        Error::new(message).at_line(self.number, index + 1, &self.text)
    }

    /// An error at the line's first visible character.
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.text.chars().take_while(|&c| is_blank(c)).count(), message)
    }
}

pub(super) struct Lines {
    pub(super) input: Input,
    buffer: Vec<u8>,
    /// The part of `buffer` that is read but not used yet.
    start: usize,
    end: usize,
    is_exhausted: bool,
    /// Whether the last line ended in a carriage return, to which a line feed still belongs.
    after_return: bool,
    /// How many lines have been used.
    pub(super) count: usize,
    /// Lines that were looked at and handed back, the next one last.
    returned: Vec<Line>,
    /// Which of the two characters that make Markdown fences are glyphs here.
    fence_glyphs: Vec<char>,
    /// What starts a line that counts as blank.
    comments: Vec<String>,
    /// Whether a line of spaces is a row rather than a gap.
    pub(super) spaces_are_rows: bool,
}

impl Lines {
    pub(super) fn new(
        input: Input,
        is_glyph: impl Fn(char) -> bool,
        comments: Vec<String>,
    ) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_exhausted: false,
            after_return: false,
            count: 0,
            returned: Vec::new(),
            comments,
            spaces_are_rows: false,
            fence_glyphs: ['`', '~'].into_iter().filter(|&mark| is_glyph(mark)).collect(),
        }
    }

    /// The bytes that are ready, from the start of a line. Empty while lines are handed back.
    pub(super) fn ready(&mut self) -> &[u8] {
        self.skip_line_feed();
        if self.returned.is_empty() { &self.buffer[self.start..self.end] } else { &[] }
    }

    /// Uses up `lines` whole lines of [`Self::ready`] that are `bytes` long together.
    pub(super) fn consume(&mut self, lines: usize, bytes: usize) {
        self.count += lines;
        self.start += bytes;
    }

    pub(super) fn is_starved(&self) -> bool {
        !self.is_exhausted
            && self.returned.is_empty()
            && self.buffer[self.start..self.end].iter().all(u8::is_ascii_whitespace)
    }

    pub(super) fn hand_back(&mut self, line: Line) {
        self.returned.push(line);
    }

    /// Hands back `lines`, so that they come again in the same order.
    pub(super) fn hand_back_all(&mut self, lines: Vec<Line>) {
        self.returned.extend(lines.into_iter().rev());
    }

    /// The next line that is neither blank nor a Markdown fence.
    pub(super) fn next_filled(&mut self, longest: usize) -> Result<Option<Line>, Error> {
        self.next_that(longest, |_| true)
    }

    /// As [`Self::next_filled`], passing over the lines that do not `count` too.
    pub(super) fn next_that(
        &mut self,
        longest: usize,
        counts: impl Fn(&Line) -> bool,
    ) -> Result<Option<Line>, Error> {
        if let Some(line) = self.returned.pop() {
            return Ok(Some(line));
        }
        for skipped in 0..MAX_BLANK_LINES {
            let Some(line) = self.next_raw(longest)? else { return Ok(None) };
            if !self.is_gap(&line) && counts(&line) {
                return Ok(Some(Line { follows_gap: skipped > 0, ..line }));
            }
        }
        Err(Error::new(format!("more than {MAX_BLANK_LINES} blank lines in a row"))
            .at_line(self.count, 1, ""))
    }

    fn is_gap(&self, line: &Line) -> bool {
        let text = line.trimmed();
        let is_blank = if self.spaces_are_rows { line.text.is_empty() } else { text.is_empty() };
        is_blank
            || fence_mark(text).is_some_and(|mark| !self.fence_glyphs.contains(&mark))
            || self.comments.iter().any(|start| text.starts_with(start))
    }

    fn next_raw(&mut self, longest: usize) -> Result<Option<Line>, Error> {
        let mut length = 0;
        let ending = loop {
            self.skip_line_feed();
            let unsearched = &self.buffer[self.start + length..self.end];
            let found = memchr::memchr3(b'\n', b'\r', 0, unsearched);
            length += found.unwrap_or(unsearched.len());
            let ending = found.map(|place| unsearched[place]);
            if ending == Some(0) {
                return Err(self.point_into_line(Error::binary_data(), length));
            }
            if length > longest {
                let cause = format!("this line is longer than the {longest} bytes that it can be");
                return Err(self.point_into_line(Error::new(cause), length));
            }
            if ending.is_some() || self.is_exhausted {
                break ending;
            }
            self.refill()?;
        };
        if ending.is_none() && length == 0 {
            return Ok(None);
        }
        let text =
            Arc::from(UTF_8.decode_without_bom_handling(&self.buffer[self.start..][..length]).0);
        self.after_return = ending == Some(b'\r');
        self.consume(1, length + usize::from(ending.is_some()));
        Ok(Some(Line { number: self.count, text, follows_gap: false }))
    }

    /// Points at byte `offset` of the line being cut, or at its start if that is too far in to quote.
    fn point_into_line(&self, error: Error, offset: usize) -> Error {
        const QUOTED: usize = 256;
        let ready = &self.buffer[self.start..self.end];
        let shown = String::from_utf8_lossy(&ready[..ready.len().min(offset + 1).min(QUOTED)]);
        let column = if offset < QUOTED { shown.chars().count() } else { 1 };
        error.at_line(self.count + 1, column, &shown)
    }

    fn skip_line_feed(&mut self) {
        if self.after_return && self.start < self.end {
            self.start += usize::from(self.buffer[self.start] == b'\n');
            self.after_return = false;
        }
    }

    fn refill(&mut self) -> Result<(), Error> {
        let was_full = self.end == self.buffer.len();
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        if was_full {
            let size = if self.buffer.is_empty() { FIRST_CHUNK } else { CHUNK.max(2 * self.end) };
            self.buffer.resize(size.max(self.buffer.len()), 0);
        }
        let count = self.input.fill(&mut self.buffer[self.end..])?;
        self.end += count;
        self.is_exhausted = count == 0;
        Ok(())
    }
}
