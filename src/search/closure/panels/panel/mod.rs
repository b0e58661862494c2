//! Up to 64 rows of 63 cells, as a few words for each row.

mod sweep;

use crate::bits::{lowest, members};
use crate::model::Tile;
use crate::search::Stop;
use crate::search::closure::ledger::{Ledger, SHUT};
use crate::simd::{Instructions, load_block};

pub(super) const ROWS: usize = 64;
/// A word's top bit stays clear, to take the carry out of a run of cells.
pub(super) const COLUMNS: usize = 63;
/// From this many rows on, a pass over all is quicker than picking them out.
const MANY_ROWS: u32 = 16;

/// The grid's tiles, and its width.
pub(super) type Cells<'a> = (&'a [u8], usize);

/// Row `n` is entry `n + 1`: with a blank row on either side, every row has two neighbours.
type Plane = [u64; ROWS + 2];

/// Sets of rows are words too, with bit `n` for row `n`.
pub(super) struct Panel {
    /// The cells that could be entered when their row was last read.
    open: Plane,
    /// The open cells that are not flooded.
    dry: Plane,
    /// Cells that the flood has come up against, or that lie behind it.
    wet: Plane,
    /// The shut cells, and the open ones that may still have something to give.
    special: Plane,
    tally: Plane,
    /// The rows that may have cells that are both wet and dry.
    pending: u64,
    /// The columns that have had gifts.
    gift_columns: u64,
    /// The rows that have two open cells side by side.
    broad: u64,
    /// The rows that have spilt to the left, and to the right.
    spilt: [u64; 2],
    /// The rows that are unread, or had a shut cell when they were last read.
    unsettled: u64,
    /// How many tiles had opened by then.
    opened_then: Option<usize>,
    /// The number of its top left cell in the grid.
    first_cell: usize,
    /// The cells of a row that are on the map.
    on_map: u64,
}

impl Panel {
    /// Adds a panel where `rows` and `columns` of the grid are left from `first_cell` on. It is too
    /// large to be built elsewhere and moved.
    #[inline(always)]
    pub(super) fn add(panels: &mut Vec<Self>, first_cell: usize, rows: usize, columns: usize) {
        panels.resize_with(panels.len() + 1, || Self {
            open: [0; ROWS + 2],
            dry: [0; ROWS + 2],
            wet: [0; ROWS + 2],
            special: [0; ROWS + 2],
            tally: [0; ROWS + 2],
            pending: 0,
            gift_columns: 0,
            broad: 0,
            spilt: [0; 2],
            unsettled: lowest(rows.min(ROWS)),
            opened_then: None,
            first_cell,
            on_map: lowest(columns.min(COLUMNS)),
        });
    }

    #[inline(always)]
    pub(super) fn flooded(&self, row: usize) -> u64 {
        self.open[row + 1] ^ self.dry[row + 1]
    }

    /// How many `TALLY` cells are flooded.
    #[inline(always)]
    pub(super) fn tally(&self) -> u64 {
        let mut total = 0;
        for (tally, dry) in self.tally.iter().zip(&self.dry) {
            total += u64::from((tally & !dry).count_ones());
        }
        total
    }

    /// Wets `cells`, of which there are some, in each of `rows`, and says whether that calls for a visit.
    #[inline(always)]
    pub(super) fn pour(&mut self, rows: u64, cells: u64) -> bool {
        let mut woken = if self.is_unread() { rows } else { 0 };
        if rows.count_ones() < MANY_ROWS {
            for row in members(rows) {
                self.wet[row + 1] |= cells;
                woken |= u64::from(cells & self.dry[row + 1] != 0) << row;
            }
        } else {
            for row in 0..ROWS {
                self.wet[row + 1] |= cells & (rows >> row & 1).wrapping_neg();
            }
            if woken == 0 {
                woken = rows & rows_where(|row| cells & self.dry[row + 1] != 0);
            }
        }
        self.pending |= woken;
        woken != 0
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending != 0
    }

    pub(super) fn is_settled(&self) -> bool {
        self.unsettled == 0
    }

    /// Whether reading it again could show more open cells.
    #[inline(always)]
    pub(super) fn is_stale(&self, ledger: &Ledger) -> bool {
        !self.is_settled() && self.opened_then != Some(ledger.opened.len())
    }

