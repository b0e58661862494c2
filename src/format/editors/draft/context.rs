//! What the map as a whole says of its things: which keys there are, what buttons work, and which
//! tiles are stood on.

use std::collections::{BTreeMap, BTreeSet};

use super::guess::{Clue, Guess, Purpose, guess};
use crate::format::editors::geometry::{MapCell, MapRect};
use crate::format::editors::map::{EditorMap, MapElement, MapThing, TileLayer};

/// The most starts, exits and keys whose ground is looked at.
const MAX_SAMPLES: usize = 64;

/// A kind of tile by its layer, tileset and id, which is the same in every room.
type TileName<'a> = (&'a str, &'a str, u32);

#[derive(Default)]
pub(super) struct MapContext<'a> {
    /// For each colour of key, the most that one room holds.
    keys: BTreeMap<String, usize>,
    /// The colours of the doors that say that they are locked.
    locks: BTreeSet<String>,
    /// The name of the button that refers to each object, by that object's id.
    buttons: BTreeMap<&'a str, &'a str>,
    ground: BTreeSet<TileName<'a>>,
}

impl<'a> MapContext<'a> {
    pub(super) fn new(map: &'a EditorMap) -> Self {
        let mut context = Self::default();
        let mut standing = Vec::new();
        for room in 0..map.rooms.len() {
            let mut keys = BTreeMap::<String, usize>::new();
            for element in map.elements_of(room) {
                let Some(guess) = guess(element.thing) else { continue };
                if matches!(guess.purpose, Purpose::Start | Purpose::Exit | Purpose::Key) {
                    standing.push((guess.purpose, element));
                }
                match guess.purpose {
                    Purpose::Key => *keys.entry(guess.color).or_default() += element.count,
                    Purpose::Door if guess.is_locked == Some(true) => {
                        context.locks.insert(guess.color);
                    }
                    Purpose::Button => context.add_button(element.thing),
                    _ => {}
                }
            }
            for (color, count) in keys {
                let most = context.keys.entry(color).or_default();
                *most = count.max(*most);
            }
        }
        // Starts come first, then exits.
        standing.sort_by_key(|&(purpose, _)| (purpose == Purpose::Key, purpose));
        standing.truncate(MAX_SAMPLES);
        context.find_ground(map, &standing);
        context
    }

    fn add_button(&mut self, thing: &'a MapThing) {
        let name = thing.names().next().unwrap_or("*");
        for (_, id) in thing.references() {
            self.buttons.insert(id, name);
        }
    }

    /// A tile is ground if a start stands on it, or most of the starts, exits and keys do. One exit
    /// among many proves nothing, since exits are often drawn in walls. Nor is the only tile of a
    /// layer ground.
    fn find_ground(&mut self, map: &'a EditorMap, standing: &[(Purpose, MapElement)]) {
        let mut votes = BTreeMap::<TileName, usize>::new();
        for &(purpose, element) in standing {
            let layers = map.rooms[element.room].tile_layers.iter();
            for layer in layers.filter(|layer| layer.kinds.len() > 1) {
                let Some(name) = tile_at(layer, element.cell).and_then(tile_name) else { continue };
                let count = votes.entry(name).or_default();
                *count += 1;
                if purpose == Purpose::Start || 2 * *count > standing.len() {
                    self.ground.insert(name);
                }
            }
        }
    }

    /// The guess for an element in the light of the whole map.
    pub(super) fn guess(&self, element: MapElement) -> Option<Guess> {
        let thing = element.thing;
        if let Some(&button) = element.object.and_then(|object| self.buttons.get(&*object.id)) {
            return Some(Guess::new(Purpose::Gate, Clue::TargetedBy(button.into())));
        }
        let mut guess = guess(thing);
        if element.object.is_some() || guess.as_ref().is_some_and(|guess| !guess.is_by_layer()) {
            return guess;
        }
        let purpose = guess.as_ref().map(|guess| guess.purpose);
        if self.is_ground(thing) && matches!(purpose, None | Some(Purpose::Wall)) {
            let mut ground = Guess::new(Purpose::Floor, Clue::Layer(thing.layer.name.clone()));
            ground.clues.extend(tile_clues(thing));
            return Some(ground);
        }
        // Each value of an IntGrid has a meaning of its own, so each gets an entry.
        if let Some(guess) = guess.as_mut().filter(|_| thing.is_int_grid) {
            guess.clues.extend(tile_clues(thing));
        }
        guess
    }

    pub(super) fn is_ground(&self, thing: &MapThing) -> bool {
        tile_name(thing).is_some_and(|name| self.ground.contains(&name))
    }

    /// A door that does not say is locked if it has a key, unless doors that do say take that key.
    pub(super) fn is_locked(&self, door: &Guess) -> bool {
        let is_plain_kind = self.locks.contains(&door.color);
        door.is_locked.unwrap_or(self.keys.contains_key(&door.color) && !is_plain_kind)
    }

    /// The colours of which one room holds several keys. A key that is kept needs no second copy.
    pub(super) fn spent_keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().filter(|&(_, &count)| count > 1).map(|(color, _)| &**color)
    }
}

/// The conditions that tell a tile from the others of its layer.
pub(super) fn tile_clues(thing: &MapThing) -> impl Iterator<Item = Clue> {
    let tileset = (!thing.tileset.is_empty()).then(|| Clue::Tileset(thing.tileset.clone()));
    tileset.into_iter().chain(thing.tile.map(Clue::Tile))
}

fn tile_name(thing: &MapThing) -> Option<TileName<'_>> {
    Some((&thing.layer.name, &thing.tileset, thing.tile?))
}

fn tile_at(layer: &TileLayer, cell: MapCell) -> Option<&MapThing> {
    let mut found = None;
    for chunk in &layer.chunks {
        let visit = |_, kind: usize| {
            found = Some(&layer.kinds[kind].thing);
            Ok(())
        };
        chunk.each_tile(&MapRect::new(cell, 1, 1), visit).ok()?;
    }
    found
}
