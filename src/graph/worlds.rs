//! Packs *worlds* into one arena, and gives each an id. A world is all of a state but the place of
//! its first walker.
//!
//! A world is a run of 32-bit words:
//!
//! | words | what they hold |
//! |---|---|
//! | 1 | the header: bit 0 is set if the game is won, bit 1 if a phase follows, and the rest is `k` |
//! | 0 or 3 | the phase, unless it is the default |
//! | `2k` | the `k` 64-bit words of the key mask, each with its low half first |
//! | one for each counter and slot | its number |
//! | 2 for each further walker | its row and column |
//! | 3 for each changed cell | its row, column and tile, in reading order |
//!
//! The numbers of counters and of walkers are the same in every state of a level, so they are not
//! stored. Equal worlds pack to equal words, so the table compares and hashes only words.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::model::{Fate, Phase, Position, State, Tile};

#[derive(Default)]
pub(crate) struct Worlds {
    arena: Arena,
    /// An `IndexSet` would keep each world in an allocation of its own, which doubles the memory.
    ids: HashTable<u32>,
}

#[derive(Default)]
struct Arena {
    words: Vec<u32>,
    /// World `n` is `words[ends[n - 1]..ends[n]]`.
    ends: Vec<usize>,
}

impl Arena {
    #[inline]
    fn world(&self, id: u32) -> &[u32] {
        let id = id as usize;
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.words[start..self.ends[id]]
    }
}

impl Worlds {
    /// The id of `state`'s world, which is new if no earlier state had that world.
    pub(crate) fn intern(&mut self, state: &State) -> u32 {
        debug_assert_ne!(state.fate, Fate::Dead, "the header has no bit for a lost game");
        let Self { arena, ids } = self;
        let start = arena.words.len();
        pack(state, &mut arena.words);
        let hash = |world: &[u32]| FixedState::default().hash_one(world);
        let packed = &arena.words[start..];
        let own_hash = hash(packed);
        if let Some(&id) = ids.find(own_hash, |&id| arena.world(id) == packed) {
            arena.words.truncate(start);
            return id;
        }
        let id = arena.ends.len() as u32;
        arena.ends.push(arena.words.len());
        ids.insert_unique(own_hash, id, |&id| hash(arena.world(id)));
        id
    }

    /// Overwrites all of `state` but its first walker. It must be a state of the same level.
    pub(crate) fn load(&self, id: u32, state: &mut State) {
        let world = self.arena.world(id);
        let key_words = (world[0] >> 2) as usize;
        let (phase, rest) = world[1..].split_at((world[0] >> 1 & 1) as usize * Phase::WORDS);
        let (keys, rest) = rest.split_at(2 * key_words);
        let (numbers, rest) = rest.split_at(state.inventory.numbers.len());
        let (walkers, changes) = rest.split_at(2 * (state.walkers.len() - 1));
        debug_assert_eq!(changes.len() % 3, 0);

        state.fate = if self.is_won(id) { Fate::Won } else { Fate::Playing };
        state.phase = phase.try_into().map_or(Phase::default(), Phase::unpack);
        let join = |&[low, high]: &[u32; 2]| u64::from(high) << 32 | u64::from(low);
        state.inventory.keys.load(keys.as_chunks().0.iter().map(join));
        state.inventory.numbers.copy_from_slice(numbers);
        for (walker, &[row, column]) in state.walkers[1..].iter_mut().zip(walkers.as_chunks().0) {
            *walker = Position { row, column };
        }
        let change =
            |&[row, column, tile]: &[u32; 3]| (Position { row, column }, Tile(tile as u16));
        state.changes.load(changes.as_chunks().0.iter().map(change));
    }

    #[inline]
    pub(crate) fn is_won(&self, id: u32) -> bool {
        self.arena.world(id)[0] & 1 == 1
    }

    pub(crate) fn bytes(&self) -> usize {
        // The table is counted twice, as growing it needs a second one.
        4 * self.arena.words.len() + 8 * self.arena.ends.len() + 2 * self.ids.allocation_size()
    }
}

/// Appends the words of `state`'s world.
#[inline]
fn pack(state: &State, words: &mut Vec<u32>) {
    let keys = state.inventory.keys.words();
    let has_phase = state.phase != Phase::default();
    let flags = u32::from(has_phase) << 1 | u32::from(state.fate == Fate::Won);
    words.push((keys.len() as u32) << 2 | flags);
    if has_phase {
        words.extend(state.phase.pack());
    }
    for &word in keys {
        words.extend([word as u32, (word >> 32) as u32]);
    }
    words.extend_from_slice(&state.inventory.numbers);
    for at in &state.walkers[1..] {
        words.extend([at.row, at.column]);
    }
    for (at, tile) in state.changes.iter() {
        words.extend([at.row, at.column, tile.0.into()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Inventory, Item};

    fn random_state(random: &mut fastrand::Rng) -> State {
        let mut state = State { inventory: Inventory::empty(2), ..State::default() };
        state.walkers.extend([Position::default(), Position::new(random.u32(..2), 7)]);
        state.inventory.set(Item::kept_key([3, 40, 130][random.usize(..3)]), random.u32(..2));
        state.inventory.set(Item::numbered(1), random.u32(..2));
        if random.bool() {
            state.changes.set(Position::new(5, random.u32(..2)), Some(Tile(300)));
        }
        state.phase.time = random.u32(..2);
        state.fate = if random.bool() { Fate::Won } else { Fate::Playing };
        state
    }

    #[test]
    fn equal_worlds_share_an_id_and_load_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut worlds = Worlds::default();
        let states: Vec<State> = (0..300).map(|_| random_state(&mut random)).collect();
        let ids: Vec<u32> = states.iter().map(|state| worlds.intern(state)).collect();
        let mut loaded = states[0].clone();
        for (state, &id) in states.iter().zip(&ids) {
            worlds.load(id, &mut loaded);
            assert_eq!(&loaded, state);
            for (other, &other_id) in states.iter().zip(&ids) {
                assert_eq!(state == other, id == other_id);
            }
        }
    }
}
