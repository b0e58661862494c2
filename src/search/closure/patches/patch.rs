//! Eight by eight cells, and what a visit does before and after it floods them.

use super::bitboard::widen;
use crate::machine::Lookup;
use crate::model::Tile;
use crate::search::Stop;
use crate::search::closure::ledger::{GIFT, Ledger, OPEN, SHUT, TALLY};

/// The grid's tiles, and its width.
type Cells<'a> = (&'a [u8], usize);

#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    /// Cells that are not flooded yet and are not known to be walls.
    pub(super) dry: u64,
    /// Dry cells that the flood has come up against. The patch is queued if there are any.
    pub(super) wet: u64,
    /// Shut cells that the flood is waiting at.
    pub(super) waiting: u64,
    pub(super) tally: u64,
    /// The number of its top left cell in the grid.
    first_cell: u32,
    /// How many tiles had opened when its cells were last looked up.
    pub(super) opened_then: u16,
    /// Whether its dry cells are all known to be open with nothing to give, so need no look-up.
    pub(super) is_plain: bool,
    /// Whether the flood has it down as one that may be waiting.
    pub(super) is_listed: bool,
}

/// A patch's dry cells, as they are to the walker now.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub(super) seeds: u64,
    pub(super) open: u64,
    shut: u64,
    gifts: u64,
}

impl Patch {
    #[inline(always)]
    pub(super) fn new(first_cell: usize, on_map: u64) -> Self {
        Self { dry: on_map, first_cell: first_cell as u32, ..Self::default() }
    }

    /// Learns its walls, and whether it is plain, ahead of any visit.
    #[inline(always)]
    pub(super) fn survey(&mut self, (cells, width): Cells, marks: &[u8; 256], lookup: impl Lookup) {
        let bytes = gather(cells, self.first_cell as usize, width);
        let [passable, special, tally] = lookup.select(bytes, marks, [OPEN | SHUT, SHUT | GIFT, TALLY]);
        (self.dry, self.tally) = (self.dry & passable, self.tally | (tally & self.dry));
        self.is_plain = (special & self.dry) | self.waiting == 0;
    }

    /// Looks the cells up afresh, as their marks change with every key.
    #[inline(always)]
    pub(super) fn begin(&mut self, (cells, width): Cells, ledger: &Ledger, lookup: impl Lookup) -> Visit {
        let bytes = gather(cells, self.first_cell as usize, width);
        let [open, shut, gifts, tally] = lookup.select(bytes, ledger.marks(), [OPEN, SHUT, GIFT, TALLY]);
        let (wet, open, shut) = (std::mem::take(&mut self.wet) | self.waiting, open & self.dry, shut & self.dry);
        (self.waiting, self.opened_then) = (wet & shut, ledger.opened.len() as u16);
        self.tally |= tally & open;
        Visit { seeds: wet & open, open, shut, gifts: gifts & open }
    }

    /// Takes what is in the `flooded` cells. Calls `list` if the patch has begun to wait.
    #[inline(always)]
    pub(super) fn end(
        &mut self,
        visit: Visit,
        flooded: u64,
        (cells, width): Cells,
        ledger: &mut Ledger,
        list: impl FnOnce(),
    ) -> Result<(), Stop> {
        self.dry = (visit.open | visit.shut) & !flooded;
        self.waiting |= widen(flooded, visit.shut);
        self.is_plain = visit.shut | (visit.gifts & !flooded) == 0;
        if (self.waiting != 0) & !self.is_listed {
            self.is_listed = true;
            list();
        }
        let mut gifts = visit.gifts & flooded;
        while gifts != 0 {
            let place = gifts.trailing_zeros() as usize;
            ledger.enter(Tile(cells[self.first_cell as usize + place / 8 * width + place % 8].into()))?;
            gifts &= gifts - 1;
        }
        Ok(())
    }
}

/// The eight rows of the patch whose first cell is `first`. What lies off the map is arbitrary.
#[inline(always)]
fn gather(cells: &[u8], first: usize, width: usize) -> [u64; 8] {
    let copy;
    let (block, width) = match cells[first..].get(..7 * width + 8) {
        Some(block) => (block, width),
        None => {
            copy = copy_of_last_rows(&cells[first..], width);
            (copy.as_flattened(), 8)
        }
    };
    // Told that the width is small, the compiler needs only one bounds check for all eight.
    let width = width as u32 as usize;
    let block = &block[..7 * width + 8];
    let row = |row: usize| u64::from_le_bytes(*block[row * width..].first_chunk().expect("within the block"));
    [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]
}

/// A patch that reaches past the grid's last cell.
#[inline(never)]
fn copy_of_last_rows(cells: &[u8], width: usize) -> [[u8; 8]; 8] {
    let mut rows = [[0; 8]; 8];
    for (row, start) in rows.iter_mut().zip((0..cells.len()).step_by(width)) {
        match cells[start..].first_chunk() {
            Some(&bytes) => *row = bytes,
            None => row[..cells.len() - start].copy_from_slice(&cells[start..]),
        }
    }
    rows
}
