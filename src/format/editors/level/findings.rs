//! What the designer should hear of: things that were passed over, or that can have no effect.

use std::collections::{BTreeMap, BTreeSet};

use super::footprint::oversize;
use super::handlers::Matched;
use super::painting::Painting;
use super::puzzle::{PlacedRoom, Puzzle};
use crate::format::editors::geometry::MapCell;
use crate::format::editors::map::{EditorMap, MapElement};
use crate::model::Position;
use crate::rule::Properties;
use crate::ruleset::LevelBuilder;
use crate::words::{counted, some_of};

/// The most things that one message names, and the most messages of one kind.
const MAX_NAMED: usize = 12;

/// Tells a level's builder all that is amiss in its import.
pub(super) struct ImportReview<'a> {
    pub(super) map: &'a EditorMap,
    pub(super) puzzle: &'a Puzzle,
    pub(super) painting: &'a Painting<'a>,
    /// Each stack that is in use, with a cell that has it.
    pub(super) used: &'a [(u32, MapCell)],
}

/// What tells kinds of unmatched elements apart, in the order in which they are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UnmatchedKind {
    /// What has a name or a collision shape is likelier to matter, so it comes first.
    is_anonymous: bool,
    tile: Option<u32>,
    words: String,
}

struct UnmatchedGroup {
    count: usize,
    /// The words to use if there is just one.
    alone: String,
    first: Option<Position>,
}

