//! Which cells have been visited in which layers.

use super::automaton::Layer;
use crate::graph::{Meter, OutOfBudget};
use crate::machine::zeroed;

/// Layers share a plane, one bit each, so that a cell's neighbouring layers are in one word. The
/// word's top bit is left free for the bulk step.
pub(super) const LAYERS_PER_PLANE: usize = 15;

/// How a visit in some layer is tested and recorded in its plane.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) bit: u16,
    /// Its own bit and those of the layers in its plane that hold all that it holds. Where holding
    /// more never hurts, an earlier visit in any of them makes this one pointless.
    pub(super) betters: u16,
}

pub(super) struct Visited {
    pub(super) planes: Vec<Vec<u16>>,
    /// By layer.
    pub(super) marks: Vec<Mark>,
    cells: usize,
    more_never_hurts: bool,
}

impl Visited {
    pub(super) fn new(cells: usize, more_never_hurts: bool) -> Self {
        Self { planes: Vec::new(), marks: Vec::new(), cells, more_never_hurts }
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.cells * self.planes.len() + size_of::<Mark>() * self.marks.len()
    }

    /// Makes room for the layers that are new.
    #[inline]
    pub(super) fn admit(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        (self.marks.len()..layers.len()).try_for_each(|_| self.admit_one(layers, meter))
    }

    #[cold]
    fn admit_one(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        let (id, place) = (self.marks.len(), self.marks.len() % LAYERS_PER_PLANE);
        if place == 0 {
            meter.check(self.bytes() + 2 * self.cells)?;
            self.planes.push(zeroed(self.cells));
        }
        let mut mark = Mark { bit: 1 << place, betters: 1 << place };
        for other in (id - place..id).filter(|_| self.more_never_hurts) {
            if layers[other].inventory.covers(&layers[id].inventory) {
                mark.betters |= self.marks[other].bit;
            } else if layers[id].inventory.covers(&layers[other].inventory) {
                self.marks[other].betters |= mark.bit;
            }
        }
        self.marks.push(mark);
        Ok(())
    }

    #[inline]
    pub(super) fn contains(&self, cell: u32, layer: u32) -> bool {
        self.planes[layer as usize / LAYERS_PER_PLANE][cell as usize] & self.marks[layer as usize].betters != 0
    }

    /// Returns whether the visit is worth making.
    #[inline]
    pub(super) fn insert(&mut self, cell: u32, layer: u32) -> bool {
        let is_new = !self.contains(cell, layer);
        self.planes[layer as usize / LAYERS_PER_PLANE][cell as usize] |= self.marks[layer as usize].bit;
        is_new
    }
}
