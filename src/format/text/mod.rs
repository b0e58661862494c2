//! Levels from text, in the layout that a rule file gives, as tolerantly as is safe.

mod alphabet;
mod json;
mod lines;
mod opening;
mod prose;
mod rows;

use alphabet::Alphabet;
pub(crate) use alphabet::as_ranges;
use lines::{Line, Lines, is_blank};
use rows::{LONGEST_BARE_ROW, Rows};

use crate::error::Error;
use crate::input::Input;
use crate::model::{Item, Position};
use crate::ruleset::{AssembleError, Cases, Field, GridStyle, Level, Line as Slot, Parts, RuleSet};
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
    lines: Lines,
    alphabet: Alphabet,
    due: Due,
    /// The cases read so far.
    cases: usize,
    /// What was skipped above the first case, until its width shows whether that was right.
    titles: Vec<Line>,
}

impl TextReader {
    /// The longest line that is not a row.
    const LONGEST_LINE: usize = 1 << 20;

    pub(super) fn new(rules: RuleSet, input: Input) -> Self {
        let alphabet = Alphabet::new(rules.legend());
        let mut lines = Lines::new(input, |glyph| alphabet.tile(glyph).is_some());
        lines.spaces_are_rows =
            rules.layout().space_is_glyph && rules.layout().lines[0] == Slot::Grid;
        Self { rules, lines, alphabet, due: Due::Unopened, cases: 0, titles: Vec::new() }
    }

    pub(super) fn is_starved(&self) -> bool {
        self.due != Due::Finished && self.lines.is_starved()
    }

    pub(super) fn next_level(&mut self) -> Result<Option<Level>, Error> {
        let level = self.read_level().map_err(|error| error.in_file(self.lines.input.name()));
        if !matches!(level, Ok(Some(_))) {
            self.due = Due::Finished;
        }
        level
    }

    fn read_level(&mut self) -> Result<Option<Level>, Error> {
        match self.due {
            Due::Finished => return Ok(None),
            Due::Unopened => self.due = self.open()?,
            _ => {}
        }
        let case = self.cases + 1;
        let has_case = self.has_case().map_err(|error| error.in_case(case))?;
        self.cases += usize::from(has_case);
        has_case.then(|| self.read_case().map_err(|error| error.in_case(case))).transpose()
    }

    /// Whether a case comes next. If not, nothing else may.
    fn has_case(&mut self) -> Result<bool, Error> {
        let line = self.next_uncommented()?;
        let is_terminator = |line: &Line| {
            self.rules.layout().cases == Cases::ZeroTerminated
                && line.words().all(|word| word == "0")
        };
        let (read, ends) = (self.cases as u64, line.as_ref().is_some_and(is_terminator));
        match (self.due, line) {
            (_, Some(_)) if ends => match self.next_uncommented()? {
                Some(line) => {
                    Err(line.error("more input after the line of zeros that ends the cases"))
                }
                None => Ok(false),
            },
            (Due::Counted(count), None) if read < count => {
                Err(self
                    .ended_before(&format!("case {} of the {count} that were counted", read + 1)))
            }
            (Due::Counted(count), Some(line)) if read == count => {
                Err(line.error(format!("more input after the {} counted", counted(count, "case"))))
            }
            (Due::One, Some(line)) if read == 1 => Err(match self.rules.layout().cases {
                Cases::Counted => line
                    .error("more input after the first case")
                    .with_help("several cases need their count above them"),
                _ => line
                    .error("more input after the case")
                    .with_help("this rule set reads one case from each input"),
            }),
            (_, line) => Ok(line.map(|line| self.lines.hand_back(line)).is_some()),
        }
    }

    fn next_uncommented(&mut self) -> Result<Option<Line>, Error> {
        let is_bare = self.rules.layout().lines[0] == Slot::Grid;
        let longest = if is_bare { LONGEST_BARE_ROW } else { Self::LONGEST_LINE };
        self.lines.next_that(longest, |line| is_bare || !prose::is_comment(line))
    }

