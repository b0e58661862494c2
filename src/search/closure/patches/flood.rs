//! The patches of one grid, and the queue that runs over them.
//!
//! All of it is inlined into each vector path's kernel, so that it is compiled for that path.

use super::bitboard::{LEFT_EDGE, RIGHT_EDGE, TOP_EDGE, fill, widen};
use crate::graph::Meter;
use crate::machine::{Lookup, with_capacity};
use crate::model::{Grid, Position, Tile};
use crate::search::Stop;
use crate::search::closure::ledger::{GIFT, Ledger, OPEN, SHUT, TALLY};

#[derive(Clone, Copy, Default)]
struct Patch {
    /// Cells that are not flooded yet and are not known to be walls.
    dry: u64,
    /// Dry cells that the flood has come up against. The patch is queued if there are any.
    wet: u64,
    /// Shut cells that the flood is waiting at.
    waiting: u64,
    tally: u64,
    /// The number of its top left cell in the grid.
    first_cell: u32,
    /// How many tiles had opened when its cells were last looked up.
    opened_then: u16,
    /// Whether its dry cells are all known to be open with nothing to give, so need no look-up.
    is_plain: bool,
    is_listed: bool,
}

pub(super) struct Flood<'a> {
    cells: &'a [u8],
    height: usize,
    width: usize,
    /// Patches in a row, with one of margin. A row of margin lies above and below.
    stride: usize,
    patches: Vec<Patch>,
    /// A ring whose length is a power of two, with room for every patch once.
    queue: Vec<u32>,
    head: usize,
    tail: usize,
    /// The patches that have, or had, waiting cells.
    blocked: Vec<u32>,
}

impl<'a> Flood<'a> {
    fn size(grid: &Grid) -> (usize, usize) {
        (grid.height().div_ceil(8) as usize + 2, grid.width().div_ceil(8) as usize + 1)
    }

    pub(super) fn bytes(grid: &Grid) -> usize {
        let (rows, stride) = Self::size(grid);
        rows * stride * (size_of::<Patch>() + 12)
    }

    #[inline(always)]
    pub(super) fn new(grid: &Grid, cells: &'a [u8]) -> Self {
        let ((rows, stride), height, width) = (Self::size(grid), grid.height() as usize, grid.width() as usize);
        let mut patches = with_capacity(rows * stride);
        patches.resize(stride, Patch::default());
        for top in (0..height).step_by(8) {
            let patch = |left: usize, columns| Patch {
                dry: corner(height - top, columns),
                first_cell: (top * width + left) as u32,
                ..Patch::default()
            };
            let last = stride - 2;
            patches.extend((0..last).map(|column| patch(8 * column, 8)));
            patches.extend([patch(8 * last, width - 8 * last), Patch::default()]);
        }
        patches.resize(rows * stride, Patch::default());
        let queue = vec![0; patches.len().next_power_of_two()];
        Self { cells, height, width, stride, patches, queue, head: 0, tail: 0, blocked: Vec::with_capacity(256) }
    }

    #[inline(always)]
    fn locate(&self, cell: Position) -> (usize, u64) {
        let (row, column) = (cell.row as usize, cell.column as usize);
        ((row / 8 + 1) * self.stride + column / 8, 1 << (row % 8 * 8 + column % 8))
    }

    #[inline(always)]
    fn pour(&mut self, index: usize, cells: u64) {
        pour(&mut self.patches, &mut self.queue, &mut self.tail, index, cells);
    }

    #[inline(always)]
    pub(super) fn pour_on(&mut self, cell: Position) {
        let (index, bit) = self.locate(cell);
        self.pour(index, bit);
    }