impl ImportReview<'_> {
    pub(super) fn report(&self, builder: &mut LevelBuilder) {
        for message in &self.map.ignored {
            builder.unmatched(message.clone(), []);
        }
        self.report_unmatched(builder);
        self.report_large_tiles(builder);
        self.report_broken_links(builder);
        self.report_buried(builder);
        self.report_lacking_items(builder);
    }

    /// The position of a room's cell, unless it is off that room.
    fn position(&self, placed: &PlacedRoom, cell: MapCell) -> Option<Position> {
        placed.area.contains(cell).then(|| self.puzzle.position(placed.shifted(cell)))
    }

    /// One finding for each layer with tiles or objects that no entry matches.
    fn report_unmatched(&self, builder: &mut LevelBuilder) {
        let mut layers = BTreeMap::<&str, BTreeMap<UnmatchedKind, UnmatchedGroup>>::new();
        for placed in &self.puzzle.rooms {
            let matches = &self.painting.applied.matches[placed.room];
            for (element, matched) in self.map.elements_of(placed.room).zip(matches) {
                if matched.is_some() {
                    continue;
                }
                let (kind, alone) = unmatched_words(element);
                let first = self.position(placed, element.cell);
                let groups = layers.entry(&element.thing.layer.name).or_default();
                let group = groups.entry(kind).or_insert(UnmatchedGroup { count: 0, alone, first });
                group.count += element.count;
            }
        }
        for (layer, groups) in layers {
            let cells: Vec<Position> =
                groups.values().take(MAX_NAMED).filter_map(|group| group.first).collect();
            let words = groups.into_iter().map(|(kind, group)| match group.count {
                1 => group.alone,
                count => format!("{} ({count} times)", kind.words),
            });
            let words = some_of(words, MAX_NAMED);
            builder
                .unmatched(format!("not matched in layer `{layer}`, so ignored: {words}"), cells);
        }
    }

    /// Tiles that are drawn on several cells, where the mapping does not say which of those count.
    fn report_large_tiles(&self, builder: &mut LevelBuilder) {
        let rooms: BTreeMap<usize, &PlacedRoom> =
            self.puzzle.rooms.iter().map(|placed| (placed.room, placed)).collect();
        let mut tiles = BTreeMap::new();
        for (_, painted) in self.painting.elements() {
            let Matched { element, entry, .. } = painted.matched;
            // With `grow`, the mapping has said how far the tile reaches.
            let is_unsaid = entry.cover.is_none() && entry.grow == [0, 0] && entry.has_effect();
            if is_unsaid
                && element.object.is_none()
                && let Some((width, height)) = oversize(element.thing)
            {
                let words = format!("{} ({width} x {height} cells)", element.label());
                tiles.entry(words).or_insert(self.position(rooms[&element.room], element.cell));
            }
        }
        if tiles.is_empty() {
            return;
        }
        let cells: Vec<Position> = tiles.values().take(MAX_NAMED).flatten().copied().collect();
        let message = format!(
            "larger than a cell, yet counted as one until its entry has a `cover`: {}",
            some_of(tiles.into_keys(), MAX_NAMED)
        );
        builder.unmatched(message, cells);
    }

    fn report_broken_links(&self, builder: &mut LevelBuilder) {
        let painting = self.painting;
        let rooms: BTreeMap<usize, &PlacedRoom> =
            self.puzzle.rooms.iter().map(|placed| (placed.room, placed)).collect();
        let mut broken = Vec::new();
        for (link, arrival) in painting.links {
            let Some(placed) = rooms.get(&link.at.room) else { continue };
            let Some(matched) = &painting.applied.matches[placed.room][link.element] else {
                continue;
            };
            let cause = match arrival {
                Err(cause) => cause.clone(),
                Ok(to) if !rooms.contains_key(&to.room) => {
                    let name = self.map.rooms[to.room].name.as_deref().unwrap_or_default();
                    format!("{} `{name}` is not played with this one", self.puzzle.room_noun)
                }
                Ok(to) => {
                    let cell = rooms[&to.room].shifted(to.cell);
                    if !painting.is_wall(painting.canvas.stack_at(cell)) {
                        continue;
                    }
                    format!("it would arrive in a wall at {}", self.puzzle.describe(cell))
                }
            };
            let message = format!("{} leads nowhere: {cause}", matched.element.label());
            broken.push((message, self.position(placed, link.at.cell)));
        }
        let more = broken.len().saturating_sub(MAX_NAMED);
        for (message, position) in broken.into_iter().take(MAX_NAMED) {
            builder.unmatched(message, position);
        }
        if more > 0 {
            builder.unmatched(format!("the same goes for {}", counted(more, "other link")), []);
        }
    }

    /// Exits, keys, links and the like that lie wholly in walls or off the map.
    fn report_buried(&self, builder: &mut LevelBuilder) {
        let painting = self.painting;
        let mut is_free = vec![false; painting.pieces.len()];
        let mut cells = vec![None; painting.pieces.len()];
        for &(stack, cell) in self.used {
            for piece in painting.canvas.pieces(stack) {
                cells[piece].get_or_insert(cell);
            }
            if !painting.is_wall(stack) {
                for (piece, _) in painting.elements_in(stack) {
                    is_free[piece] = true;
                }
            }
        }
        // A kind of tile may have several pieces, and is buried only if they all are.
        let mut free = BTreeSet::new();
        let mut buried = BTreeMap::<String, (Option<MapCell>, bool)>::new();
        for (piece, painted) in painting.elements() {
            let handlers = || painted.matched.handlers.iter().copied();
            let is_plain = |number| {
                painting.applied.has(number, Properties::WALL)
                    || painting.applied.has(number, Properties::FLOOR)
            };
            if painted.arrival.is_none() && handlers().all(is_plain) {
                continue;
            }
            let label = painted.matched.element.label();
            if is_free[piece] {
                free.insert(label);
            } else {
                let is_exit = handlers().any(|number| painting.applied.handlers[number].is_exit);
                let (cell, _) = buried.entry(label).or_insert((None, is_exit));
                *cell = cell.or(cells[piece]);
            }
        }
        buried.retain(|label, _| !free.contains(label));
        self.list_buried(buried, builder);
    }

    /// `buried` has, by its label, a cell of each element and whether it is an exit.
    fn list_buried(
        &self,
        buried: BTreeMap<String, (Option<MapCell>, bool)>,
        builder: &mut LevelBuilder,
    ) {
        let mut exits = 0;
        let mut labels = Vec::new();
        let mut cells = Vec::new();
        for (label, (cell, is_exit)) in buried {
            match cell {
                Some(cell) if is_exit && exits < MAX_NAMED => {
                    exits += 1;
                    let place = self.puzzle.describe(cell);
                    let message = format!("the exit at {place} ({label}) is in a wall");
                    builder.exit_in_wall(message, self.puzzle.position(cell));
                }
                _ => {
                    labels.push(label);
                    cells.extend(cell.map(|cell| self.puzzle.position(cell)));
                }
            }
        }
        if !labels.is_empty() {
            cells.truncate(MAX_NAMED);
            let labels = some_of(labels.into_iter(), MAX_NAMED);
            builder
                .unmatched(format!("in a wall or off the map, so out of reach: {labels}"), cells);
        }
    }

    /// Items that something needs and nothing gives.
    fn report_lacking_items(&self, builder: &mut LevelBuilder) {
        let given: BTreeSet<&String> =
            self.painting.handlers_in_use().flat_map(|(_, handler)| &handler.gives).collect();
        let mut lacking = BTreeMap::new();
        for (matched, handler) in self.painting.handlers_in_use() {
            for item in handler.needs.iter().filter(|item| !given.contains(item)) {
                lacking.entry(item).or_insert_with(|| matched.element.label());
            }
        }
        let more = lacking.len().saturating_sub(MAX_NAMED);
        for (item, label) in lacking.into_iter().take(MAX_NAMED) {
            builder.warn(format!("nothing gives `{item}`, which {label} needs"));
        }
        if more > 0 {
            builder.warn(format!("nothing gives {} either", counted(more, "other item")));
        }
    }
}

/// The kind of an unmatched element, and the words for it if it is the only one of that kind.
fn unmatched_words(element: MapElement) -> (UnmatchedKind, String) {
    let thing = element.thing;
    let own = [&*thing.class, &*thing.name];
    let mut names: Vec<&str> = own.into_iter().filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        names.extend(thing.names().next());
    }
    let mut details: String = names.iter().map(|name| [" `", name, "`"].concat()).collect();
    if thing.has_collision_shapes() {
        details += " with a collision shape";
    }
    let tile = thing.tile.filter(|_| element.object.is_none());
    let words = match tile {
        Some(tile) => format!("tile {tile}{details}"),
        None => format!("{}{details}", element.map.dialect.object_noun),
    };
    let alone = match element.object {
        None => words.clone(),
        // An entity's label starts with its name.
        Some(object) if !thing.class.is_empty() && object.label.starts_with(&thing.class) => {
            object.label.clone()
        }
        Some(object) => format!("{}{details}", object.label),
    };
    (UnmatchedKind { is_anonymous: details.is_empty(), tile, words }, alone)
}
