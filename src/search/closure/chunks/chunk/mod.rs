//! Up to 64 rows of 63 cells, as bitboards.
//!
//! In a word of cells, bit `n` is column `n`. In a word of rows, bit `n` is row `n`.
//!
//! An open cell is either *flooded* or *unvisited*. A cell is *seeded* if the flood can step onto
//! it as soon as it is open. The invariant is that every row with a cell that is both seeded and
//! unvisited is *pending*, and that a chunk with no pending row has no unvisited cell beside a
//! flooded one.

mod sweep;

use super::grid::ByteGrid;
use crate::bits::{lowest, members};
use crate::reach::TileClass;
use crate::search::Stop;
use crate::search::closure::FloodState;
use crate::simd::{Instructions, load_block};

pub(super) const ROWS: usize = 64;
/// A word's top bit stays clear, to take the carry out of a run of cells.
pub(super) const COLUMNS: usize = 63;
/// From this many rows on, a pass over all of them is quicker than picking them out.
const MANY_ROWS: u32 = 16;

/// A set of cells. Row `n` is entry `n + 1`, so that every row has an entry on either side.
type Bitboard = [u64; ROWS + 2];

pub(super) struct Chunk {
    /// The cells that could be entered when their row was last classified.
    open: Bitboard,
    /// The open cells that are not flooded.
    unvisited: Bitboard,
    /// Cells that are known to adjoin the flood. They may be walls, shut, or flooded already.
    seeded: Bitboard,
    /// The shut cells, and the gifts and exits that have not been entered.
    special: Bitboard,
    /// The open cells that are counted in bulk.
    marked: Bitboard,
    /// The rows from which the flood may have further to go.
    pending: u64,
    /// The columns that have had a gift or an exit.
    gift_columns: u64,
    /// The rows that have two open cells side by side.
    rows_with_runs: u64,
    /// The rows in which the chunk on the left has been seeded, and the one on the right.
    rows_passed_on: [u64; 2],
    /// The rows that had a shut cell when they were last classified. At first it is every row.
    rows_with_shut_cells: u64,
    /// How many tiles had opened when the chunk was last classified, if it ever was.
    opened_count: Option<usize>,
    /// The index of its top left cell in the grid.
    first_cell: usize,
    /// The columns that are on the map.
    columns_on_map: u64,
}

impl Chunk {
    /// Adds the chunk whose first cell is in row `top` and column `left` of the grid. It is built
    /// in place, as it is too large to be moved.
    #[inline(always)]
    pub(super) fn push(chunks: &mut Vec<Self>, grid: ByteGrid, top: usize, left: usize) {
        chunks.resize_with(chunks.len() + 1, || Self {
            open: [0; ROWS + 2],
            unvisited: [0; ROWS + 2],
            seeded: [0; ROWS + 2],
            special: [0; ROWS + 2],
            marked: [0; ROWS + 2],
            pending: 0,
            gift_columns: 0,
            rows_with_runs: 0,
            rows_passed_on: [0; 2],
            rows_with_shut_cells: lowest(ROWS.min(grid.height - top)),
            opened_count: None,
            first_cell: top * grid.width + left,
            columns_on_map: lowest(COLUMNS.min(grid.width - left)),
        });
    }

    /// The flooded cells of a row.
    #[inline(always)]
    pub(super) fn flooded(&self, row: usize) -> u64 {
        self.open[row + 1] ^ self.unvisited[row + 1]
    }

    #[inline(always)]
    pub(super) fn marked_cells_reached(&self) -> u64 {
        let mut total = 0;
        for (marked, unvisited) in self.marked.iter().zip(&self.unvisited) {
            total += u64::from((marked & !unvisited).count_ones());
        }
        total
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending != 0
    }

    pub(super) fn has_shut_cells(&self) -> bool {
        self.rows_with_shut_cells != 0
    }

    pub(super) fn is_classified(&self) -> bool {
        self.opened_count.is_some()
    }

    /// Seeds `columns` in each of `rows`, and says whether that gives the flood anywhere to go.
    #[inline(always)]
    pub(super) fn seed(&mut self, rows: u64, columns: u64) -> bool {
        debug_assert_ne!(columns, 0);
        // Until the chunk is classified, any of its cells may be open.
        let mut pending = if self.is_classified() { 0 } else { rows };
        if rows.count_ones() < MANY_ROWS {
            for row in members(rows) {
                self.seeded[row + 1] |= columns;
                pending |= u64::from(columns & self.unvisited[row + 1] != 0) << row;
            }
        } else {
            for row in 0..ROWS {
                let all_or_none = (rows >> row & 1).wrapping_neg();
                self.seeded[row + 1] |= columns & all_or_none;
            }
            if self.is_classified() {
                pending = rows & rows_where(|row| columns & self.unvisited[row + 1] != 0);
            }
        }
        self.pending |= pending;
        pending != 0
    }

