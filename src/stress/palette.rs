//! A rule set's glyphs sorted by what their handlers say of them, and the few that one case uses.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::model::{Item, Tile};
use crate::random::Random;
use crate::rule::{Properties, Role};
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
    pub(super) locks: Vec<Lock>,
    /// Every other glyph, by role.
    pub(super) specials: Vec<Vec<Tile>>,
}

impl Palette {
    pub(super) fn new(rules: &RuleSet) -> Result<Self, Error> {
        let (legend, layout, start) = (rules.legend(), rules.layout(), rules.start().glyph());
        let glyphs = || {
            let glyphs = legend.bound().filter(|(_, info)| info.glyph().is_some());
            glyphs.filter(|&(tile, _)| layout.has_grid() && Some(tile) != start)
        };
        let in_role = |role| {
            glyphs().filter(move |(_, info)| info.description.role == role).map(|(tile, _)| tile)
        };
        let having = |wanted| {
            glyphs().filter(move |(_, info)| info.properties.contains(wanted)).map(|(tile, _)| tile)
        };
        let visible_first = |tile: &Tile| (legend.tile(*tile).name == " ", *tile != legend.floor);
        let floor =
            having(Properties::FLOOR).min_by_key(visible_first).or(in_role(Role::Floor).next());
        let open =
            glyphs().find(|(_, info)| info.description.role != Role::Wall).map(|(tile, _)| tile);
        // Where cells are numbers, or have no text, those make up the ground.
        let number = layout.number_cells.as_ref().map(|stencil| stencil.sample);
        let filler = (!layout.has_grid()).then(|| rules.filler());
        let floor = number.or(filler).or(floor).or(open).or(in_role(Role::Wall).next()).or(start);
        let floor =
            floor.ok_or_else(|| Error::new("the rule set has no glyphs to make a grid of"))?;
        let wall = having(Properties::WALL).chain(in_role(Role::Wall)).next().unwrap_or(floor);

        let mut locks = BTreeMap::new();
        for (order, info) in legend.items().enumerate().filter(|(_, info)| info.is_key) {
            let can_be_held = layout.has_element(&Element::Keys)
                && info
                    .name
                    .parse()
                    .is_ok_and(|letter: char| !letter.is_whitespace() && !letter.is_control())
                && info.name != layout.no_keys;
            locks.insert(
                info.item,
                (order, Lock { item: info.item, keys: Vec::new(), doors: Vec::new(), can_be_held }),
            );
        }
        let mut specials = BTreeMap::<Role, Vec<Tile>>::new();
        for (tile, info) in glyphs() {
            let mut is_sorted = [floor, wall].contains(&tile);
            for (item, _) in &info.description.gives {
                is_sorted |= locks.get_mut(item).map(|(_, lock)| lock.keys.push(tile)).is_some();
            }
            for item in &info.description.needs {
                is_sorted |= locks.get_mut(item).map(|(_, lock)| lock.doors.push(tile)).is_some();
            }
            if !is_sorted && !matches!(info.description.role, Role::Exit | Role::Treasure) {
                specials.entry(info.description.role).or_default().push(tile);
            }
        }
        // By glyph, as the numbering of items is no part of a rule file's meaning.
        let mut locks: Vec<(usize, Lock)> = locks.into_values().collect();
        locks.sort_by_key(|(order, lock)| {
            (lock.keys.first().copied(), lock.doors.first().copied(), *order)
        });
        Ok(Self {
            floor,
            wall,
            start,
            exits: in_role(Role::Exit).collect(),
            treasures: in_role(Role::Treasure).collect(),
            locks: locks.into_iter().map(|(_, lock)| lock).collect(),
            specials: specials.into_values().collect(),
        })
    }

    /// Picks `locks` locks and up to `variety` glyphs of each role. With few letters, keys meet their doors.
    pub(super) fn cast(
        &self,
        random: &mut Random,
        locks: usize,
        in_order: bool,
        variety: usize,
    ) -> Cast<'_> {
        let mut chosen: Vec<&Lock> =
            self.locks.iter().take(if in_order { locks } else { usize::MAX }).collect();
        random.keep(&mut chosen, locks);
        let mut specials = Vec::new();
        for role in &self.specials {
            if random.percent(80) {
                let (mut tiles, count) = (role.clone(), 1 + random.index(variety));
                random.keep(&mut tiles, count.min(variety));
                specials.append(&mut tiles);
            }
        }
        Cast { locks: chosen, specials }
    }
}

/// The part of a palette that one case draws on.
pub(super) struct Cast<'a> {
    pub(super) locks: Vec<&'a Lock>,
    pub(super) specials: Vec<Tile>,
}
