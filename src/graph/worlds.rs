//! Packs all of a state but the first walker's place into one arena, and gives it an id.
//!
//! Most moves change nothing else, so most states share their world and need only two numbers.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::model::{Fate, Position, State, Tile};

#[derive(Default)]
pub(super) struct Worlds {
    words: Vec<u32>,
    /// World `n` is `words[ends[n - 1]..ends[n]]`.
    ends: Vec<usize>,
    ids: HashTable<u32>,
}

fn slice<'a>(words: &'a [u32], ends: &[usize], id: u32) -> &'a [u32] {
    let id = id as usize;
    &words[id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]]
}

impl Worlds {
    /// The id of `state`'s world, which is new if no earlier state had that world.
    pub(super) fn intern(&mut self, state: &State) -> u32 {
        let Self { words, ends, ids } = self;
        let (start, keys) = (words.len(), state.inventory.keys.words());
        words.push((keys.len() as u32) << 1 | u32::from(state.fate == Fate::Won));
        words.extend(keys.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]));
        words.extend_from_slice(&state.inventory.numbers);
        words.extend(state.walkers[1..].iter().flat_map(|at| [at.row, at.column]));
        state
            .changes
            .iter()
            .for_each(|(at, tile)| words.extend([at.row, at.column, tile.0.into()]));
        let hash = |world: &[u32]| FixedState::default().hash_one(world);
        let own = hash(&words[start..]);
        if let Some(&id) = ids.find(own, |&id| slice(words, ends, id) == &words[start..]) {
            words.truncate(start);
            return id;
        }
        let id = ends.len() as u32;
        ends.push(words.len());
        ids.insert_unique(own, id, |&id| hash(slice(words, ends, id)));
        id
    }

    /// Overwrites all of `state` but its first walker. It must be a state of the same level.
    pub(super) fn load(&self, id: u32, state: &mut State) {
        let world = slice(&self.words, &self.ends, id);
        let (keys, rest) = world[1..].split_at((world[0] & !1) as usize);
        let (numbers, rest) = rest.split_at(state.inventory.numbers.len());
        let (walkers, changes) = rest.split_at(2 * (state.walkers.len() - 1));
        state.fate = if self.is_won(id) { Fate::Won } else { Fate::Playing };
        state.inventory.keys.load(
            keys.as_chunks().0.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low)),
        );
        state.inventory.numbers.copy_from_slice(numbers);
        for (walker, &[row, column]) in state.walkers[1..].iter_mut().zip(walkers.as_chunks().0) {
            *walker = Position { row, column };
        }
        state.changes.load(
            changes
                .as_chunks()
                .0
                .iter()
                .map(|&[row, column, tile]| (Position { row, column }, Tile(tile as u16))),
        );
    }

    #[inline]
    pub(super) fn is_won(&self, id: u32) -> bool {
        slice(&self.words, &self.ends, id)[0] & 1 == 1
    }

    pub(super) fn bytes(&self) -> usize {
        // The table is counted twice, as growing it needs a second one.
        4 * self.words.len() + 8 * self.ends.len() + 2 * self.ids.allocation_size()
    }
}