    fn read_case(&mut self) -> Result<Level, Error> {
        let rules = self.rules.clone();
        let layout = rules.layout();
        let mut parts = Parts {
            numbers: smallvec::smallvec![0; layout.numbers.len()],
            starts: self.lines.input.start.iter().map(|_| Position::default()).collect(),
            ..Parts::default()
        };
        let (mut size, mut rows) = ((None, None), Rows::new(None, None)?);
        for slot in &layout.lines {
            let mut next_line = || {
                self.lines
                    .next_filled(Self::LONGEST_LINE)?
                    .ok_or_else(|| self.ended_before(&layout.in_words(slot)))
            };
            match slot {
                Slot::Numbers(fields) => {
                    let line = next_line()?;
                    self.read_numbers(&line, fields, &mut size, &mut parts)?;
                }
                Slot::Keys => {
                    let line = next_line()?;
                    parts.held = self.held_keys(&line)?;
                }
                Slot::Grid => {
                    self.check_titles(size.1)?;
                    rows = Rows::new(size.0, size.1)?;
                    let elsewhere =
                        std::mem::replace(&mut self.lines.spaces_are_rows, layout.space_is_glyph);
                    if layout.style == GridStyle::Json {
                        self.read_json_rows(&mut rows)?
                    } else {
                        self.read_rows(&mut rows)?
                    }
                    self.lines.spaces_are_rows = elsewhere;
                }
            }
        }
        let (grid, line_of) = rows.finish();
        Level::assemble(&rules, grid, parts).map_err(|fault| point_at(&rules, fault, line_of))
    }

    fn read_numbers(
        &self,
        line: &Line,
        fields: &[Field],
        size: &mut (Option<usize>, Option<usize>),
        parts: &mut Parts,
    ) -> Result<(), Error> {
        let layout = self.rules.layout();
        let expected = || format!("expected {}", layout.in_words(&Slot::Numbers(fields.into())));
        if line.words().count() != fields.len() {
            let is_row =
                self.cases > 1 && self.alphabet.is_all_glyphs(line) && line.words().count() == 1;
            let error = line.error(expected());
            return Err(if is_row {
                error.with_help("does the case above have more rows than its header says?")
            } else {
                error
            });
        }
        for (word, &field) in line.words().zip(fields) {
            let fault = |message| {
                line.error_at(
                    line.text[..word.as_ptr().addr() - line.text.as_ptr().addr()].chars().count(),
                    message,
                )
            };
            let is_digits = word.bytes().all(|byte| byte.is_ascii_digit());
            let number = word
                .parse::<i64>()
                .ok()
                .or(is_digits.then_some(i64::MAX))
                .ok_or_else(|| fault(expected()))?;
            let least = i64::from(!matches!(field, Field::Named(_)));
            if number < least {
                return Err(fault(format!(
                    "`{}` cannot be less than {least}",
                    layout.name_of(field)
                )));
            }
            let length = Some(usize::try_from(number).unwrap_or(usize::MAX));
            match field {
                Field::Height => size.0 = length,
                Field::Width => size.1 = length,
                Field::Size => *size = (length, length),
                Field::Named(index) => parts.numbers[index] = number,
            }
        }
        self.check_size(size.0.unwrap_or(1), size.1.unwrap_or(1))
            .map_err(|error| error.at_line(line.number, 1, &line.text))
    }

    fn held_keys(&self, line: &Line) -> Result<Vec<(Item, u32)>, Error> {
        let (legend, no_keys) = (self.rules.legend(), &self.rules.layout().no_keys);
        if line.trimmed() == no_keys {
            return Ok(Vec::new());
        }
        let keys = legend.items().filter(|info| info.is_key);
        let key = |(index, letter): (usize, char)| {
            let found = keys.clone().find(|info| info.name.chars().eq([letter]));
            found.map(|info| (info.item, 1)).ok_or_else(|| {
                let letters = as_ranges(keys.clone().filter_map(|info| info.name.parse().ok()));
                let is_header = line.words().count() > 1 && line.words().all(|word| word.parse::<u32>().is_ok());
                let cause = if is_header {
                    "the key line is missing".into()
                } else {
                    format!("`{letter}` in the key line is no key")
                };
                line.error_at(index, cause).with_help(format!(
                    "after the grid comes a line of the keys held ({letters}), or `{no_keys}` for none"
                ))
            })
        };
        line.text.chars().enumerate().filter(|&(_, c)| !is_blank(c)).map(key).collect()
    }

    fn ended_before(&self, what: &str) -> Error {
        Error::new(format!("the input ends before {what}")).at_line(self.lines.count + 1, 1, "")
    }
}

/// Points at the cell at fault, or else at the grid's first. The row's line is gone, so it is written anew.
fn point_at(rules: &RuleSet, fault: AssembleError, line_of: impl Fn(Position) -> usize) -> Error {
    let text: String =
        fault.row.iter().map(|&tile| rules.legend().tile(tile).name.as_str()).collect();
    fault.error.at_line(line_of(fault.cell), fault.cell.column as usize + 1, &text)
}
