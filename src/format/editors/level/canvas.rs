//! What lies in each cell of a puzzle.
//!
//! A cell holds a *stack* of *pieces*, which are numbers that the caller gives a meaning. Stacks
//! are linked lists that are hash-consed: cells with the same pieces share one stack, so a cell
//! takes four bytes, and later work is done once for each stack.

use std::iter::successors;

use crate::error::Error;
use crate::format::editors::geometry::{MapCell, MapRect};
use crate::model::Grid;

/// The most cells that the tiles and objects of one puzzle may cover, counting overlaps.
const MAX_STROKES: u64 = 256 << 20;
const MAX_STACKS: usize = 4 << 20;
/// The most tiles and objects in one cell.
const MAX_HEIGHT: u16 = 256;

/// The stack of a cell that belongs to no room.
pub(super) const VOID: u32 = 0;
/// The stack of a cell that holds nothing.
pub(super) const BARE: u32 = 1;

#[derive(Clone, Copy, Default)]
struct StackNode {
    below: u32,
    top: u32,
    height: u16,
}

pub(super) struct Canvas {
    area: MapRect,
    /// Each cell's stack, in reading order.
    pub(super) cells: Vec<u32>,
    stacks: Vec<StackNode>,
    by_parts: foldhash::HashMap<(u32, u32), u32>,
    /// The last stack and piece put together, and what they made: neighbours are mostly alike.
    recent: Option<((u32, u32), u32)>,
    strokes: u64,
}

impl Canvas {
    pub(super) fn new(area: &MapRect) -> Result<Self, Error> {
        Grid::check_memory::<u32>(area.size() as usize)?;
        Ok(Self {
            area: area.clone(),
            cells: vec![VOID; area.size() as usize],
            stacks: vec![StackNode::default(); 2],
            by_parts: Default::default(),
            recent: None,
            strokes: 0,
        })
    }

    fn index(&self, (x, y): MapCell) -> usize {
        ((y - self.area.y.start) * self.area.width() + x - self.area.x.start) as usize
    }

    pub(super) fn stack_at(&self, cell: MapCell) -> u32 {
        if self.area.contains(cell) { self.cells[self.index(cell)] } else { VOID }
    }

    /// Whether `cell` belongs to a room, and has a neighbour that does not.
    pub(super) fn is_on_rim(&self, cell @ (x, y): MapCell) -> bool {
        let is_void = |cell| self.stack_at(cell) == VOID;
        !is_void(cell) && [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().any(is_void)
    }

    /// Each stack that is in use, with the first cell that has it.
    pub(super) fn used_stacks(&self) -> Vec<(u32, MapCell)> {
        let mut is_seen = vec![false; self.stacks.len()];
        let mut used = Vec::new();
        for (y, row) in (self.area.y.start..).zip(self.cells.chunks(self.area.width() as usize)) {
            for (x, &stack) in (self.area.x.start..).zip(row) {
                if !is_seen[stack as usize] {
                    is_seen[stack as usize] = true;
                    used.push((stack, (x, y)));
                }
            }
        }
        used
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
    pub(super) fn open(&mut self, area: &MapRect) {
        for y in area.y.clone() {
            let start = self.index((area.x.start, y));
            self.cells[start..][..area.width() as usize].fill(BARE);
        }
    }

    /// Puts `piece` on each cell of `area` that belongs to a room.
    pub(super) fn paint(&mut self, area: &MapRect, piece: usize) -> Result<(), Error> {
        let area = area.within(&self.area);
        self.spend(area.size())?;
        for y in area.y {
            for x in area.x.clone() {
                self.put((x, y), piece)?;
            }
        }
        Ok(())
    }

    /// Puts `piece` on a cell of the canvas.
    #[inline]
    pub(super) fn put(&mut self, cell: MapCell, piece: usize) -> Result<(), Error> {
        let index = self.index(cell);
        let parts = (self.cells[index], piece as u32);
        self.cells[index] = match self.recent {
            Some((same, stack)) if same == parts => stack,
            _ => self.stack(parts)?,
        };
        Ok(())
    }

    /// The stack that has the piece `top` on the stack `below`.
    fn stack(&mut self, (below, top): (u32, u32)) -> Result<u32, Error> {
        let under = self.stacks[below as usize];
        if below == VOID || (under.height > 0 && under.top == top) {
            return Ok(below);
        }
        let stack = *self.by_parts.entry((below, top)).or_insert(self.stacks.len() as u32);
        if stack as usize == self.stacks.len() {
            if under.height == MAX_HEIGHT {
                return Err(Error::new(format!(
                    "a cell holds more tiles and objects than the limit of {MAX_HEIGHT}"
                )));
            }
            if self.stacks.len() == MAX_STACKS {
                return Err(Error::new(format!(
                    "tiles and objects overlap in more ways than the limit of {MAX_STACKS}"
                )));
            }
            self.stacks.push(StackNode { below, top, height: under.height + 1 });
        }
        self.recent = Some(((below, top), stack));
        Ok(stack)
    }
}