    pub(super) fn is_unread(&self) -> bool {
        self.opened_then.is_none()
    }

    /// Learns which cells are open.
    #[inline(always)]
    pub(super) fn read(&mut self, cells: Cells, ledger: &Ledger, instructions: impl Instructions) {
        if self.is_unread() {
            self.read_all(cells, ledger, instructions);
        } else {
            self.read_doors(cells, ledger, instructions);
        }
        self.opened_then = Some(ledger.opened.len());
    }

    #[inline(always)]
    fn read_all(
        &mut self,
        (cells, width): Cells,
        ledger: &Ledger,
        instructions: impl Instructions,
    ) {
        let (mut spare, on_map) = ([0; 64], self.on_map);
        for row in 0..self.unsettled.count_ones() as usize {
            let (at, start) = (row + 1, self.first_cell + row * width);
            // A large grid's rows lie too far apart for the processor to see what comes next.
            instructions.prefetch(cells, start + 3 * COLUMNS);
            instructions.prefetch(cells, start.wrapping_sub(2 * COLUMNS));
            let [open, special, tally] =
                instructions.classify(load_block(cells, start, &mut spare), ledger.sieve());
            (self.open[at], self.special[at], self.tally[at]) =
                (open & on_map, special & on_map, tally & on_map);
        }
        self.dry = self.open;
        self.gift_columns = self
            .special
            .iter()
            .zip(&self.open)
            .fold(0, |all, (special, open)| all | (special & open));
        self.unsettled = rows_where(|row| self.special[row + 1] & !self.open[row + 1] != 0);
        self.broad = rows_where(|row| self.open[row + 1] & self.open[row + 1] >> 1 != 0);
    }

    #[inline(always)]
    fn read_doors(
        &mut self,
        (cells, width): Cells,
        ledger: &Ledger,
        instructions: impl Instructions,
    ) {
        let mut spare = [0; 64];
        for row in members(self.unsettled) {
            let (at, start) = (row + 1, self.first_cell + row * width);
            // A lone door is quicker to look up than its row.
            let shut = self.special[at] & !self.open[at];
            let door = || Tile(cells[start + shut.trailing_zeros() as usize].into());
            if shut.is_power_of_two() && ledger.mark(door()) == SHUT {
                continue;
            }
            let [open, special, tally] =
                instructions.classify(load_block(cells, start, &mut spare), ledger.sieve());
            let (opened, flooded) = (open & shut, |at: usize| self.open[at] ^ self.dry[at]);
            self.wet[at] |= flooded(at - 1) | flooded(at + 1) | flooded(at) << 1 | flooded(at) >> 1;
            self.open[at] |= opened;
            self.dry[at] |= opened;
            self.special[at] &= special;
            self.tally[at] |= opened & tally;
            self.gift_columns |= opened & special;
            self.pending |= u64::from(opened & self.wet[at] != 0) << row;
            self.unsettled ^= u64::from(shut & special & !open == 0) << row;
            self.broad |= u64::from(self.open[at] & self.open[at] >> 1 != 0) << row;
        }
    }

    /// The rows whose cell in the first or last column has been flooded since this was last asked.
    #[inline(always)]
    pub(super) fn spill<const LAST: bool>(&mut self) -> u64 {
        let column = if LAST { COLUMNS - 1 } else { 0 };
        let rows = rows_where(|row| self.flooded(row) >> column & 1 != 0);
        rows ^ std::mem::replace(&mut self.spilt[usize::from(LAST)], rows)
    }

    /// Takes what is in the cells that were flooded in `columns`.
    #[inline(always)]
    pub(super) fn collect(
        &mut self,
        columns: u64,
        (cells, width): Cells,
        ledger: &mut Ledger,
    ) -> Result<(), Stop> {
        if columns & self.gift_columns == 0 {
            return Ok(());
        }
        for row in members(rows_where(|row| self.special[row + 1] & self.flooded(row) != 0)) {
            let taken = self.special[row + 1] & self.flooded(row);
            self.special[row + 1] ^= taken;
            for column in members(taken) {
                ledger.enter(Tile(cells[self.first_cell + row * width + column].into()))?;
            }
        }
        Ok(())
    }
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
