//! The panels of one grid, and the queue that runs over them.
//!
//! All of it is inlined into each vector path's kernel, so that it is compiled for that path.

use std::collections::VecDeque;

use super::panel::{COLUMNS, Cells, Panel, ROWS};
use crate::bits::lowest;
use crate::budget::Meter;
use crate::huge_pages::with_capacity;
use crate::model::{Grid, Position};
use crate::search::Stop;
use crate::search::closure::ledger::Ledger;
use crate::simd::Instructions;

/// The number of the one site that stands for all that is off the map. The others follow in reading order.
const MARGIN: usize = 0;

/// Where a panel lies, or will once the flood has come that far.
#[derive(Clone, Copy, Default)]
struct Site {
    /// The number of its panel.
    panel: Option<u32>,
    /// The sites above, below, to the left and to the right.
    beside: [u32; 4],
    is_queued: bool,
}

pub(super) struct Flood<'a> {
    cells: Cells<'a>,
    height: usize,
    panels: Vec<Panel>,
    sites: Vec<Site>,
    queue: VecDeque<u32>,
    /// The panels that have been read and have shut cells.
    unsettled: Vec<u32>,
}

impl<'a> Flood<'a> {
    /// Panels down and across.
    fn size(grid: &Grid) -> (usize, usize) {
        ((grid.height() as usize).div_ceil(ROWS), (grid.width() as usize).div_ceil(COLUMNS))
    }

    pub(super) fn bytes(grid: &Grid) -> usize {
        let (down, across) = Self::size(grid);
        (down * across + 1) * (size_of::<Panel>() + size_of::<Site>() + 2 * size_of::<u32>())
    }

    #[inline(always)]
    pub(super) fn new(grid: &Grid, cells: &'a [u8]) -> Self {
        let ((down, across), height, width) =
            (Self::size(grid), grid.height() as usize, grid.width() as usize);
        let count = down * across + 1;
        let mut sites = Vec::with_capacity(count);
        sites.push(Site::default());
        for (row, column) in (0..down).flat_map(|row| (0..across).map(move |column| (row, column)))
        {
            let index = sites.len();
            let beside = [
                if row > 0 { index - across } else { MARGIN },
                if row + 1 < down { index + across } else { MARGIN },
                if column > 0 { index - 1 } else { MARGIN },
                if column + 1 < across { index + 1 } else { MARGIN },
            ];
            sites.push(Site { beside: beside.map(|index| index as u32), ..Site::default() });
        }
        let (queue, unsettled) = (VecDeque::with_capacity(count), Vec::with_capacity(count));
        Self {
            cells: (cells, width),
            height,
            panels: with_capacity(count),
            sites,
            queue,
            unsettled,
        }
    }

    /// The panel of a site, which is made when it is first needed, and so is still in the cache then.
    #[inline(always)]
    fn panel(&mut self, site: usize) -> &mut Panel {
        let (width, panels) = (self.cells.1, &mut self.panels);
        let number = *self.sites[site].panel.get_or_insert_with(|| {
            let across = width.div_ceil(COLUMNS);
            let (top, left) = ((site - 1) / across * ROWS, (site - 1) % across * COLUMNS);
            Panel::add(panels, top * width + left, self.height - top, width - left);
            panels.len() as u32 - 1
        });
        &mut panels[number as usize]
    }

    /// The site of a cell, its row there, and its bit.
    #[inline(always)]
    fn locate(&self, row: usize, column: usize) -> (usize, usize, u64) {
        let index = 1 + row / ROWS * self.cells.1.div_ceil(COLUMNS) + column / COLUMNS;
        (index, row % ROWS, 1 << (column % COLUMNS))
    }

    /// Wets `cells` in `rows` of a panel, and says whether it must now join the queue.
    #[inline(always)]
    fn wakes(&mut self, index: usize, rows: u64, cells: u64) -> bool {
        index != MARGIN
            && rows != 0
            && cells != 0
            && self.panel(index).pour(rows, cells)
            && !std::mem::replace(&mut self.sites[index].is_queued, true)
    }

    #[inline(always)]
    fn pour(&mut self, index: usize, rows: u64, cells: u64) {
        if self.wakes(index, rows, cells) {
            self.queue.push_back(index as u32);
        }
    }

    /// Panels side by side share lines of the cache, so these go first.
    #[inline(always)]
    fn pour_sideways(&mut self, index: usize, rows: u64, column: usize) {
        if self.wakes(index, rows, 1 << column) {
            self.queue.push_front(index as u32);
        }
    }

