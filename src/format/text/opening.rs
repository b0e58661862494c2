//! What stands above the first case: titles, comments, and perhaps the count of cases.

use super::lines::Line;
use super::rows::LONGEST_BARE_ROW;
use super::{Due, TextReader, json};
use crate::error::{Error, Setting};
use crate::ruleset::{Cases, GridStyle, Line as Slot};

const MAX_TITLE_LINES: usize = 199;

impl TextReader {
    /// Reads up to the first case, and says how many are due.
    pub(super) fn open(&mut self) -> Result<Due, Error> {
        let layout = self.rules.layout();
        self.open_as(layout.lines[0] == Slot::Grid && layout.style != GridStyle::Json)
    }

    /// With `is_bare`, a case starts with a plain row.
    fn open_as(&mut self, is_bare: bool) -> Result<Due, Error> {
        let rules = self.rules.clone();
        let layout = rules.layout();
        let uncounted = match layout.cases {
            Cases::Single | Cases::Counted => Due::One,
            Cases::ZeroTerminated | Cases::UntilEnd => Due::Any,
        };
        let mut titles: Vec<Line> = Vec::new();
        while titles.len() <= MAX_TITLE_LINES {
            let longest =
                if layout.lines[0] == Slot::Grid { LONGEST_BARE_ROW } else { Self::LONGEST_LINE };
            let Some(line) = self.lines.next_filled(longest)? else { break };
            let numbers = line.words().all(|word| {
                word.parse::<i64>().is_ok() || word.bytes().all(|byte| byte.is_ascii_digit())
            });
            if layout.cases == Cases::Counted && numbers && line.words().count() == 1 {
                return line
                    .trimmed()
                    .parse()
                    .map(Due::Counted)
                    .map_err(|_| line.error("this cannot be the number of cases"));
            }
            let starts_case = match &layout.lines[0] {
                Slot::Numbers(_) => {
                    numbers
                        && (line.words().count() > 1
                            || !self.alphabet.is_all_glyphs(&line)
                            || self.is_header(&line))
                }
                Slot::Keys => self.held_keys(&line).is_ok(),
                Slot::Grid if is_bare => self.is_first_row(&line)?,
                Slot::Grid => json::opens_array(&line),
            };
            if starts_case {
                self.titles = titles;
                self.lines.hand_back(line);
                return Ok(uncounted);
            }
            titles.push(line);
        }
        // Plain rows stand in for an array only once there is none, or a title could be taken for a row.
        if !is_bare && layout.lines == [Slot::Grid] {
            titles.into_iter().rev().for_each(|line| self.lines.hand_back(line));
            return self.open_as(true);
        }
        Err(self.no_case(&titles))
    }

    fn is_header(&self, line: &Line) -> bool {
        matches!(&self.rules.layout().lines[0], Slot::Numbers(fields) if fields.len() == line.words().count())
    }

    /// Judges a line above a bare grid by the width of the line below it.
    fn is_first_row(&mut self, line: &Line) -> Result<bool, Error> {
        let below = self.lines.next_filled(LONGEST_BARE_ROW)?;
        let width = self.alphabet.cells_of(below.as_ref().unwrap_or(line)).count();
        let is_row_below =
            below.as_ref().is_none_or(|below| self.alphabet.could_be_row(below, None));
        below.into_iter().for_each(|below| self.lines.hand_back(below));
        Ok(self.alphabet.could_be_row(line, is_row_below.then_some(width)))
    }

    /// Refuses titles that look like the rows of a case that lost its header.
    pub(super) fn check_titles(&mut self, width: Option<usize>) -> Result<(), Error> {
        let titles = std::mem::take(&mut self.titles);
        let is_row = |line: &&Line| {
            self.alphabet.is_all_glyphs(line) && self.alphabet.could_be_row(line, width)
        };
        let is_word = |line: &Line| {
            line.trimmed().chars().all(char::is_alphabetic)
                && Some(self.alphabet.cells_of(line).count()) != width
        };
        match titles.iter().filter(is_row).find(|line| !is_word(line)) {
            Some(line) if self.rules.layout().lines[0] != Slot::Grid => Err(line.error(format!(
                "this could be a row of a grid, but {} should come first",
                self.first_line()
            ))),
            _ => Ok(()),
        }
    }

    fn no_case(&self, titles: &[Line]) -> Error {
        let Some(first) = titles.first() else {
            return Error::new("the input is empty")
                .with_help(format!("expected {}", self.first_line()));
        };
        let is_garbled = |line: &&Line| {
            line.text.contains(|c: char| {
                c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t')
            })
        };
        if let Some(line) = titles.iter().find(is_garbled) {
            return line.error("this is binary data, not text");
        }
        let suspect =
            titles.iter().find(|line| line.trimmed().starts_with(|c: char| c.is_ascii_digit()));
        let suspect = suspect
            .or(titles.iter().find(|line| self.alphabet.could_be_row(line, None)))
            .unwrap_or(first);
        let mut cause = format!("expected {}", self.first_line());
        if titles.len() > MAX_TITLE_LINES {
            cause += &format!(" within the limit of {MAX_TITLE_LINES} title lines");
        }
        let error = suspect.error(cause);
        error.mended_by(
            Setting::Rules,
            format!(
                "the input is read under the rule set `{}`; it may need another",
                self.rules.name()
            ),
        )
    }

    fn first_line(&self) -> String {
        let layout = self.rules.layout();
        let first = layout.in_words(&layout.lines[0]);
        if layout.cases == Cases::Counted {
            format!("the number of cases or {first}")
        } else {
            first
        }
    }
}