    /// Learns which cells are open, unless nothing can have changed since it last did.
    #[inline(always)]
    pub(super) fn refresh(
        &mut self,
        grid: ByteGrid,
        state: &FloodState,
        instructions: impl Instructions,
    ) {
        let opened_count = Some(state.opened().len());
        if !self.has_shut_cells() || self.opened_count == opened_count {
            return;
        }
        if self.is_classified() {
            self.classify_shut_cells(grid, state, instructions);
        } else {
            self.classify_all(grid, state, instructions);
        }
        self.opened_count = opened_count;
    }

    #[inline(always)]
    fn classify_all(
        &mut self,
        grid: ByteGrid,
        state: &FloodState,
        instructions: impl Instructions,
    ) {
        let mut spare = [0; 64];
        for row in 0..self.rows_with_shut_cells.count_ones() as usize {
            let start = self.first_cell + row * grid.width;
            // A large grid's rows lie too far apart for the processor to see what comes next. These
            // are the cells of the chunks that are soon visited on either side.
            instructions.prefetch(grid.tiles, start + 3 * COLUMNS);
            instructions.prefetch(grid.tiles, start.wrapping_sub(2 * COLUMNS));
            let tiles = load_block(grid.tiles, start, &mut spare);
            let [open, special, marked] = instructions.classify(tiles, state.classifier());
            self.open[row + 1] = open & self.columns_on_map;
            self.special[row + 1] = special & self.columns_on_map;
            self.marked[row + 1] = marked & self.columns_on_map;
        }
        self.unvisited = self.open;
        for (special, open) in self.special.iter().zip(&self.open) {
            self.gift_columns |= special & open;
        }
        self.rows_with_shut_cells = rows_where(|row| self.shut(row) != 0);
        self.rows_with_runs = rows_where(|row| has_run(self.open[row + 1]));
    }

    #[inline(always)]
    fn classify_shut_cells(
        &mut self,
        grid: ByteGrid,
        state: &FloodState,
        instructions: impl Instructions,
    ) {
        let mut spare = [0; 64];
        for row in members(self.rows_with_shut_cells) {
            let start = self.first_cell + row * grid.width;
            let shut = self.shut(row);
            // A lone door is quicker to look up than its row.
            if shut.is_power_of_two() {
                let door = grid.tile(start + shut.trailing_zeros() as usize);
                if state.class(door) == TileClass::SHUT {
                    continue;
                }
            }
            let tiles = load_block(grid.tiles, start, &mut spare);
            let [open, special, marked] = instructions.classify(tiles, state.classifier());
            let opened = open & shut;
            let entry = row + 1;
            // The sweeps do not seed all that they pass, so the flood's neighbours are found here.
            let flooded = |entry: usize| self.open[entry] ^ self.unvisited[entry];
            let beside = flooded(entry) << 1 | flooded(entry) >> 1;
            self.seeded[entry] |= flooded(entry - 1) | flooded(entry + 1) | beside;
            self.open[entry] |= opened;
            self.unvisited[entry] |= opened;
            self.special[entry] &= special;
            self.marked[entry] |= opened & marked;
            self.gift_columns |= opened & special;
            self.pending |= u64::from(opened & self.seeded[entry] != 0) << row;
            self.rows_with_shut_cells ^= u64::from(self.shut(row) == 0) << row;
            self.rows_with_runs |= u64::from(has_run(self.open[entry])) << row;
        }
    }

    /// The shut cells of a row.
    #[inline(always)]
    fn shut(&self, row: usize) -> u64 {
        self.special[row + 1] & !self.open[row + 1]
    }

    /// The rows whose cell in the last column, or else in the first, has been flooded since this
    /// was last asked.
    #[inline(always)]
    pub(super) fn new_rows_at_edge<const LAST: bool>(&mut self) -> u64 {
        let column = if LAST { COLUMNS - 1 } else { 0 };
        let rows = rows_where(|row| self.flooded(row) >> column & 1 != 0);
        rows ^ std::mem::replace(&mut self.rows_passed_on[usize::from(LAST)], rows)
    }

    /// Enters the gifts and exits that have just been flooded, all of which lie in `columns`.
    #[inline(always)]
    pub(super) fn enter_special_cells(
        &mut self,
        columns: u64,
        grid: ByteGrid,
        state: &mut FloodState,
    ) -> Result<(), Stop> {
        if columns & self.gift_columns == 0 {
            return Ok(());
        }
        for row in members(rows_where(|row| self.special[row + 1] & self.flooded(row) != 0)) {
            let entered = self.special[row + 1] & self.flooded(row);
            self.special[row + 1] ^= entered;
            for column in members(entered) {
                state.enter(grid.tile(self.first_cell + row * grid.width + column))?;
            }
        }
        Ok(())
    }
}

/// Whether two of `cells` lie side by side.
#[inline(always)]
fn has_run(cells: u64) -> bool {
    cells & cells >> 1 != 0
}

/// One plain loop over all rows, which the compiler turns into vector instructions.
#[inline(always)]
fn rows_where(holds: impl Fn(usize) -> bool) -> u64 {
    let mut rows = 0;
    for row in 0..ROWS {
        rows |= u64::from(holds(row)) << row;
    }
    rows
}
