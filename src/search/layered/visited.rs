//! Which cells have been visited in which layers.

use super::automaton::Layer;
use crate::graph::{Meter, OutOfBudget};
use crate::machine::zeroed;

/// Layers share a plane, one bit each, so that a cell's neighbouring layers are in one word.
const LAYERS_PER_PLANE: usize = u16::BITS as usize;

/// Where a layer's bits are.
#[derive(Clone, Copy, Default)]
pub(super) struct Shelf {
    /// Where its plane starts.
    pub(super) plane: usize,
    pub(super) bit: u16,
    /// Its own bit and those of the layers in its plane that hold all that it holds. Where holding
    /// more never hurts, an earlier visit in any of them makes this one pointless.
    pub(super) betters: u16,
}

pub(super) struct Visited {
    pub(super) planes: Vec<u16>,
    /// By layer.
    pub(super) shelves: Vec<Shelf>,
    cells: usize,
    more_never_hurts: bool,
}

impl Visited {
    pub(super) fn new(cells: usize, more_never_hurts: bool) -> Self {
        Self { planes: Vec::new(), shelves: Vec::new(), cells, more_never_hurts }
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.planes.len() + size_of::<Shelf>() * self.shelves.len()
    }

    /// Makes room for the layers that are new.
    #[inline]
    pub(super) fn admit(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        (self.shelves.len()..layers.len()).try_for_each(|_| self.admit_one(layers, meter))
    }

    #[cold]
    fn admit_one(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        let (id, place) = (self.shelves.len(), self.shelves.len() % LAYERS_PER_PLANE);
        if place == 0 {
            meter.check(self.bytes() + 2 * self.cells)?;
            if id == 0 {
                self.planes = zeroed(self.cells)
            } else {
                self.planes.resize(self.planes.len() + self.cells, 0)
            }
        }
        let mut shelf = Shelf { plane: self.planes.len() - self.cells, bit: 1 << place, betters: 1 << place };
        for other in (id - place..id).filter(|_| self.more_never_hurts) {
            if layers[other].inventory.covers(&layers[id].inventory) {
                shelf.betters |= self.shelves[other].bit;
            } else if layers[id].inventory.covers(&layers[other].inventory) {
                self.shelves[other].betters |= shelf.bit;
            }
        }
        self.shelves.push(shelf);
        Ok(())
    }

    #[inline]
    pub(super) fn contains(&self, cell: u32, layer: u32) -> bool {
        let shelf = self.shelves[layer as usize];
        self.planes[shelf.plane + cell as usize] & shelf.betters != 0
    }

    /// Returns whether the visit is worth making.
    #[inline]
    pub(super) fn insert(&mut self, cell: u32, layer: u32) -> bool {
        let (is_new, shelf) = (!self.contains(cell, layer), self.shelves[layer as usize]);
        self.planes[shelf.plane + cell as usize] |= shelf.bit;
        is_new
    }
}
