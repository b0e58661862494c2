//! What lies in each cell. Cells that hold the same pieces share one stack.

use std::iter::successors;

use crate::error::Error;
use crate::format::editors::map::Patch;
use crate::format::editors::shape::{Area, Cell, cell_at, middles};
use crate::model::Grid;

/// The most cells that the tiles and objects of one puzzle may cover, counting overlaps.
const MAX_STROKES: u64 = 256 << 20;
const MAX_STACKS: usize = 4 << 20;
/// The most tiles and objects in one cell.
const TALLEST: u16 = 256;

/// The stack of a cell that belongs to no room.
pub(super) const VOID: u32 = 0;
/// The stack of a cell that holds nothing.
pub(super) const BARE: u32 = 1;

#[derive(Clone, Copy, Default)]
struct Stack {
    below: u32,
    top: u32,
    height: u16,
}

pub(super) struct Canvas {
    area: Area,
    /// Each cell's stack, in reading order.
    pub(super) cells: Vec<u32>,
    stacks: Vec<Stack>,
    by_parts: foldhash::HashMap<(u32, u32), u32>,
    /// The last stack and piece put together, and what they made: neighbours are mostly alike.
    recent: Option<((u32, u32), u32)>,
    strokes: u64,
}

impl Canvas {
    pub(super) fn new(area: &Area) -> Result<Self, Error> {
        Grid::check_memory::<u32>(area.size() as usize)?;
        let (cells, stacks) = (vec![VOID; area.size() as usize], vec![Stack::default(); 2]);
        Ok(Self {
            area: area.clone(),
            cells,
            stacks,
            by_parts: Default::default(),
            recent: None,
            strokes: 0,
        })
    }

    fn index(&self, (x, y): Cell) -> usize {
        ((y - self.area.y.start) * self.area.width() + x - self.area.x.start) as usize
    }

    pub(super) fn stack_at(&self, cell: Cell) -> u32 {
        if self.area.contains(cell) { self.cells[self.index(cell)] } else { VOID }
    }

    /// Whether `cell` belongs to a room, and has a neighbour that does not.
    pub(super) fn is_on_rim(&self, cell @ (x, y): Cell) -> bool {
        let is_void = |cell| self.stack_at(cell) == VOID;
        !is_void(cell) && [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().any(is_void)
    }

    pub(super) fn stack_count(&self) -> usize {
        self.stacks.len()
    }

    /// The pieces of a stack, from the top down.
    pub(super) fn pieces(&self, stack: u32) -> impl Iterator<Item = usize> {
        let stacks = successors(Some(self.stacks[stack as usize]), |stack| {
            Some(self.stacks[stack.below as usize])
        });
        stacks.take_while(|stack| stack.height > 0).map(|stack| stack.top as usize)
    }

    /// Counts work before it is done.
    pub(super) fn spend(&mut self, strokes: u64) -> Result<(), Error> {
        self.strokes = self.strokes.saturating_add(strokes);
        match self.strokes > MAX_STROKES {
            true => Err(Error::new(format!(
                "tiles and objects cover more cells than the limit of {MAX_STROKES}"
            ))),
            false => Ok(()),
        }
    }

    /// Makes `area` part of a room.
    pub(super) fn open(&mut self, area: &Area) {
        for y in area.y.clone() {
            let start = self.index((area.x.start, y));
            self.cells[start..][..area.width() as usize].fill(BARE);
        }
    }

    /// Puts `piece` on each cell of `area` that belongs to a room.
    pub(super) fn paint(&mut self, area: &Area, piece: usize) -> Result<(), Error> {
        let area = area.within(&self.area);
        self.spend(area.size())?;
        area.y.clone().try_for_each(|y| area.x.clone().try_for_each(|x| self.put((x, y), piece)))
    }

    /// Puts `piece` on a cell of the canvas.
    #[inline]
    pub(super) fn put(&mut self, cell: Cell, piece: usize) -> Result<(), Error> {
        let index = self.index(cell);
        let parts = (self.cells[index], piece as u32);
        self.cells[index] = match self.recent {
            Some((same, stack)) if same == parts => stack,
            _ => self.stack(parts)?,
        };
        Ok(())
    }

    fn stack(&mut self, (below, top): (u32, u32)) -> Result<u32, Error> {
        let under = self.stacks[below as usize];
        if below == VOID || (under.height > 0 && under.top == top) {
            return Ok(below);
        }
        let stack = *self.by_parts.entry((below, top)).or_insert(self.stacks.len() as u32);
        if stack as usize == self.stacks.len() {
            if under.height == TALLEST {
                return Err(Error::new(format!(
                    "a cell holds more tiles and objects than the limit of {TALLEST}"
                )));
            }
            if self.stacks.len() == MAX_STACKS {
                return Err(Error::new(format!(
                    "tiles and objects overlap in more ways than the limit of {MAX_STACKS}"
                )));
            }
            self.stacks.push(Stack { below, top, height: under.height + 1 });
        }
        self.recent = Some(((below, top), stack));
        Ok(stack)
    }
}

impl Patch {
    /// The cells of `room` whose middles it holds.
    pub(super) fn area(&self, room: &Area) -> Area {
        // A cell wider on each side, as rounding is left to `each_tile`.
        let span =
            |from: f64, tiles: usize| middles(from - 1.0, from + 1.0 + tiles as f64 * self.scale);
        Area { x: span(self.corner.0, self.width), y: span(self.corner.1, self.height()) }
            .within(room)
    }

    /// Calls `visit` with each cell of `room` that has a tile at its middle, and that tile's kind.
    pub(super) fn each_tile(
        &self,
        room: &Area,
        mut visit: impl FnMut(Cell, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let source = |cell: i64, from: f64, tiles: usize| {
            let index = usize::try_from(cell_at((cell as f64 + 0.5 - from) / self.scale)).ok();
            index.filter(|&index| index < tiles).map(|index| (cell, index))
        };
        let Area { x, y } = self.area(room);
        let columns: Vec<(i64, usize)> =
            x.filter_map(|x| source(x, self.corner.0, self.width)).collect();
        for (y, row) in y.filter_map(|y| source(y, self.corner.1, self.height())) {
            for &(x, column) in &columns {
                if let Some(kind) = self.tiles[row * self.width + column].checked_sub(1) {
                    visit((x, y), kind as usize)?;
                }
            }
        }
        Ok(())
    }
}
