//! The chunks of one grid, and the queue that runs over them.
//!
//! The parent module defines *chunk*, *seed*, *classified* and *stale*. A row is *pending* while it
//! has seeds that have not been spread. *Special* cells are those that must be entered one by one,
//! such as keys, and *marked* cells are those that need only be counted.
//!
//! The invariant is that a chunk with a pending row is in the queue, or is being visited. Keys are
//! never lost, so the flood ends on the same cells in whatever order the chunks are visited. All of
//! this is inlined into the kernel of each vector path, so that it is compiled for that path.

use std::collections::VecDeque;

use super::chunk::{COLUMNS, Chunk, ROWS};
use super::grid::ByteGrid;
use crate::bits::lowest;
use crate::budget::Meter;
use crate::huge_pages::with_capacity;
use crate::model::Position;
use crate::search::Stop;
use crate::search::closure::FloodState;
use crate::simd::Instructions;

/// The number of the slot that stands for all that is off the map. The others follow it in reading
/// order.
const OFF_MAP: usize = 0;

/// The place of a chunk in the grid. The chunk itself is made only when the flood comes there.
#[derive(Clone, Copy, Default)]
struct ChunkSlot {
    /// The index of its chunk, once that is made.
    chunk: Option<u32>,
    /// The slots above, below, to the left and to the right.
    neighbors: [u32; 4],
    is_queued: bool,
}

pub(super) struct ChunkFlood<'a> {
    grid: ByteGrid<'a>,
    /// In the order in which they were made.
    chunks: Vec<Chunk>,
    slots: Vec<ChunkSlot>,
    /// The slots to visit.
    queue: VecDeque<u32>,
    /// The slots whose chunks are classified and may still have shut cells.
    with_shut_cells: Vec<u32>,
}

impl<'a> ChunkFlood<'a> {
    fn slot_count(grid: ByteGrid) -> usize {
        1 + grid.height.div_ceil(ROWS) * grid.width.div_ceil(COLUMNS)
    }

    /// The memory that a flood of the whole grid takes.
    pub(super) fn bytes_for(grid: ByteGrid) -> usize {
        let bytes_per_slot = size_of::<Chunk>() + size_of::<ChunkSlot>() + 2 * size_of::<u32>();
        Self::slot_count(grid).saturating_mul(bytes_per_slot)
    }

    #[inline(always)]
    pub(super) fn new(grid: ByteGrid<'a>) -> Self {
        let down = grid.height.div_ceil(ROWS);
        let across = grid.width.div_ceil(COLUMNS);
        let count = Self::slot_count(grid);
        let mut slots = Vec::with_capacity(count);
        slots.push(ChunkSlot::default());
        for row in 0..down {
            for column in 0..across {
                let slot = slots.len();
                let neighbors = [
                    if row > 0 { slot - across } else { OFF_MAP },
                    if row + 1 < down { slot + across } else { OFF_MAP },
                    if column > 0 { slot - 1 } else { OFF_MAP },
                    if column + 1 < across { slot + 1 } else { OFF_MAP },
                ];
                let neighbors = neighbors.map(|slot| slot as u32);
                slots.push(ChunkSlot { neighbors, ..ChunkSlot::default() });
            }
        }
        Self {
            grid,
            chunks: with_capacity(count),
            slots,
            queue: VecDeque::with_capacity(count),
            with_shut_cells: Vec::with_capacity(count),
        }
    }

    /// The chunk of a slot. It is made when it is first needed, and so is still in the cache then.
    #[inline(always)]
    fn chunk(&mut self, slot: usize) -> &mut Chunk {
        debug_assert_ne!(slot, OFF_MAP);
        if let Some(index) = self.slots[slot].chunk {
            return &mut self.chunks[index as usize];
        }
        self.make_chunk(slot)
    }

    #[cold]
    fn make_chunk(&mut self, slot: usize) -> &mut Chunk {
        let across = self.grid.width.div_ceil(COLUMNS);
        let top = (slot - 1) / across * ROWS;
        let left = (slot - 1) % across * COLUMNS;
        let index = self.chunks.len();
        self.slots[slot].chunk = Some(index as u32);
        Chunk::push(&mut self.chunks, self.grid, top, left);
        &mut self.chunks[index]
    }

    /// The slot of a cell, its row in the chunk, and its bit in that row.
    #[inline(always)]
    fn locate(&self, row: usize, column: usize) -> (usize, usize, u64) {
        let slot = 1 + row / ROWS * self.grid.width.div_ceil(COLUMNS) + column / COLUMNS;
        (slot, row % ROWS, 1 << (column % COLUMNS))
    }

    /// Seeds `columns` in `rows` of a chunk. Returns true if the caller must now queue its slot.
    #[inline(always)]
    fn seed_unqueued(&mut self, slot: usize, rows: u64, columns: u64) -> bool {
        if slot == OFF_MAP || rows == 0 || columns == 0 || !self.chunk(slot).seed(rows, columns) {
            return false;
        }
        !std::mem::replace(&mut self.slots[slot].is_queued, true)
    }

    #[inline(always)]
    fn seed(&mut self, slot: usize, rows: u64, columns: u64) {
        if self.seed_unqueued(slot, rows, columns) {
            self.queue.push_back(slot as u32);
        }
    }

