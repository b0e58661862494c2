//! The rows of one grid.

use super::TextReader;
use super::lines::Line;
use super::prose::is_comment;
use crate::error::{Error, Setting};
use crate::huge_pages::with_capacity;
use crate::model::{Cells, Grid, Position, Tile};
use crate::ruleset::Cases;
use crate::simd::Vectors;
use crate::words::counted;

/// The longest row whose width no header gives.
pub(super) const LONGEST_BARE_ROW: usize = 16 << 20;

/// A grid being read.
pub(super) struct Rows {
    pub(super) cells: Cells,
    pub(super) height: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) count: usize,
    /// The first row of each run of neighbouring lines, with its line number.
    runs: Vec<(usize, usize)>,
}

impl Rows {
    pub(super) fn new(height: Option<usize>, width: Option<usize>) -> Result<Self, Error> {
        let area = height.unwrap_or(0) * width.unwrap_or(0);
        let tiles = with_capacity(area);
        if tiles.capacity() < area {
            return Err(Grid::lack_of_memory(area));
        }
        Ok(Self { cells: Cells::Narrow(tiles), height, width, count: 0, runs: Vec::new() })
    }

    pub(super) fn add(&mut self, rows: usize, first_line: usize) {
        if self.runs.last().is_none_or(|&(row, line)| line + self.count != first_line + row) {
            self.runs.push((self.count, first_line));
        }
        self.count += rows;
    }

    /// The grid, and a way to find the line that a cell came from.
    pub(super) fn finish(self) -> (Grid, impl Fn(Position) -> usize) {
        let line_of = move |cell: Position| {
            let run = self.runs.iter().rfind(|&&(row, _)| row <= cell.row as usize);
            run.map_or(1, |&(row, line)| line + cell.row as usize - row)
        };
        (Grid::new(self.width.unwrap_or(1) as u32, self.cells), line_of)
    }
}

impl TextReader {
    pub(super) fn read_rows(&mut self, rows: &mut Rows) -> Result<(), Error> {
        let layout = self.rules.layout();
        let (space_is_glyph, gap_ends_case) =
            (layout.space_is_glyph, layout.cases != Cases::Single && rows.height.is_none());
        if space_is_glyph && rows.width.is_none() {
            rows.width = self.widest_ahead(rows.height, gap_ends_case)?;
        }
        loop {
            self.take_clean_rows(rows);
            self.check_size(rows.count, rows.width.unwrap_or(0))
                .map_err(|error| error.at_line(self.lines.count, 1, ""))?;
            if Some(rows.count) == rows.height {
                return Ok(());
            }
            let longest = rows.width.map_or(LONGEST_BARE_ROW, |width| {
                width.saturating_mul(8).saturating_add(Self::LONGEST_LINE)
            });
            let line = self.lines.next_filled(longest)?;
            match (line, rows.height) {
                (None, None) if rows.count > 0 => return Ok(()),
                (None, height) => {
                    return Err(self.ended_before(&format!(
                        "row {}{}",
                        rows.count + 1,
                        height.map_or(String::new(), |all| format!(" of {all}"))
                    )));
                }
                (Some(line), _) if line.follows_gap && gap_ends_case && rows.count > 0 => {
                    self.lines.hand_back(line);
                    return Ok(());
                }
                (Some(line), _)
                    if is_comment(&line) && !self.alphabet.could_be_row(&line, rows.width) => {}
                (Some(line), _) => self.push_row(&line, rows)?,
            }
        }
    }

    /// Copies rows that are exactly their glyphs and a line end, then checks them all in one pass.
    fn take_clean_rows(&mut self, rows: &mut Rows) {
        let (Some(width), Cells::Narrow(tiles)) = (rows.width, &mut rows.cells) else { return };
        let ready = self.lines.ready();
        let ending: &[u8] = if ready.get(width) == Some(&b'\r') { b"\r\n" } else { b"\n" };
        let (before, due) =
            (tiles.len(), rows.height.map_or(usize::MAX, |height| height - rows.count));
        for line in ready.chunks_exact(width + ending.len()).take(due) {
            if line[width] != ending[0] || line[line.len() - 1] != b'\n' {
                break;
            }
            tiles.extend_from_slice(&line[..width]);
        }
        let copied = &tiles[before..];
        let clean =
            self.alphabet.ascii.first_non_member(copied, Vectors::chosen()).unwrap_or(copied.len())
                / width;
        tiles.truncate(before + clean * width);
        if clean > 0 {
            rows.add(clean, self.lines.count + 1);
            self.lines.consume(clean, clean * (width + ending.len()));
        }
    }

