//! The visits of one cost, by node and patch.

use crate::bits::members;
use crate::search::layered::patch::Patch;
use crate::search::layered::table::NodeId;

/// Patches with their numbers. None is empty, but a number may come more than once.
#[derive(Default)]
pub(super) struct PatchList {
    /// Past `count`, both hold leftovers.
    indices: Vec<u32>,
    cells: Vec<Patch>,
    count: usize,
}

impl PatchList {
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Patch)> {
        let pairs = self.indices[..self.count].iter().zip(&self.cells[..self.count]);
        pairs.map(|(&index, &cells)| (index as usize, cells))
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds those of `cells` that are in `bitmap`. `indices` has the number of each patch.
    #[inline(always)]
    pub(super) fn extend(&mut self, indices: &[u32], cells: &[Patch], bitmap: &[Patch]) {
        self.make_room(indices.len());
        let mut count = self.count;
        // Whether a patch is empty cannot be predicted, so 64 answers are gathered in a word.
        for (indices, cells) in indices.chunks(64).zip(cells.chunks(64)) {
            let mut filled = 0;
            for (place, (&index, &cells)) in indices.iter().zip(cells).enumerate() {
                filled |= u64::from((cells & bitmap[index as usize]).has_any()) << place;
            }
            for place in members(filled) {
                self.indices[count] = indices[place];
                self.cells[count] = cells[place] & bitmap[indices[place] as usize];
                count += 1;
            }
        }
        self.count = count;
    }

    fn push(&mut self, index: u32, bit: u8) {
        // Cells that come one by one, as the landings of a jump do, are often neighbours.
        if self.indices[..self.count].last() != Some(&index) {
            self.make_room(1);
            self.indices[self.count] = index;
            self.cells[self.count] = Patch::default();
            self.count += 1;
        }
        self.cells[self.count - 1] = self.cells[self.count - 1] | Patch::only(bit);
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.indices.len() < self.count + more {
            self.indices.resize(self.count + more, 0);
            self.cells.resize(self.count + more, Patch::default());
        }
    }
}

#[derive(Default)]
pub(super) struct Front {
    /// By node.
    pub(super) lists: Vec<PatchList>,
    /// The nodes whose lists are not empty.
    pub(super) nodes: Vec<NodeId>,
    /// How many patches all lists have room for.
    room: usize,
}

impl Front {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.lists[..]) + (size_of::<Patch>() + size_of::<u32>()) * self.room
    }

    /// Lets `add` add to the list of `node`.
    #[inline(always)]
    pub(super) fn add(&mut self, node: NodeId, add: impl FnOnce(&mut PatchList)) {
        if self.lists.len() <= node as usize {
            self.lists.resize_with(node as usize + 1, PatchList::default);
        }
        let list = &mut self.lists[node as usize];
        let was_empty = list.count == 0;
        self.room -= list.cells.capacity();
        add(list);
        self.room += list.cells.capacity();
        if was_empty && list.count > 0 {
            self.nodes.push(node);
        }
    }

    pub(super) fn push(&mut self, node: NodeId, (index, bit): (u32, u8)) {
        self.add(node, |list| list.push(index, bit));
    }
}
