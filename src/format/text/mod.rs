//! Text in the layout that a rule file gives: read as tolerantly as is safe, and written exactly.
//!
//! This file goes from case to case. `opening` skips what stands above one, and `read` reads it, with
//! `plain` or `array` for its grid and `record` for its numbers.

mod alphabet;
mod array;
mod lines;
mod opening;
mod plain;
mod prose;
mod read;
mod record;
mod rows;
mod scanner;
mod sketch;
mod source;
mod write;

pub(crate) use alphabet::as_ranges;
use lines::{LONGEST_ROW, Line, longest_line};
use opening::{INPUT_HEADING, MAX_TITLE_LINES};
use read::{CaseDraft, ReadCase};
pub use sketch::Sketch;
use source::TextSource;
pub(crate) use write::write_input;

use crate::error::Error;
use crate::input::Input;
use crate::model::{Grid, Position};
use crate::ruleset::{AssembleError, Case, Cases, GridStyle, Level, RuleSet};
use crate::words::counted;

/// How many cases an input holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Unopened,
    One,
    Counted(u64),
    Any,
    Finished,
}

pub(super) struct TextReader {
    rules: RuleSet,
    source: TextSource,
    due: Due,
    /// The cases begun so far.
    cases: usize,
}

/// The first case of `text`, if it can be read.
pub(crate) fn read_case(rules: &RuleSet, text: String) -> Option<Case> {
    let read = TextReader::new(rules.clone(), Input::text(text)).next_case();
    Some(read.ok()??.case)
}

impl TextReader {
    pub(super) fn new(rules: RuleSet, input: Input) -> Self {
        Self { source: TextSource::new(rules.clone(), input), rules, due: Due::Unopened, cases: 0 }
    }

    pub(super) fn is_starved(&self) -> bool {
        self.due != Due::Finished && self.source.lines.is_starved()
    }

    pub(super) fn next_level(&mut self) -> Result<Option<Level>, Error> {
        let level = self.next_case().and_then(|read| read.map(|read| self.level(read)).transpose());
        if !matches!(level, Ok(Some(_))) {
            self.due = Due::Finished;
        }
        level.map_err(|error| error.in_file(self.source.lines.input.name()))
    }

    fn next_case(&mut self) -> Result<Option<ReadCase>, Error> {
        let layout = self.rules.layout();
        match self.due {
            Due::Finished => return Ok(None),
            Due::Unopened => {
                self.due = match (self.source.open()?, layout.cases) {
                    (Some(count), _) => Due::Counted(count),
                    (None, Cases::Single | Cases::Counted) => Due::One,
                    (None, Cases::ZeroTerminated | Cases::UntilEnd) => Due::Any,
                }
            }
            _ => {}
        }
        let number = self.cases + 1;
        if !self.has_case().map_err(|error| error.in_case(number))? {
            return Ok(None);
        }
        self.cases = number;
        let read = CaseDraft::read(&mut self.source, self.rules.layout(), number > 1);
        read.map(Some).map_err(|error| error.in_case(number))
    }

    fn level(&self, read: ReadCase) -> Result<Level, Error> {
        let ReadCase { mut case, line_numbers, warnings } = read;
        let has_own_ends = case.ends != [None; 2];
        // The text need not mark a start if one is given beside it, which is put in its place later.
        let is_start_given = self.source.lines.input.start.is_some();
        if is_start_given {
            case.ends[0] = Some(Position::default());
        }
        let row_of_spaces = self.row_of_spaces(&case.grid).and_then(|row| line_numbers.of_row(row));
        let mut level = case.into_level(&self.rules).map_err(|mut fault| {
            if let Some(line) = row_of_spaces {
                fault.error = fault.error.with_help(format!(
                    "line {line} is not empty but holds spaces, so it was read as a row of the map"
                ));
            }
            let line = line_numbers.of_row(fault.cell.row as usize);
            self.point_at(fault, line.unwrap_or(self.source.lines.count)).in_case(self.cases)
        })?;
        if has_own_ends && !is_start_given && self.source.lines.input.goal.is_none() {
            level.warn_of_walled_ends();
        }
        for warning in warnings {
            level.warn(warning);
        }
        Ok(level)
    }