    /// Chunks side by side read the same cache lines of the grid, so these are visited first.
    #[inline(always)]
    fn seed_sideways(&mut self, slot: usize, rows: u64, column: usize) {
        if self.seed_unqueued(slot, rows, 1 << column) {
            self.queue.push_front(slot as u32);
        }
    }

    #[inline(always)]
    pub(super) fn seed_cell(&mut self, cell: Position) {
        let (slot, row, bit) = self.locate(cell.row as usize, cell.column as usize);
        self.seed(slot, 1 << row, bit);
    }

    /// Seeds every cell on the map's edge.
    #[inline(always)]
    pub(super) fn seed_border(&mut self) {
        let ByteGrid { height, width, .. } = self.grid;
        for left in (0..width).step_by(COLUMNS) {
            for edge in [0, height - 1] {
                let (slot, row, _) = self.locate(edge, left);
                self.seed(slot, 1 << row, u64::MAX);
            }
        }
        for top in (0..height).step_by(ROWS) {
            for edge in [0, width - 1] {
                let (slot, _, bit) = self.locate(top, edge);
                self.seed(slot, lowest(ROWS.min(height - top)), bit);
            }
        }
    }

    pub(super) fn has_reached(&self, cell: Position) -> bool {
        let (slot, row, bit) = self.locate(cell.row as usize, cell.column as usize);
        let Some(index) = self.slots[slot].chunk else { return false };
        self.chunks[index as usize].flooded(row) & bit != 0
    }

    /// Whether the flood has entered a cell on the map's edge.
    pub(super) fn has_reached_border(&self) -> bool {
        let last_row = self.grid.height as u32 - 1;
        let last_column = self.grid.width as u32 - 1;
        let reached = |row, column| self.has_reached(Position::new(row, column));
        (0..=last_row).any(|row| reached(row, 0) || reached(row, last_column))
            || (0..=last_column).any(|column| reached(0, column) || reached(last_row, column))
    }

    #[inline(always)]
    pub(super) fn marked_cells_reached(&self) -> u64 {
        let mut total = 0;
        for chunk in &self.chunks {
            total += chunk.marked_cells_reached();
        }
        total
    }

    /// Floods until nothing more can be reached.
    #[inline(always)]
    pub(super) fn spread(
        &mut self,
        state: &mut FloodState,
        meter: &mut Meter,
        instructions: impl Instructions,
    ) -> Result<(), Stop> {
        while !self.queue.is_empty() {
            while let Some(slot) = self.queue.pop_front() {
                self.visit(slot as usize, state, instructions)?;
                // The memory of all chunks was checked before the flood began.
                meter.spend(1, || 0)?;
            }
            self.queue_opened_doors(state, instructions);
        }
        Ok(())
    }

    /// Brings every stale chunk up to date, and queues those in which a door has opened beside the
    /// flood.
    #[inline(always)]
    fn queue_opened_doors(&mut self, state: &FloodState, instructions: impl Instructions) {
        let grid = self.grid;
        let mut kept = 0;
        for index in 0..self.with_shut_cells.len() {
            let slot = self.with_shut_cells[index];
            let chunk = self.chunk(slot as usize);
            chunk.refresh(grid, state, instructions);
            let has_shut_cells = chunk.has_shut_cells();
            if chunk.is_pending() {
                self.slots[slot as usize].is_queued = true;
                self.queue.push_back(slot);
            }
            self.with_shut_cells[kept] = slot;
            kept += usize::from(has_shut_cells);
        }
        self.with_shut_cells.truncate(kept);
    }

    /// Floods one chunk as far as it can be, and seeds its neighbours.
    #[inline(always)]
    fn visit(
        &mut self,
        slot: usize,
        state: &mut FloodState,
        instructions: impl Instructions,
    ) -> Result<(), Stop> {
        self.slots[slot].is_queued = false;
        if !self.chunk(slot).is_classified() {
            self.with_shut_cells.push(slot as u32);
        }
        let grid = self.grid;
        let [above, below, left, right] = self.slots[slot].neighbors.map(|slot| slot as usize);
        let chunk = self.chunk(slot);

        // Doors close by are opened first, so that other chunks are classified with more keys held.
        let mut flooded_columns = 0;
        loop {
            chunk.refresh(grid, state, instructions);
            if !chunk.is_pending() {
                break;
            }
            let columns = chunk.flood(instructions);
            chunk.enter_special_cells(columns, grid, state)?;
            flooded_columns |= columns;
        }

        // A whole row is sent in one word, but a column bit by bit, so only its new rows are sent.
        let top_row = chunk.flooded(0);
        let bottom_row = chunk.flooded(ROWS - 1);
        self.seed(above, 1 << (ROWS - 1), top_row);
        self.seed(below, 1, bottom_row);
        if flooded_columns & 1 != 0 && left != OFF_MAP {
            let rows = self.chunk(slot).new_rows_at_edge::<false>();
            self.seed_sideways(left, rows, COLUMNS - 1);
        }
        if flooded_columns >> (COLUMNS - 1) != 0 && right != OFF_MAP {
            let rows = self.chunk(slot).new_rows_at_edge::<true>();
            self.seed_sideways(right, rows, 0);
        }
        Ok(())
    }
}