    #[inline(always)]
    pub(super) fn pour_on(&mut self, cell: Position) {
        let (index, row, bit) = self.locate(cell.row as usize, cell.column as usize);
        self.pour(index, 1 << row, bit);
    }

    #[inline(always)]
    pub(super) fn pour_on_border(&mut self) {
        let (height, width) = (self.height, self.cells.1);
        for (left, edge) in
            (0..width).step_by(COLUMNS).flat_map(|left| [(left, 0), (left, height - 1)])
        {
            let (index, row, _) = self.locate(edge, left);
            self.pour(index, 1 << row, u64::MAX);
        }
        for (top, edge) in (0..height).step_by(ROWS).flat_map(|top| [(top, 0), (top, width - 1)]) {
            let (index, _, bit) = self.locate(top, edge);
            self.pour(index, lowest(ROWS.min(height - top)), bit);
        }
    }

    /// Whether the flood has entered a cell on the map's edge.
    pub(super) fn touches_border(&self) -> bool {
        let (height, width) = (self.height as u32, self.cells.1 as u32);
        let rows =
            (0..height).flat_map(|row| [Position::new(row, 0), Position::new(row, width - 1)]);
        let columns = (0..width)
            .flat_map(|column| [Position::new(0, column), Position::new(height - 1, column)]);
        rows.chain(columns).any(|cell| self.has_reached(cell))
    }

    pub(super) fn has_reached(&self, cell: Position) -> bool {
        let (index, row, bit) = self.locate(cell.row as usize, cell.column as usize);
        self.sites[index]
            .panel
            .is_some_and(|number| self.panels[number as usize].flooded(row) & bit != 0)
    }

    /// How many `TALLY` cells the flood has entered.
    #[inline(always)]
    pub(super) fn tally(&self) -> u64 {
        let mut total = 0;
        for panel in &self.panels {
            total += panel.tally();
        }
        total
    }

    /// Floods until nothing more can be reached.
    #[inline(always)]
    pub(super) fn spread(
        &mut self,
        ledger: &mut Ledger,
        meter: &mut Meter,
        instructions: impl Instructions,
    ) -> Result<(), Stop> {
        while !self.queue.is_empty() {
            while let Some(index) = self.queue.pop_front() {
                self.visit(index as usize, ledger, instructions)?;
                meter.spend(1, || 0)?;
            }
            let mut kept = 0;
            for place in 0..self.unsettled.len() {
                let index = self.unsettled[place];
                let (cells, panel) = (self.cells, self.panel(index as usize));
                if panel.is_stale(ledger) {
                    panel.read(cells, ledger, instructions);
                }
                let is_settled = panel.is_settled();
                if panel.is_pending() {
                    self.sites[index as usize].is_queued = true;
                    self.queue.push_back(index);
                }
                self.unsettled[kept] = index;
                kept += usize::from(!is_settled);
            }
            self.unsettled.truncate(kept);
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        index: usize,
        ledger: &mut Ledger,
        instructions: impl Instructions,
    ) -> Result<(), Stop> {
        self.sites[index].is_queued = false;
        if self.panel(index).is_unread() {
            self.unsettled.push(index as u32);
        }
        let (cells, [above, below, left, right], panel) =
            (self.cells, self.sites[index].beside, self.panel(index));
        // Doors close by are opened first, so that the other panels are read with more keys in hand.
        let mut columns = 0;
        loop {
            if panel.is_stale(ledger) {
                panel.read(cells, ledger, instructions);
            }
            if !panel.is_pending() {
                break;
            }
            let flooded = panel.flood(instructions);
            panel.collect(flooded, cells, ledger)?;
            columns |= flooded;
        }
        let (top, bottom) = (panel.flooded(0), panel.flooded(ROWS - 1));
        self.pour(above as usize, 1 << (ROWS - 1), top);
        self.pour(below as usize, 1, bottom);
        if columns & 1 != 0 && left as usize != MARGIN {
            let rows = self.panel(index).spill::<false>();
            self.pour_sideways(left as usize, rows, COLUMNS - 1);
        }
        if columns >> (COLUMNS - 1) != 0 && right as usize != MARGIN {
            let rows = self.panel(index).spill::<true>();
            self.pour_sideways(right as usize, rows, 0);
        }
        Ok(())
    }
}
