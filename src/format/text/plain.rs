//! A grid written as plain rows, one floor after the other.

use super::lines::{LONGEST_LINE, LONGEST_ROW, Line};
use super::prose::is_comment;
use super::rows::Rows;
use super::source::TextSource;
use crate::error::Error;
use crate::model::{Cells, Tile};
use crate::ruleset::Cases;
use crate::simd::Vectors;
use crate::words::counted;

/// What ends the rows of a floor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FloorEnd {
    /// The grid has so many rows in all.
    Count(usize),
    /// A blank line, or the end of the input.
    Gap,
    EndOfInput,
}

impl TextSource {
    /// Reads every floor. If no header gives the height, the last `spared` lines of the case are left
    /// for the rest of the layout.
    pub(super) fn read_rows(&mut self, rows: &mut Rows, spared: usize) -> Result<(), Error> {
        let layout = self.rules.layout();
        let space_is_glyph = layout.space_is_glyph;
        let open_end = match layout.cases == Cases::Single && !layout.has_floors() {
            true => FloorEnd::EndOfInput,
            false => FloorEnd::Gap,
        };
        if rows.height.is_none() && spared > 0 && !layout.has_floors() {
            let (lines, _) = self.measure_ahead(open_end)?;
            rows.height = Some(lines.saturating_sub(spared).max(1));
        }
        if space_is_glyph && rows.width.is_none() {
            let end = match (rows.height, rows.floors_due) {
                (Some(height), Some(floors)) => FloorEnd::Count(height * floors),
                _ if self.rules.layout().cases == Cases::Single => FloorEnd::EndOfInput,
                _ => FloorEnd::Gap,
            };
            let (_, widest) = self.measure_ahead(end)?;
            rows.width = (widest > 0).then_some(widest);
        }
        let given_height = rows.height;
        loop {
            let first_row = rows.count;
            let end = given_height.map_or(open_end, |height| FloorEnd::Count(first_row + height));
            self.read_floor(rows, end)?;
            rows.end_floor(rows.count - first_row).map_err(|cause| {
                Error::new(cause).at_line(rows.line_numbers.of_row(first_row).unwrap_or(1), 1, "")
            })?;
            let is_last = match rows.floors_due {
                Some(due) => rows.floors == due,
                None => self.is_at_end()?,
            };
            if is_last {
                return Ok(());
            }
        }
    }

    fn is_at_end(&mut self) -> Result<bool, Error> {
        let Some(line) = self.lines.next_filled(LONGEST_ROW)? else { return Ok(true) };
        self.lines.hand_back(line);
        Ok(false)
    }

    fn read_floor(&mut self, rows: &mut Rows, end: FloorEnd) -> Result<(), Error> {
        let first_row = rows.count;
        loop {
            self.take_clean_rows(rows, end);
            self.check_size(rows.count, rows.width.unwrap_or(0))?;
            self.check_gaps(rows)?;
            if end == FloorEnd::Count(rows.count) {
                return Ok(());
            }
            let has_rows = rows.count > first_row;
            let longest = match rows.width {
                Some(width) if self.alphabet.number.is_none() => {
                    width.saturating_mul(8).saturating_add(LONGEST_LINE)
                }
                _ => LONGEST_ROW,
            };
            let Some(line) = self.lines.next_filled(longest)? else {
                return match end {
                    FloorEnd::Gap | FloorEnd::EndOfInput if has_rows => Ok(()),
                    _ => Err(self.ended_before(&self.row_in_words(rows, first_row))),
                };
            };
            if line.follows_gap && has_rows {
                if end == FloorEnd::Gap {
                    self.lines.hand_back(line);
                    return Ok(());
                }
                rows.inner_gaps += 1;
                rows.first_inner_gap.get_or_insert_with(|| line.clone());
            }
            if !self.is_comment_among_rows(&line, rows.width) {
                self.push_row(&line, rows)?;
            }
        }
    }

    fn is_comment_among_rows(&self, line: &Line, width: Option<usize>) -> bool {
        is_comment(line) && !self.alphabet.could_be_row(line, width)
    }

    /// "row 3 of 5", for the row that is due on the floor that starts with `first_row`.
    fn row_in_words(&self, rows: &Rows, first_row: usize) -> String {
        let mut words = format!("row {}", rows.count - first_row + 1);
        if let Some(height) = rows.height {
            words += &format!(" of {height}");
        }
        if self.rules.layout().has_floors() {
            words += &format!(" on floor {}", rows.floors + 1);
        }
        words
    }

    /// A blank line within a floor shows that the floors are not of the height that the header says,
    /// unless there is one between every two rows.
    fn check_gaps(&self, rows: &Rows) -> Result<(), Error> {
        let (Some(line), Some(height)) = (&rows.first_inner_gap, rows.height) else {
            return Ok(());
        };
        let inner_rows = rows.count - rows.count.div_ceil(height);
        if !self.rules.layout().has_floors() || rows.inner_gaps >= inner_rows {
            return Ok(());
        }
        let height = counted(height, "row");
        Err(line
            .error("a blank line cuts a floor short above this row")
            .with_help(format!("every floor must have {height}")))
    }

