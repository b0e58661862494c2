//! A stream cut into lines, with bounded memory however long a line is.

use crate::error::Error;
use crate::input::Input;
use crate::words::fence_mark;
pub(super) use crate::words::is_blank;

/// Small enough to stay in cache between being read and being copied.
const CHUNK: usize = 64 << 10;
/// The first read is smaller, so that a small input touches few pages.
const FIRST_CHUNK: usize = 4 << 10;
const MAX_BLANK_LINES: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Counted from 1.
    pub(super) number: usize,
    pub(super) text: String,
    /// Whether a blank line or a fence came right before it.
    pub(super) follows_gap: bool,
}

impl Line {
    pub(super) fn trimmed(&self) -> &str {
        self.text.trim_matches(is_blank)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.split(is_blank).filter(|word| !word.is_empty())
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
    /// Whether a line of spaces is a row rather than a gap.
    pub(super) spaces_are_rows: bool,
}

impl Lines {
    pub(super) fn new(input: Input, is_glyph: impl Fn(char) -> bool) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_exhausted: false,
            after_return: false,
            count: 0,
            returned: Vec::new(),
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
            match self.next_raw(longest)? {
                Some(line)
                    if self.is_gap(&line) || !counts(&line) || self.is_fence(line.trimmed()) => {}
                line => return Ok(line.map(|line| Line { follows_gap: skipped > 0, ..line })),
            }
        }
        Err(Error::new(format!("more than {MAX_BLANK_LINES} blank lines in a row"))
            .at_line(self.count, 1, ""))
    }

    fn is_gap(&self, line: &Line) -> bool {
        if self.spaces_are_rows { line.text.is_empty() } else { line.trimmed().is_empty() }
    }

    fn is_fence(&self, text: &str) -> bool {
        fence_mark(text).is_some_and(|mark| !self.fence_glyphs.contains(&mark))
    }

    fn next_raw(&mut self, longest: usize) -> Result<Option<Line>, Error> {
        let mut searched = 0;
        let length = loop {
            self.skip_line_feed();
            let ready = &self.buffer[self.start..self.end];
            let found =
                memchr::memchr3(b'\n', b'\r', 0, &ready[searched..]).map(|place| searched + place);
            searched = found.unwrap_or(ready.len());
            let fault = |message: String| {
                let shown =
                    String::from_utf8_lossy(&ready[..ready.len().min(searched + 1).min(256)]);
                Err(Error::new(message).at_line(
                    self.count + 1,
                    if searched < 256 { shown.chars().count() } else { 1 },
                    &shown,
                ))
            };
            match found {
                Some(place) if ready[place] == 0 => {
                    return fault("this is binary data, not text".into());
                }
                _ if searched > longest => {
                    return fault(format!(
                        "this line is longer than the {longest} bytes that it can be"
                    ));
                }
                Some(place) => break place,
                None if !self.is_exhausted => self.refill()?,
                None if ready.is_empty() => return Ok(None),
                None => break searched,
            }
        };
        let text = String::from_utf8_lossy(&self.buffer[self.start..][..length]).into_owned();
        self.after_return =
            self.start + length < self.end && self.buffer[self.start + length] == b'\r';
        self.consume(1, (length + 1).min(self.end - self.start));
        Ok(Some(Line { number: self.count, text, follows_gap: false }))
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
            (self.start, self.end) = (0, self.end - self.start);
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
