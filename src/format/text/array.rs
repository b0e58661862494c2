//! A grid written as an array, over one line or several.
//!
//! An array has brackets or braces. A row is a string or an array of cells, and a cell is bare or in
//! quotes. The layout says whether there is one more level, of floors, so nesting is never deeper
//! than three.

use super::lines::{LONGEST_ROW, Line};
use super::rows::Rows;
use super::scanner::Scanner;
use super::source::TextSource;
use crate::error::Error;
use crate::words::{counted, is_blank};

impl TextSource {
    /// How far into `text` an array opens, if nothing but a name such as `grid =` comes before it.
    pub(super) fn array_start(&self, text: &str) -> Option<usize> {
        let takes_braces = self.alphabet.tile('{').is_none();
        let start = text.find(|c| c == '[' || (c == '{' && takes_braces))?;
        let before = text[..start].trim_matches(is_blank);
        let inside = text[start + 1..].trim_start_matches(is_blank);
        let is_array = (before.is_empty() || before.ends_with(['=', ':']))
            && !inside.starts_with(char::is_alphabetic);
        is_array.then_some(start)
    }

    /// Reads the array that opens at `scanner`, calling `item` at each member. Returns their number.
    pub(super) fn read_array(
        &mut self,
        scanner: &mut Scanner,
        what: &str,
        mut item: impl FnMut(&mut Self, &mut Scanner) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let close = if scanner.eat("[") {
            "]"
        } else if scanner.eat("{") {
            "}"
        } else {
            return Err(scanner.error(format!("expected {what} in brackets")));
        };
        let awaited = || format!("the `{close}` that closes {what}");
        let mut count = 0;
        let mut has_comma = true;
        loop {
            self.go_on(scanner, awaited)?;
            if scanner.eat(close) {
                return Ok(count);
            }
            if !has_comma {
                return Err(scanner.error(format!("expected `,` or `{close}`")));
            }
            item(self, scanner)?;
            count += 1;
            self.go_on(scanner, awaited)?;
            has_comma = scanner.eat(",");
        }
    }

    /// Moves `scanner` to the next line if nothing is left of its own.
    pub(super) fn go_on(
        &mut self,
        scanner: &mut Scanner,
        awaited: impl Fn() -> String,
    ) -> Result<(), Error> {
        while scanner.is_at_end() {
            *scanner = Scanner::new(self.expect_line(LONGEST_ROW, &awaited)?);
        }
        Ok(())
    }

    pub(super) fn read_grid_array(
        &mut self,
        scanner: &mut Scanner,
        rows: &mut Rows,
    ) -> Result<(), Error> {
        if !self.rules.layout().has_floors() {
            return self.read_floor_array(scanner, rows, "the grid");
        }
        let start = scanner.clone();
        let floors = self.read_array(scanner, "the grid", |source, scanner| {
            source.read_floor_array(scanner, rows, "a floor")
        })?;
        match rows.floors_due {
            _ if floors == 0 => Err(start.error("the grid has no floors")),
            Some(due) if due != floors => Err(start.error(format!(
                "the grid has {}, but there should be {due}",
                counted(floors, "floor")
            ))),
            _ => Ok(()),
        }
    }

    fn read_floor_array(
        &mut self,
        scanner: &mut Scanner,
        rows: &mut Rows,
        what: &str,
    ) -> Result<(), Error> {
        let start = scanner.clone();
        let count = self.read_array(scanner, what, |source, scanner| {
            source.read_array_row(scanner, rows)?;
            source.check_size(rows.count, rows.width.unwrap_or(0))
        })?;
        if count == 0 {
            return Err(start.error(format!("{what} has no rows")));
        }
        rows.end_floor(count).map_err(|cause| start.error(cause))
    }

    fn read_array_row(&mut self, scanner: &mut Scanner, rows: &mut Rows) -> Result<(), Error> {
        let start = scanner.clone();
        if let Some(text) = scanner.quoted()? {
            let row = Line { text: text.into(), number: start.line.number, follows_gap: false };
            return self.push_row(&row, rows).map_err(|error| {
                // The row's own columns start after its opening quote.
                let column = start.index() + 1 + error.column().unwrap_or(1);
                error.at_line(start.line.number, column, &start.line.text)
            });
        }
        if !matches!(scanner.peek(), Some('[' | '{')) {
            return Err(scanner.error("expected a row in quotes or in brackets"));
        }
        let found = match self.take_clean_row(scanner, rows) {
            Some(found) => found,
            None => self.read_array(scanner, "a row", |source, scanner| {
                source.read_array_cell(scanner, rows)?;
                source.check_size(1, rows.cells.len())
            })?,
        };
        if found == 0 {
            return Err(start.error("this row has no cells"));
        }
        if found != *rows.width.get_or_insert(found) {
            return Err(start.error(rows.wrong_width(found)));
        }
        rows.add(1, start.line.number);
        Ok(())
    }

    /// Takes a row that is written exactly as `[1,0,1]` is, and returns the number of its cells.
    fn take_clean_row(&self, scanner: &mut Scanner, rows: &mut Rows) -> Option<usize> {
        let (inside, _) = scanner.rest().strip_prefix('[')?.split_once(']')?;
        let length = inside.len() + "[]".len();
        let found = self.alphabet.push_separated(inside, b',', rows)?;
        scanner.skip(length);
        Some(found)
    }

    fn read_array_cell(&self, scanner: &mut Scanner, rows: &mut Rows) -> Result<(), Error> {
        let start = scanner.clone();
        if matches!(scanner.peek(), Some('[' | '{')) {
            return Err(start.error("expected a cell, not a further array"));
        }
        let pushed = match scanner.quoted()? {
            Some(text) => self.alphabet.push_word(&text, rows),
            None => self.alphabet.push_word(scanner.word(), rows),
        };
        pushed
            .map_err(|error| error.at_line(start.line.number, start.index() + 1, &start.line.text))
    }
}
