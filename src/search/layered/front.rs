//! The visited cells of one cost, by layer and patch.

use super::patch::{Patch, locate};
use crate::bits::members;

/// A cell in a layer.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) cell: u32,
    pub(super) layer: u32,
}

/// Patches with their numbers, none empty, though a number may come more than once.
#[derive(Default)]
pub(super) struct Parts {
    /// Past `count`, both hold leftovers.
    indices: Vec<u32>,
    cells: Vec<Patch>,
    count: usize,
}

impl Parts {
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Patch)> {
        self.indices[..self.count]
            .iter()
            .zip(&self.cells[..self.count])
            .map(|(&index, &cells)| (index as usize, cells))
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds what `cells` finds for each place and entry of `indices`. Whether it finds any cannot be
    /// predicted, so the answers for 64 are gathered in a word before they steer anything.
    #[inline(always)]
    pub(super) fn extend(&mut self, indices: &[u32], mut cells: impl FnMut(usize, usize) -> Patch) {
        let (mut count, room) = (self.count, self.count + indices.len());
        if self.indices.len() < room {
            self.indices.resize(room, 0);
            self.cells.resize(room, Patch::default());
        }
        for (group, indices) in indices.chunks(64).enumerate() {
            let (own_indices, own_cells) =
                (&mut self.indices[count..], &mut self.cells[count..][..indices.len()]);
            let mut filled = 0;
            for (place, (&index, found)) in indices.iter().zip(&mut *own_cells).enumerate() {
                *found = cells(64 * group + place, index as usize);
                filled |= u64::from(found.has_any()) << place;
            }
            for (kept, place) in members(filled).enumerate() {
                (own_indices[kept], own_cells[kept]) = (indices[place], own_cells[place]);
            }
            count += filled.count_ones() as usize;
        }
        self.count = count;
    }
}

#[derive(Default)]
pub(super) struct Front {
    pub(super) parts: Vec<Parts>,
    /// The layers that have any.
    pub(super) layers: Vec<u32>,
    /// How many patches all layers have room for.
    room: usize,
}

impl Front {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.parts[..]) + (size_of::<Patch>() + size_of::<u32>()) * self.room
    }

    /// As [`Parts::extend`].
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        layer: u32,
        indices: &[u32],
        cells: impl FnMut(usize, usize) -> Patch,
    ) {
        if self.parts.len() <= layer as usize {
            self.parts.resize_with(layer as usize + 1, Parts::default);
        }
        let parts = &mut self.parts[layer as usize];
        let (was_empty, room) = (parts.count == 0, parts.cells.capacity());
        parts.extend(indices, cells);
        self.room += parts.cells.capacity() - room;
        if was_empty && parts.count > 0 {
            self.layers.push(layer);
        }
    }

    pub(super) fn push(&mut self, Spot { cell, layer }: Spot) {
        let (index, bit) = locate(cell);
        // Spots that come one by one, as the landings of a jump do, are often neighbours.
        if let Some(parts) = self.parts.get_mut(layer as usize)
            && let Some(last) =
                parts.count.checked_sub(1).filter(|&last| parts.indices[last] as usize == index)
        {
            parts.cells[last] = parts.cells[last] | Patch::only(bit);
        } else {
            self.extend(layer, &[index as u32], |_, _| Patch::only(bit));
        }
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        let mut count = 0;
        for &layer in &self.layers {
            for (_, cells) in self.parts[layer as usize].iter() {
                count += cells.count();
            }
        }
        count
    }
}