    /// Each patch on the map's edge, with its cells that are on the edge.
    #[inline(always)]
    fn border(&self) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (stride, last_row) = (self.stride, self.height.div_ceil(8));
        let (bottom, right) = (TOP_EDGE << ((self.height - 1) % 8 * 8), LEFT_EDGE << ((self.width - 1) % 8));
        let across =
            (0..stride - 1).flat_map(move |column| [(stride + column, TOP_EDGE), (last_row * stride + column, bottom)]);
        across
            .chain((1..=last_row).flat_map(move |row| [(row * stride, LEFT_EDGE), (row * stride + stride - 2, right)]))
    }

    #[inline(always)]
    pub(super) fn pour_on_border(&mut self) {
        self.border().for_each(|(index, cells)| self.pour(index, cells));
    }

    /// Whether the flood has entered a cell on the map's edge.
    pub(super) fn touches_border(&self, ledger: &Ledger) -> bool {
        let (height, width) = (self.height as u32, self.width as u32);
        let rows = (0..height).flat_map(|row| [Position::new(row, 0), Position::new(row, width - 1)]);
        let columns = (0..width).flat_map(|column| [Position::new(0, column), Position::new(height - 1, column)]);
        rows.chain(columns).any(|cell| self.has_reached(cell, ledger))
    }

    pub(super) fn has_reached(&self, cell: Position, ledger: &Ledger) -> bool {
        let ((index, bit), tile) =
            (self.locate(cell), self.cells[cell.row as usize * self.width + cell.column as usize]);
        self.patches[index].dry & bit == 0 && ledger.mark(Tile(tile.into())) & OPEN != 0
    }

    /// How many `TALLY` cells the flood has entered.
    #[inline(always)]
    pub(super) fn tally(&self) -> u64 {
        let mut total = 0;
        for patch in &self.patches {
            total += u64::from((patch.tally & !patch.dry).count_ones());
        }
        total
    }

    /// Floods until nothing more can be reached.
    #[inline(always)]
    pub(super) fn spread(&mut self, ledger: &mut Ledger, meter: &mut Meter, lookup: impl Lookup) -> Result<(), Stop> {
        loop {
            while self.head != self.tail {
                let visits = self.drain(ledger, lookup)?;
                meter.spend(visits, || 0)?;
            }
            let Self { patches, queue, tail, blocked, .. } = self;
            blocked.retain(|&index| {
                let patch = &mut patches[index as usize];
                let (waiting, is_stale) = (patch.waiting, usize::from(patch.opened_then) < ledger.opened.len());
                patch.is_listed = waiting != 0;
                pour(patches, queue, tail, index as usize, if is_stale { waiting } else { 0 });
                waiting != 0
            });
            if self.head == self.tail {
                return Ok(());
            }
        }
    }

    /// Visits queued patches for a while, and returns how many.
    #[inline(always)]
    fn drain(&mut self, ledger: &mut Ledger, lookup: impl Lookup) -> Result<usize, Stop> {
        let (patches, queue, stride) = (&mut self.patches[..], &mut self.queue[..], self.stride);
        let (first, mut head, mut tail) = (self.head, self.head, self.tail);
        while head != tail && head - first < 1 << 12 {
            let index = queue[head & (queue.len() - 1)] as usize;
            head += 1;
            let patch = &mut patches[index];
            let wet = std::mem::take(&mut patch.wet);
            let flooded = if patch.is_plain {
                fill(wet, patch.dry)
            } else {
                // Marks change with every key, so the cells are looked up at each visit.
                let first_cell = patch.first_cell as usize;
                let bytes = gather(self.cells, first_cell, self.width);
                let [open, shut, gifts, tally] = lookup.select(bytes, ledger.marks(), [OPEN, SHUT, GIFT, TALLY]);
                let (wet, open, shut) = (wet | patch.waiting, open & patch.dry, shut & patch.dry);
                let flooded = fill(wet & open, open);
                (patch.dry, patch.tally) = (open | shut, patch.tally | (tally & open));
                (patch.waiting, patch.opened_then) = ((wet & shut) | widen(flooded, shut), ledger.opened.len() as u16);
                patch.is_plain = shut | (gifts & open & !flooded) == 0;
                if (patch.waiting != 0) & !patch.is_listed {
                    patch.is_listed = true;
                    self.blocked.push(index as u32);
                }
                let mut gifts = gifts & flooded;
                while gifts != 0 {
                    let place = gifts.trailing_zeros() as usize;
                    ledger.enter(Tile(self.cells[first_cell + place / 8 * self.width + place % 8].into()))?;
                    gifts &= gifts - 1;
                }
                flooded
            };
            patch.dry &= !flooded;
            pour(patches, queue, &mut tail, index - stride, flooded << 56);
            pour(patches, queue, &mut tail, index + stride, flooded >> 56);
            pour(patches, queue, &mut tail, index - 1, (flooded & LEFT_EDGE) << 7);
            pour(patches, queue, &mut tail, index + 1, (flooded & RIGHT_EDGE) >> 7);
        }
        (self.head, self.tail) = (head, tail);
        Ok(head - first)
    }
}

/// Wets those of `cells` that are dry, and queues their patch if it is not queued yet.
#[inline(always)]
fn pour(patches: &mut [Patch], queue: &mut [u32], tail: &mut usize, index: usize, cells: u64) {
    let patch = &mut patches[index];
    if cells & patch.dry != 0 {
        queue[*tail & (queue.len() - 1)] = index as u32;
        *tail += usize::from(patch.wet == 0);
        patch.wet |= cells & patch.dry;
    }
}

/// The top left of a patch, as far as it has `rows` and `columns` on the map.
#[inline(always)]
fn corner(rows: usize, columns: usize) -> u64 {
    (u64::MAX >> (64 - 8 * rows.min(8))) & (LEFT_EDGE * (0xff >> (8 - columns.min(8))))
}

/// The eight rows of the patch whose first cell is `first`. What lies off the map is arbitrary.
#[inline(always)]
fn gather(cells: &[u8], first: usize, width: usize) -> [u64; 8] {
    // Told that the width is small, the compiler needs only one bounds check for all eight.
    let width = width as u32 as usize;
    let Some(block) = cells[first..].get(..7 * width + 8) else { return gather_at_end(&cells[first..], width) };
    let row = |row: usize| u64::from_le_bytes(*block[row * width..].first_chunk().expect("within the block"));
    [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]
}

#[inline(always)]
fn gather_at_end(cells: &[u8], width: usize) -> [u64; 8] {
    let mut rows = [0; 8];
    for (row, word) in rows.iter_mut().enumerate() {
        let rest = cells.get(row * width..).unwrap_or_default();
        *word = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
    }
    rows
}