    pub(super) fn push_row(&mut self, line: &Line, rows: &mut Rows) -> Result<(), Error> {
        let pushed = self.alphabet.push_row(line, &mut rows.cells);
        let found = pushed.map_err(|error| self.missing_rows(line, rows).unwrap_or(error))?;
        let width = *rows.width.get_or_insert(found);
        if self.rules.layout().space_is_glyph
            && self.alphabet.cells_of(line).skip(width).all(|(_, glyph)| glyph == ' ')
        {
            // Editors strip and add spaces at the ends of lines as they please.
            rows.cells.resize((rows.count + 1) * width, Tile(b' '.into()));
        } else if found != width || width == 0 {
            let last = self.alphabet.cells_of(line).take(width + 1).last();
            let caret = last.map_or(0, |(index, _)| index + usize::from(found < width));
            let error = line.error_at(
                caret,
                format!(
                    "row {} has {}, but the grid is {width} wide",
                    rows.count + 1,
                    counted(found, "cell")
                ),
            );
            return Err(self.missing_rows(line, rows).unwrap_or(match rows.height {
                Some(_) => error,
                None => error.with_help(format!(
                    "the first row, on line {}, sets the width",
                    rows.runs.first().map_or(line.number, |run| run.1)
                )),
            }));
        }
        rows.add(1, line.number);
        Ok(())
    }

    /// The likelier cause of a faulty row that looks like what should follow the grid.
    fn missing_rows(&self, line: &Line, rows: &Rows) -> Option<Error> {
        let height = rows.height?;
        let is_header =
            line.words().count() <= 3 && line.words().all(|word| word.parse::<u32>().is_ok());
        let is_cells = self.alphabet.is_all_glyphs(line)
            || Some(self.alphabet.cells_of(line).count()) == rows.width;
        (is_header && !is_cells).then(|| {
            line.error(format!(
                "the grid ends after {}, but its header says {height}",
                counted(rows.count, "row")
            ))
        })
    }

    /// The width of a ragged grid whose blanks are cells: that of its longest row.
    fn widest_ahead(
        &mut self,
        height: Option<usize>,
        gap_ends_case: bool,
    ) -> Result<Option<usize>, Error> {
        let (mut ahead, mut widest) = (Vec::new(), 0);
        while Some(ahead.len()) != height {
            let Some(line) = self.lines.next_filled(LONGEST_BARE_ROW)? else { break };
            if gap_ends_case && line.follows_gap && !ahead.is_empty() {
                self.lines.hand_back(line);
                break;
            }
            let length = self
                .alphabet
                .cells_of(&line)
                .enumerate()
                .filter(|&(_, (_, glyph))| glyph != ' ')
                .last();
            widest = widest.max(length.map_or(0, |(last, _)| last + 1));
            self.check_size(ahead.len() + 1, widest.max(size_of::<Line>()))
                .map_err(|error| error.at_line(line.number, 1, &line.text))?;
            ahead.push(line);
        }
        ahead.into_iter().rev().for_each(|line| self.lines.hand_back(line));
        Ok((widest > 0).then_some(widest))
    }

    pub(super) fn check_size(&self, height: usize, width: usize) -> Result<(), Error> {
        let most = self.lines.input.max_cells();
        if (height as u64).saturating_mul(width as u64) <= most {
            return Ok(());
        }
        let error =
            Error::new(format!("a grid of {height} x {width} is past the limit of {most} cells"));
        Err(error.mended_by(Setting::MaxCells, "raise the limit, up to 2 billion"))
    }
}
