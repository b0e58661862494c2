//! The patches of one grid, and the queue that runs over them.
//!
//! All of it is inlined into each vector path's kernel, so that it is compiled for that path.

use super::bitboard::{LANES, LEFT_EDGE, RIGHT_EDGE, TOP_EDGE, fill, fill_all};
use super::patch::{Patch, Visit};
use crate::graph::Meter;
use crate::machine::{Lookup, with_capacity};
use crate::model::{Grid, Position, Tile};
use crate::search::Stop;
use crate::search::closure::ledger::{Ledger, OPEN};

/// With fewer patches queued, as in a maze, one at a time is quicker.
const FEWEST_LANES: usize = 4;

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
    /// How many more patches may be visited alone before all are surveyed. A lone visit waits for
    /// its look-up and is often wasted on a wall, so a long run of them pays for a pass over all.
    patience: isize,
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
            let patch = |left: usize, columns| Patch::new(top * width + left, corner(height - top, columns));
            let last = stride - 2;
            patches.extend((0..last).map(|column| patch(8 * column, 8)));
            patches.extend([patch(8 * last, width - 8 * last), Patch::default()]);
        }
        patches.resize(rows * stride, Patch::default());
        let queue = vec![0; patches.len().next_power_of_two()];
        Self {
            cells,
            height,
            width,
            stride,
            patches,
            queue,
            head: 0,
            tail: 0,
            blocked: Vec::with_capacity(256),
            patience: (16 + rows * stride / 32) as isize,
        }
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
        let (cells, blocked, mut patience) = ((self.cells, self.width), &mut self.blocked, self.patience);
        while head != tail && head - first < 1 << 12 {
            let queued = |place: usize| queue[place & (queue.len() - 1)] as usize;
            if tail - head < FEWEST_LANES {
                if patience <= 0 {
                    patience = isize::MAX;
                    let marks = *ledger.marks();
                    for patch in patches.iter_mut().filter(|patch| patch.dry != 0) {
                        patch.survey(cells, &marks, lookup);
                    }
                }
                let index = queued(head);
                head += 1;
                let patch = &mut patches[index];
                let flooded = if patch.is_plain {
                    let flooded = fill(std::mem::take(&mut patch.wet) & patch.dry, patch.dry);
                    patch.dry &= !flooded;
                    flooded
                } else {
                    let visit = patch.begin(cells, ledger, lookup);
                    let flooded = fill(visit.seeds, visit.open);
                    patch.end(visit, flooded, cells, ledger, || blocked.push(index as u32))?;
                    flooded
                };
                let visits;
                (tail, visits) = run_on(patches, queue, tail, (index, stride), flooded);
                patience -= visits;
                continue;
            }
            let (count, mut indices, mut visits) = (LANES.min(tail - head), [0; LANES], [Visit::default(); LANES]);
            let (mut flooded, mut open) = ([0; LANES], [0; LANES]);
            for lane in 0..count {
                indices[lane] = queued(head + lane);
                visits[lane] = patches[indices[lane]].begin(cells, ledger, lookup);
                (flooded[lane], open[lane]) = (visits[lane].seeds, visits[lane].open);
            }
            head += count;
            fill_all(&mut flooded, &open);
            for lane in 0..count {
                patches[indices[lane]]
                    .end(visits[lane], flooded[lane], cells, ledger, || blocked.push(indices[lane] as u32))?;
            }
            let mut woken = 0;
            for lane in 0..count {
                woken |= spill_evenly(patches, (indices[lane], stride), flooded[lane]) << (4 * lane);
            }
            let sides = overflow((stride, stride), 0).map(|(index, _)| index);
            while woken != 0 {
                let place = woken.trailing_zeros() as usize;
                queue[tail & (queue.len() - 1)] = (indices[place / 4] + sides[place % 4] - stride) as u32;
                (tail, woken) = (tail + 1, woken & (woken - 1));
            }
        }
        (self.head, self.tail, self.patience) = (head, tail, patience);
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

/// What `flooded` touches in the four patches around the one at `index`.
#[inline(always)]
fn overflow((index, stride): (usize, usize), flooded: u64) -> [(usize, u64); 4] {
    let (left, right) = ((flooded & LEFT_EDGE) << 7, (flooded & RIGHT_EDGE) >> 7);
    [(index - stride, flooded << 56), (index + stride, flooded >> 56), (index - 1, left), (index + 1, right)]
}

/// Spills `flooded`, and follows one way on through plain patches without queueing them. Where the
/// front is narrow, a right guess at the side lets the next flood start early. Returns the new
/// tail, and how many patches that was.
#[inline(always)]
fn run_on(
    patches: &mut [Patch],
    queue: &mut [u32],
    mut tail: usize,
    (mut index, stride): (usize, usize),
    mut flooded: u64,
) -> (usize, isize) {
    let mut visits = 0;
    loop {
        visits += 1;
        let [up, down, left, right] = overflow((index, stride), flooded);
        let leads_on = |(beside, cells): (usize, u64)| cells & patches[beside].dry != 0;
        // Spelt out so that the choice stays a branch, and the next patch is known before this one is done.
        let (next, cells) = if leads_on(up) {
            pour(patches, queue, &mut tail, down.0, down.1);
            pour(patches, queue, &mut tail, left.0, left.1);
            pour(patches, queue, &mut tail, right.0, right.1);
            up
        } else if leads_on(down) {
            pour(patches, queue, &mut tail, left.0, left.1);
            pour(patches, queue, &mut tail, right.0, right.1);
            down
        } else if leads_on(left) {
            pour(patches, queue, &mut tail, right.0, right.1);
            left
        } else if leads_on(right) {
            right
        } else {
            return (tail, visits);
        };
        let patch = &mut patches[next];
        if !patch.is_plain {
            pour(patches, queue, &mut tail, next, cells);
            return (tail, visits);
        }
        (index, flooded) = (next, fill(cells & patch.dry, patch.dry));
        patch.dry &= !flooded;
    }
}

/// Branches on no side: where the front is wide, there is nothing to guess from. Returns a bit for
/// each side whose patch must now be queued.
#[inline(always)]
fn spill_evenly(patches: &mut [Patch], from: (usize, usize), flooded: u64) -> u32 {
    let mut woken = 0;
    for (side, (index, cells)) in overflow(from, flooded).into_iter().enumerate() {
        let patch = &mut patches[index];
        woken |= u32::from((patch.wet == 0) & (cells & patch.dry != 0)) << side;
        patch.wet |= cells & patch.dry;
    }
    woken
}

/// The top left of a patch, as far as it has `rows` and `columns` on the map.
#[inline(always)]
fn corner(rows: usize, columns: usize) -> u64 {
    (u64::MAX >> (64 - 8 * rows.min(8))) & (LEFT_EDGE * (0xff >> (8 - columns.min(8))))
}
