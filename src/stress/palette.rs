//! A rule set's glyphs sorted by what their handlers say of them, and the few that one case uses.
//!
//! The order of every list here decides which draw picks which glyph, so it is part of what a seed
//! means, and must not change.

use std::collections::BTreeMap;

use crate::collections::IndexMap;
use crate::error::Error;
use crate::model::{Item, Tile};
use crate::random::Random;
use crate::rule::{Properties, Role, TileInfo, expand_glyphs};
use crate::ruleset::{Element, RuleSet};

/// A key item with the tiles that hand it out and those that ask for it.
#[derive(Clone, Debug)]
pub(super) struct Lock {
    pub(super) item: Item,
    pub(super) keys: Vec<Tile>,
    pub(super) doors: Vec<Tile>,
    /// Whether the key line can name it.
    pub(super) can_be_held: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Palette {
    pub(super) floor: Tile,
    /// The floor again, if nothing is solid.
    pub(super) wall: Tile,
    pub(super) start: Option<Tile>,
    pub(super) exits: Vec<Tile>,
    pub(super) treasures: Vec<Tile>,
    pub(super) stairs: Vec<Tile>,
    /// The glyphs that share out the floor among them, from low to high. Mostly there are none.
    pub(super) terrain: Vec<Tile>,
    pub(super) locks: Vec<Lock>,
    /// Every other glyph, by role.
    specials: Vec<Vec<Tile>>,
}

/// The part of a palette that one case draws on.
pub(super) struct Selection<'a> {
    pub(super) locks: Vec<&'a Lock>,
    pub(super) specials: Vec<Tile>,
}

/// The tiles of some glyphs in `[limits]`, in their order, with `None` for one that the rule set lacks.
pub(super) fn tiles_of(glyphs: &str, rules: &RuleSet) -> Vec<Option<Tile>> {
    let glyphs = expand_glyphs(glyphs).unwrap_or_default();
    glyphs.into_iter().map(|glyph| rules.tile(&glyph.to_string())).collect()
}

/// The same, without those that it lacks. An inherited promise may name a glyph that was dropped.
pub(super) fn known_tiles_of(glyphs: &str, rules: &RuleSet) -> Vec<Tile> {
    tiles_of(glyphs, rules).into_iter().flatten().collect()
}

/// The glyphs that a painter may use, in the order of their tiles.
struct Glyphs<'a>(Vec<(Tile, &'a TileInfo)>);

impl Glyphs<'_> {
    fn such_that(&self, wanted: impl Fn(&TileInfo) -> bool) -> Vec<Tile> {
        self.0.iter().filter(|(_, info)| wanted(info)).map(|&(tile, _)| tile).collect()
    }

    fn in_role(&self, role: Role) -> Vec<Tile> {
        self.such_that(|info| info.description.role == role)
    }

    /// The most floor-like glyph. A space is the last choice, as it is hard to see.
    fn floor(&self, usual: Tile) -> Option<Tile> {
        let plain = self.0.iter().filter(|(_, info)| {
            info.properties.contains(Properties::FLOOR)
                && !info.role.is_marked_ground()
                && info.behavior.is_none()
        });
        let best = plain.min_by_key(|&&(tile, info)| (info.name == " ", tile != usual));
        let open = self.such_that(|info| info.description.role != Role::Wall);
        let others = [self.in_role(Role::Floor), open, self.in_role(Role::Wall)].concat();
        best.map(|&(tile, _)| tile).or(others.first().copied())
    }

    /// A wall that does nothing else, if there is one.
    fn wall(&self) -> Option<Tile> {
        let is_solid = |info: &TileInfo| info.properties.contains(Properties::WALL);
        let plain = self.such_that(|info| is_solid(info) && info.behavior.is_none());
        [plain, self.in_role(Role::Wall)].concat().first().copied()
    }
}