    /// The fast path. Copies rows that are exactly their glyphs and a line end, then checks them all
    /// in one pass. It stops before the first row that is anything else.
    fn take_clean_rows(&mut self, rows: &mut Rows, end: FloorEnd) {
        let (Some(width), Cells::Narrow(tiles), None) =
            (rows.width, &mut rows.cells, self.alphabet.number)
        else {
            return;
        };
        let ready = self.lines.ready();
        let ending: &[u8] = if ready.get(width) == Some(&b'\r') { b"\r\n" } else { b"\n" };
        let due = if let FloorEnd::Count(total) = end { total - rows.count } else { usize::MAX };
        let before = tiles.len();
        for line in ready.chunks_exact(width + ending.len()).take(due) {
            if line[width] != ending[0] || line[line.len() - 1] != b'\n' {
                break;
            }
            tiles.extend_from_slice(&line[..width]);
        }
        let copied = &tiles[before..];
        let first_unknown = self.alphabet.ascii.first_non_member(copied, Vectors::chosen());
        let clean = first_unknown.unwrap_or(copied.len()) / width;
        tiles.truncate(before + clean * width);
        if clean > 0 {
            rows.add(clean, self.lines.count + 1);
            self.lines.consume(clean, clean * (width + ending.len()));
        }
    }

    pub(super) fn push_row(&self, line: &Line, rows: &mut Rows) -> Result<(), Error> {
        let pushed = self.alphabet.push_row(line, rows);
        let found = pushed.map_err(|error| self.missing_rows(line, rows).unwrap_or(error))?;
        let width = *rows.width.get_or_insert(found);
        let is_ragged = self.rules.layout().space_is_glyph
            && self.alphabet.cells_of(line).skip(width).all(|(_, glyph)| glyph == ' ');
        if width > 0 && is_ragged {
            // Editors strip and add spaces at the ends of lines as they please.
            rows.cells.resize((rows.count + 1) * width, Tile(b' '.into()));
        } else if found != width || width == 0 {
            let error = self.missing_rows(line, rows);
            return Err(error.unwrap_or_else(|| self.uneven_row(line, found, rows)));
        }
        rows.add(1, line.number);
        Ok(())
    }

    /// Points at the first cell too many, or just past the last of too few.
    fn uneven_row(&self, line: &Line, found: usize, rows: &Rows) -> Error {
        let width = rows.width.unwrap_or(0);
        let extra = match self.alphabet.number {
            Some(_) => line.words().nth(width).map(|word| line.index_of(word)),
            None => self.alphabet.cells_of(line).nth(width).map(|(index, _)| index),
        };
        let past_last = self.alphabet.cells_of(line).last().map_or(0, |(index, _)| index + 1);
        let error = line.error_at(extra.unwrap_or(past_last), rows.wrong_width(found));
        match rows.line_numbers.of_row(0) {
            Some(first) if !self.rules.layout().knows_height() => {
                error.with_help(format!("the first row, on line {first}, sets the width"))
            }
            _ => error,
        }
    }

    /// The likelier cause of a faulty row that looks like what should follow the grid.
    fn missing_rows(&self, line: &Line, rows: &Rows) -> Option<Error> {
        let height = rows.height.filter(|_| self.rules.layout().knows_height())?;
        let is_header =
            line.words().count() <= 3 && line.words().all(|word| word.parse::<u32>().is_ok());
        let (cells, unknown) = self.alphabet.count_cells(line);
        if !is_header || unknown == 0 || Some(cells) == rows.width {
            return None;
        }
        let found = counted(rows.count - rows.floors * height, "row");
        let what = match self.rules.layout().has_floors() {
            true => format!("floor {}", rows.floors + 1),
            false => "the grid".into(),
        };
        Some(line.error(format!("{what} ends after {found}, but its header says {height}")))
    }

    /// Looks at the rows up to `end` without using them. Returns their number, and the width of the
    /// longest without its trailing spaces.
    fn measure_ahead(&mut self, end: FloorEnd) -> Result<(usize, usize), Error> {
        let mut ahead = Vec::new();
        let mut count = 0;
        let mut widest = 0;
        while end != FloorEnd::Count(count) {
            let Some(line) = self.lines.next_filled(LONGEST_ROW)? else { break };
            if end == FloorEnd::Gap && line.follows_gap && count > 0 {
                ahead.push(line);
                break;
            }
            if !self.is_comment_among_rows(&line, None) {
                let cells = self.alphabet.cells_of(&line).zip(1..);
                let last = cells.filter(|&((_, glyph), _)| glyph != ' ').last();
                widest = widest.max(last.map_or(0, |(_, width)| width));
                count += 1;
            }
            // A line that is held takes memory of its own, however short it is.
            self.check_size(ahead.len() + 1, widest.max(size_of::<Line>()))?;
            ahead.push(line);
        }
        self.lines.hand_back_all(ahead);
        Ok((count, widest))
    }
}
