//! One round of a breadth-first search over a topology, with no branch on what it finds.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{PlaceId, Position, Topology};
use crate::collections::BranchlessVec;

/// Finds the places that adjoin a frontier. Away from the edges a step is one addition.
pub(crate) struct Adjacency<'a> {
    topology: &'a Topology,
    offsets: Vec<u32>,
    outer: FixedBitSet,
}

impl<'a> Adjacency<'a> {
    pub(crate) fn new(topology: &'a Topology) -> Self {
        let (offsets, outer) = topology.inner_steps();
        Self { topology, offsets, outer }
    }

    /// Takes each step from each of `frontier` in turn, in the topology's order. `visit` gets the
    /// index in the frontier and the end of the step. It returns an entry, and whether to append
    /// that to `next`.
    #[inline(always)]
    pub(crate) fn expand<T: Copy + Default>(
        &self,
        frontier: impl ExactSizeIterator<Item = PlaceId>,
        next: &mut BranchlessVec<T>,
        mut visit: impl FnMut(usize, PlaceId) -> (T, bool),
    ) {
        let topology = self.topology;
        let mut left = frontier.len();
        let mut appender = next.appender(left * self.offsets.len());
        for (index, from) in frontier.enumerate() {
            left -= 1;
            if !self.outer.contains(from.index()) {
                let mut step = |offset: &u32| {
                    let (entry, is_kept) = visit(index, PlaceId(from.0.wrapping_add(*offset)));
                    appender.push_if(entry, is_kept);
                };
                // The usual number of directions is unrolled.
                match <&[u32; 4]>::try_from(&self.offsets[..]) {
                    Ok(four) => four.iter().for_each(&mut step),
                    Err(_) => self.offsets.iter().for_each(&mut step),
                }
                continue;
            }
            let ends = self.ends(topology.position(from));
            drop(appender);
            appender = next.appender(ends.len() + left * self.offsets.len());
            for to in ends {
                let (entry, is_kept) = visit(index, to);
                appender.push_if(entry, is_kept);
            }
        }
    }

    #[inline(never)]
    fn ends(&self, from: Position) -> SmallVec<[PlaceId; 8]> {
        let mut ends = SmallVec::new();
        self.topology.for_each_step(from, |_, to| ends.push(self.topology.place(to)));
        ends
    }
}