impl Palette {
    pub(super) fn new(rules: &RuleSet) -> Result<Self, Error> {
        let legend = rules.legend();
        let layout = rules.layout();
        let limits = rules.limits();
        let allowed = limits.only_anywhere().map(|glyphs| known_tiles_of(glyphs, rules));
        let is_usable = |&(tile, info): &(Tile, &TileInfo)| {
            layout.has_grid()
                && info.glyph().is_some()
                && !rules.start_tiles().contains(&tile)
                && allowed.as_ref().is_none_or(|allowed| allowed.contains(&tile))
        };
        let glyphs = Glyphs(legend.bound().filter(is_usable).collect());
        let start = rules.start().glyph();
        let terrain = known_tiles_of(limits.terrain.as_deref().unwrap_or_default(), rules);
        // Where cells are numbers, or have no text, those make up the ground.
        let number = layout.number_cells.as_ref().map(|stencil| stencil.sample);
        let filler = (!layout.has_grid()).then(|| rules.filler());
        let floor = number.or(filler).or(terrain.first().copied());
        let Some(floor) = floor.or(glyphs.floor(legend.floor)).or(start) else {
            return Err(Error::new("the rule set has no glyphs to make a grid of"));
        };
        let wall = glyphs.wall().unwrap_or(floor);

        let locks = locks(rules, &glyphs);
        let is_in_lock =
            |tile| locks.iter().any(|lock| lock.keys.contains(&tile) || lock.doors.contains(&tile));
        let mut specials = BTreeMap::<Role, Vec<Tile>>::new();
        for &(tile, info) in &glyphs.0 {
            let role = info.description.role;
            let is_ground = [floor, wall].contains(&tile) || terrain.contains(&tile);
            let mentions_items =
                !info.description.gives.is_empty() || !info.description.needs.is_empty();
            let is_sorted = is_ground
                || matches!(role, Role::Exit | Role::Treasure)
                || (mentions_items && is_in_lock(tile));
            if !is_sorted {
                specials.entry(role).or_default().push(tile);
            }
        }
        Ok(Self {
            floor,
            wall,
            start,
            exits: glyphs.in_role(Role::Exit),
            treasures: glyphs.in_role(Role::Treasure),
            stairs: glyphs.in_role(Role::Stairs),
            terrain,
            locks,
            specials: specials.into_values().collect(),
        })
    }

    /// Picks `locks` locks, the first ones if `in_order`, and up to `variety` glyphs of each role.
    /// With few letters, keys meet their doors.
    pub(super) fn select(
        &self,
        random: &mut Random,
        locks: usize,
        in_order: bool,
        variety: usize,
    ) -> Selection<'_> {
        let candidates = if in_order { locks } else { usize::MAX };
        let mut chosen: Vec<&Lock> = self.locks.iter().take(candidates).collect();
        random.keep(&mut chosen, locks);
        let mut specials = Vec::new();
        for role in &self.specials {
            if random.percent(80) {
                let mut tiles = role.clone();
                let count = 1 + random.index(variety);
                random.keep(&mut tiles, count.min(variety));
                specials.append(&mut tiles);
            }
        }
        Selection { locks: chosen, specials }
    }
}

/// A lock for each key of the rule set. They are sorted by glyph, as the numbering of items is no
/// part of a rule file's meaning.
fn locks(rules: &RuleSet, glyphs: &Glyphs) -> Vec<Lock> {
    let layout = rules.layout();
    let has_key_line = layout.has_element(&Element::Keys);
    let is_visible = |letter: char| !letter.is_whitespace() && !letter.is_control();
    let mut locks = IndexMap::default();
    for info in rules.legend().items().filter(|info| info.is_key) {
        let can_be_held =
            has_key_line && info.name.parse().is_ok_and(is_visible) && info.name != layout.no_keys;
        let lock = Lock { item: info.item, keys: Vec::new(), doors: Vec::new(), can_be_held };
        locks.insert(info.item, lock);
    }
    for &(tile, info) in &glyphs.0 {
        for (item, _) in &info.description.gives {
            if let Some(lock) = locks.get_mut(item) {
                lock.keys.push(tile);
            }
        }
        for item in &info.description.needs {
            if let Some(lock) = locks.get_mut(item) {
                lock.doors.push(tile);
            }
        }
    }
    let mut locks: Vec<Lock> = locks.into_values().collect();
    locks.sort_by_key(|lock| (lock.keys.first().copied(), lock.doors.first().copied()));
    locks
}
