//! The rows of a grid while they are read, whether from plain lines or from an array.

use super::lines::Line;
use crate::error::Error;
use crate::huge_pages::with_capacity;
use crate::model::{Cells, Grid};
use crate::words::counted;

pub(super) struct Rows {
    pub(super) cells: Cells,
    /// The number in each cell, if cells can be numbers.
    pub(super) values: Vec<i64>,
    /// The rows of a floor and the cells of a row, once a header or the first of them has said.
    pub(super) height: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) floors_due: Option<usize>,
    /// The rows and the whole floors read so far.
    pub(super) count: usize,
    pub(super) floors: usize,
    pub(super) line_numbers: LineNumbers,
    /// The rows that have a gap above them and yet do not start a floor, and the first such line.
    pub(super) inner_gaps: usize,
    pub(super) first_inner_gap: Option<Line>,
}

/// The first row of each run of neighbouring lines, with its line number.
#[derive(Default)]
pub(super) struct LineNumbers(Vec<(usize, usize)>);

impl LineNumbers {
    pub(super) fn of_row(&self, row: usize) -> Option<usize> {
        let &(first_row, first_line) = self.0.iter().rfind(|&&(first, _)| first <= row)?;
        Some(first_line + row - first_row)
    }
}

impl Rows {
    /// The sizes that are given must be within the limit on cells.
    pub(super) fn new(
        floors: Option<usize>,
        height: Option<usize>,
        width: Option<usize>,
    ) -> Result<Self, Error> {
        let area = height.unwrap_or(0) * width.unwrap_or(0) * floors.unwrap_or(1);
        let tiles = with_capacity(area);
        if tiles.capacity() < area {
            return Err(Grid::lack_of_memory(area));
        }
        Ok(Self {
            cells: Cells::Narrow(tiles),
            values: Vec::new(),
            height,
            width,
            floors_due: floors,
            count: 0,
            floors: 0,
            line_numbers: LineNumbers::default(),
            inner_gaps: 0,
            first_inner_gap: None,
        })
    }

    /// Counts so many `rows`, whose cells are stored, on lines that follow each other.
    pub(super) fn add(&mut self, rows: usize, first_line: usize) {
        if self.line_numbers.of_row(self.count) != Some(first_line) {
            self.line_numbers.0.push((self.count, first_line));
        }
        self.count += rows;
    }

    /// Counts a floor of so many `rows`, or says why it cannot have that many.
    pub(super) fn end_floor(&mut self, rows: usize) -> Result<(), String> {
        self.floors += 1;
        let height = *self.height.get_or_insert(rows);
        if rows == height {
            return Ok(());
        }
        let found = counted(rows, "row");
        Err(match self.floors {
            1 => format!("the grid has {found}, but its header says {height}"),
            floor => format!("floor {floor} has {found}, but the first floor has {height}"),
        })
    }

    pub(super) fn wrong_width(&self, found: usize) -> String {
        let width = self.width.unwrap_or(0);
        let found = counted(found, "cell");
        format!("row {} has {found}, but the grid is {width} wide", self.count + 1)
    }
}
