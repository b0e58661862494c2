//! The automaton's transition table.
//!
//! A *row* has an *entry* for each class, which says what becomes of a walker who tries to enter a
//! cell of that class. Equal rows are stored once, whichever nodes and moves they came from. That
//! is what lets the search see that two attempts on one cell must come to the same.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::class_grid::Class;

pub(super) type NodeId = u32;
pub(super) type RowId = u32;

/// Steps that cost less than this can be sorted by their cost without a branch.
pub(super) const NEAR_COSTS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum EntryKind {
    /// The step is refused, or the walker dies.
    DeadEnd,
    /// The step costs nothing.
    Free,
    /// The walker gets onto the cell for a cost of 1. Most steps do, and the hot loops favour them.
    Unit,
    /// Any other step that leads on.
    Weighted,
    /// The cell is in the margin of a map that wraps round. Ask for the cell that it stands for.
    Wraps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) kind: EntryKind,
    /// Where such a sort puts it: its cost if that is near, [`NEAR_COSTS`] for a dead end, and
    /// otherwise a larger number.
    pub(super) list: u8,
    pub(super) node: NodeId,
    pub(super) cost: u32,
    /// If a forced step is refused, the walker stays behind. This is then the step's offset, and
    /// otherwise 0.
    pub(super) recoil: u32,
}

impl Entry {
    pub(super) const DEAD_END: Self =
        Self { kind: EntryKind::DeadEnd, list: NEAR_COSTS as u8, node: 0, cost: 0, recoil: 0 };
    pub(super) const WRAPS: Self = Self { kind: EntryKind::Wraps, list: u8::MAX, ..Self::DEAD_END };

    pub(super) fn new(node: NodeId, cost: u32, recoil: u32) -> Self {
        let kind = match (cost, recoil) {
            (0, _) => EntryKind::Free,
            (1, 0) => EntryKind::Unit,
            _ => EntryKind::Weighted,
        };
        let list = if cost < NEAR_COSTS as u32 { cost as u8 } else { u8::MAX };
        Self { kind, list, node, cost, recoil }
    }

    /// Whether `node` and `cost` mean anything.
    #[inline]
    pub(super) fn has_target(&self) -> bool {
        !matches!(self.kind, EntryKind::DeadEnd | EntryKind::Wraps)
    }
}

pub(super) struct Table {
    class_count: usize,
    /// By row, then by class.
    entries: Vec<Entry>,
    ids: HashTable<RowId>,
}

impl Table {
    pub(super) fn new(class_count: usize) -> Self {
        Self { class_count, entries: Vec::new(), ids: HashTable::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Entry>() * self.entries.capacity() + self.ids.allocation_size()
    }

    pub(super) fn row_count(&self) -> usize {
        self.ids.len()
    }

    #[inline(always)]
    pub(super) fn entry(&self, row: RowId, class: Class) -> &Entry {
        &self.entries[row as usize * self.class_count + usize::from(class)]
    }

    /// [`Self::entry`] as a function, which a hot loop can keep in registers.
    #[inline(always)]
    pub(super) fn look_up(&self) -> impl Fn(RowId, Class) -> Entry {
        let (entries, class_count) = (&self.entries[..], self.class_count);
        move |row, class| entries[row as usize * class_count + usize::from(class)]
    }

    #[inline]
    pub(super) fn row(&self, row: RowId) -> &[Entry] {
        &self.entries[row as usize * self.class_count..][..self.class_count]
    }

    /// The id of the row that equals `row`. Ids count from 0 in the order of first appearance.
    pub(super) fn intern(&mut self, row: &[Entry]) -> RowId {
        debug_assert_eq!(row.len(), self.class_count);
        let hash = |row: &[Entry]| FixedState::default().hash_one(row);
        let stored = |&id: &RowId| &self.entries[id as usize * row.len()..][..row.len()];
        let fresh = self.ids.len() as RowId;
        let slot = self.ids.entry(hash(row), |id| stored(id) == row, |id| hash(stored(id)));
        let id = *slot.or_insert(fresh).get();
        if id == fresh {
            self.entries.extend_from_slice(row);
        }
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rows_share_an_id_and_others_do_not() {
        let mut table = Table::new(2);
        let row = |number: u32| [Entry::DEAD_END, Entry::new(number / 3, number % 3, 0)];
        for _ in 0..2 {
            for number in 0..100 {
                assert_eq!(table.intern(&row(number)), number);
                assert_eq!(table.row(number), row(number));
            }
        }
        assert_eq!(table.entries.len(), 200);
    }
}
