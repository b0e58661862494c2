//! Which attempts have been made, as a bitmap for each row of the table.
//!
//! A row may have a *dominator*: another row that dominates it. An attempt is dropped if either has
//! been tried on the cell. The dominator's marks are copied whenever they are looked at, and so
//! pass down a chain of rows.

use std::cell::Cell;

use crate::search::layered::automaton::Automaton;
use crate::search::layered::patch::Patch;
use crate::search::layered::table::RowId;

/// How many of the newest rows a new one is compared with.
const ROWS_COMPARED: usize = 16;

struct MarkedRow {
    row: RowId,
    bitmap: Box<[Cell<Patch>]>,
    /// The place of its dominator in [`PatchMarks::rows`], or else its own.
    dominator: usize,
}

pub(super) struct PatchMarks {
    patch_count: usize,
    rows: Vec<MarkedRow>,
}

/// The marks of one row.
#[derive(Clone, Copy)]
pub(super) struct RowMarks<'a> {
    own: &'a [Cell<Patch>],
    dominator: &'a [Cell<Patch>],
}

impl RowMarks<'_> {
    /// Records attempts on `cells` of a patch, and returns those that are worth following.
    #[inline(always)]
    pub(super) fn mark(self, index: usize, cells: Patch) -> Patch {
        let known = self.own[index].get() | self.dominator[index].get();
        self.own[index].set(known | cells);
        cells & !known
    }
}

impl PatchMarks {
    pub(super) fn new(patch_count: usize) -> Self {
        Self { patch_count, rows: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.rows.len() * (size_of::<MarkedRow>() + size_of::<Patch>() * self.patch_count)
    }

    /// Adds a bitmap for `row`, and returns its place.
    pub(super) fn add(&mut self, row: RowId, automaton: &Automaton) -> usize {
        let place = self.rows.len();
        let mut dominator = place;
        let newest = self.rows.iter_mut().enumerate().skip(place.saturating_sub(ROWS_COMPARED));
        for (other_place, other) in newest {
            if automaton.dominates(other.row, row) {
                dominator = other_place;
            } else if other.dominator == other_place && automaton.dominates(row, other.row) {
                other.dominator = place;
            }
        }
        let bitmap = vec![Cell::default(); self.patch_count].into();
        self.rows.push(MarkedRow { row, bitmap, dominator });
        place
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> RowMarks<'_> {
        let bitmap = |place: usize| &self.rows[place].bitmap[..self.patch_count];
        RowMarks { own: bitmap(place), dominator: bitmap(self.rows[place].dominator) }
    }
}