    /// The first row that is all spaces, which looks like the blank line between two cases.
    fn row_of_spaces(&self, grid: &Grid) -> Option<usize> {
        let may_part_cases = self.source.is_bare() && self.rules.layout().cases != Cases::Single;
        let space = self.source.alphabet.tile(' ').filter(|_| may_part_cases)?;
        let width = grid.width() as usize;
        (0..grid.height() as usize)
            .find(|row| (row * width..(row + 1) * width).all(|index| grid.tile(index) == space))
    }

    /// Points at the cell at fault. Its line is gone, so a plain row is written anew, unless it may
    /// have been rewritten or have lost things that move by themselves.
    fn point_at(&self, fault: AssembleError, line: usize) -> Error {
        let tiles = &self.rules.legend().tiles;
        let glyphs = fault.row.iter().map(|tile| tiles.get(tile.index())?.as_ref()?.glyph());
        match glyphs.collect::<Option<String>>() {
            Some(row) if self.rules.layout().style == GridStyle::Plain => {
                let is_as_read =
                    !self.rules.legend().has_things && self.rules.layout().rewrites.is_empty();
                let text = if is_as_read { &row } else { "" };
                fault.error.at_line(line, fault.cell.column as usize + 1, text)
            }
            _ => fault.error.at_line(line, 1, ""),
        }
    }

    /// Whether a case comes next. If not, nothing else may.
    fn has_case(&mut self) -> Result<bool, Error> {
        let cases = self.rules.layout().cases;
        let read = self.cases as u64;
        if read > 0 && self.rules.layout().style.is_array() {
            self.skip_shown_output()?;
        }
        let Some(line) = self.next_uncommented()? else {
            return match self.due {
                Due::Counted(count) if read < count => {
                    let awaited = format!("case {} of the {count} that were counted", read + 1);
                    Err(self.source.ended_before(&awaited))
                }
                _ => Ok(false),
            };
        };
        if cases == Cases::ZeroTerminated && line.words().all(|word| word == "0") {
            return match self.next_uncommented()? {
                Some(line) => {
                    Err(line.error("more input after the line of zeros that ends the cases"))
                }
                None => Ok(false),
            };
        }
        match self.due {
            Due::Counted(count) if read == count => {
                Err(line.error(format!("more input after the {} counted", counted(count, "case"))))
            }
            Due::One if read == 1 && cases == Cases::Counted => Err(line
                .error("more input after the first case")
                .with_help("several cases need their count above them")),
            Due::One if read == 1 => Err(line
                .error("more input after the case")
                .with_help("this rule set reads one case from each input")),
            _ => {
                self.source.lines.hand_back(line);
                if read > 0 && self.source.is_bare() {
                    self.source.skip_titles(true, false)?;
                }
                Ok(true)
            }
        }
    }

    fn next_uncommented(&mut self) -> Result<Option<Line>, Error> {
        let layout = self.rules.layout();
        // Above a grid, what looks like a comment may be its first row.
        let may_be_row = layout.starts_with_grid();
        let longest = longest_line(&layout.lines[0]);
        self.source.lines.next_that(longest, |line| may_be_row || !prose::is_comment(line))
    }

    /// LeetCode shows an example's output and explanation in one block with its input, so they are
    /// copied with it. They are skipped up to the next input.
    fn skip_shown_output(&mut self) -> Result<(), Error> {
        for skipped in 0..MAX_TITLE_LINES {
            let Some(line) = self.source.lines.next_filled(LONGEST_ROW)? else { break };
            let text = line.trimmed();
            let is_shown = match skipped {
                0 => text.starts_with("Output:"),
                _ => {
                    !text.starts_with(INPUT_HEADING)
                        && !text.starts_with(['[', '{'])
                        && !is_assignment(text)
                }
            };
            if !is_shown {
                self.source.lines.hand_back(line);
                break;
            }
        }
        Ok(())
    }
}

/// Whether `text` starts as `grid = ...` does.
fn is_assignment(text: &str) -> bool {
    text.trim_start_matches(char::is_alphanumeric).trim_start().starts_with('=')
}
