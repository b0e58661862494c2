//! Which cells have been visited in which layers.

use std::cell::Cell;

use super::automaton::Layer;
use super::patch::{Patch, locate};
use crate::budget::{Meter, OutOfBudget};

/// How many earlier layers a new one is compared with.
const NEIGHBOURS: usize = 16;

pub(super) struct Visited {
    patches: usize,
    /// By layer, then by patch.
    cells: Vec<Box<[Cell<Patch>]>>,
    /// For each layer, one that holds all that it holds, or else itself. Where holding more never
    /// hurts, an earlier visit there makes one here pointless.
    betters: Vec<usize>,
    more_never_hurts: bool,
}

/// The visits of one layer.
#[derive(Clone, Copy)]
pub(super) struct Visits<'a> {
    own: &'a [Cell<Patch>],
    better: &'a [Cell<Patch>],
}

impl Visits<'_> {
    /// Visits `cells` of a patch, and returns those for which that is worth it.
    #[inline(always)]
    pub(super) fn insert(self, patch: usize, cells: Patch) -> Patch {
        // The better's visits are kept too, and so reach the layers to which this one is the better.
        let known = self.own[patch].get() | self.better[patch].get();
        self.own[patch].set(known | cells);
        cells & !known
    }
}

impl Visited {
    pub(super) fn new(patches: usize, more_never_hurts: bool) -> Self {
        Self { patches, cells: Vec::new(), betters: Vec::new(), more_never_hurts }
    }

    pub(super) fn bytes(&self) -> usize {
        self.cells.len() * self.bytes_per_layer()
    }

    fn bytes_per_layer(&self) -> usize {
        size_of::<Patch>() * self.patches + 64
    }

    /// Makes room for the layers that are new.
    #[inline]
    pub(super) fn admit(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        (self.cells.len()..layers.len()).try_for_each(|_| self.admit_one(layers, meter))
    }

    #[cold]
    fn admit_one(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        meter.check(self.bytes() + self.bytes_per_layer())?;
        let id = self.cells.len();
        self.cells.push(vec![Cell::default(); self.patches].into());
        self.betters.push(id);
        let is_comparable =
            |&other: &usize| self.more_never_hurts && layers[other].momentum == layers[id].momentum;
        for other in (id.saturating_sub(NEIGHBOURS)..id).filter(is_comparable) {
            if layers[other].inventory.covers(&layers[id].inventory) {
                self.betters[id] = other;
            } else if self.betters[other] == other
                && layers[id].inventory.covers(&layers[other].inventory)
            {
                self.betters[other] = id;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn of(&self, layer: u32) -> Visits<'_> {
        let cells = |layer: usize| &self.cells[layer][..self.patches];
        Visits { own: cells(layer as usize), better: cells(self.betters[layer as usize]) }
    }

    #[inline]
    pub(super) fn contains(&self, cell: u32, layer: u32) -> bool {
        let ((patch, bit), Visits { own, better }) = (locate(cell), self.of(layer));
        own[patch].get().contains(bit) || better[patch].get().contains(bit)
    }

    /// Returns whether the visit is worth making.
    #[inline]
    pub(super) fn insert(&mut self, cell: u32, layer: u32) -> bool {
        let (patch, bit) = locate(cell);
        self.of(layer).insert(patch, Patch::only(bit)).has_any()
    }
}
