//! Which cells have been visited in which layers.

use super::automaton::Layer;
use super::plan::{ALWAYS, Plan};
use crate::graph::{Meter, OutOfBudget};

/// How a visit in some layer is tested and recorded in a cell's word.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) bit: u16,
    /// Its own bit and those of the layers in its plane that hold all that it holds. Where holding
    /// more never hurts, an earlier visit in any of them makes this one pointless.
    pub(super) betters: u16,
}

pub(super) struct Visited<'a> {
    plan: &'a Plan<'a>,
    /// A word for each cell, in which several layers have a bit each.
    pub(super) planes: Vec<Vec<u16>>,
    /// By layer: its plane and its mark.
    pub(super) marks: Vec<(usize, Mark)>,
    more_never_hurts: bool,
}

impl<'a> Visited<'a> {
    pub(super) fn new(plan: &'a Plan, more_never_hurts: bool) -> Self {
        Self { plan, planes: vec![plan.lay_out()], marks: Vec::new(), more_never_hurts }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.planes[0][..]) * self.planes.len() + size_of_val(&self.marks[..])
    }

    /// Makes room for the layers that are new.
    #[inline]
    pub(super) fn admit(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        (self.marks.len()..layers.len()).try_for_each(|_| self.admit_one(layers, meter))
    }

    #[cold]
    fn admit_one(&mut self, layers: &[Layer], meter: &mut Meter) -> Result<(), OutOfBudget> {
        let (id, per_plane) = (self.marks.len(), self.plan.layers_per_plane() as usize);
        let (plane, place) = (id / per_plane, id % per_plane);
        if plane == self.planes.len() {
            meter.check(self.bytes() + size_of_val(&self.planes[0][..]))?;
            let unvisited = ALWAYS | self.plan.class_mask();
            self.planes.push(self.planes[0].iter().map(|word| word & unvisited).collect());
        }
        let bit = 1 << self.plan.class_bits << place;
        let mut mark = Mark { bit, betters: bit };
        for other in (id - place..id).filter(|_| self.more_never_hurts) {
            if layers[other].inventory.covers(&layers[id].inventory) {
                mark.betters |= self.marks[other].1.bit;
            } else if layers[id].inventory.covers(&layers[other].inventory) {
                self.marks[other].1.betters |= bit;
            }
        }
        self.marks.push((plane, mark));
        Ok(())
    }

    #[inline]
    pub(super) fn class(&self, cell: u32) -> u8 {
        (self.planes[0][cell as usize] & self.plan.class_mask()) as u8
    }

    #[inline]
    pub(super) fn contains(&self, cell: u32, layer: u32) -> bool {
        let (plane, mark) = self.marks[layer as usize];
        self.planes[plane][cell as usize] & mark.betters != 0
    }

    /// Returns whether the visit is worth making.
    #[inline]
    pub(super) fn insert(&mut self, cell: u32, layer: u32) -> bool {
        let (is_new, (plane, mark)) = (!self.contains(cell, layer), self.marks[layer as usize]);
        self.planes[plane][cell as usize] |= mark.bit;
        is_new
    }
}
