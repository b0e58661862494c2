//! Why a region that no route reaches is out of reach.
//!
//! That it is has been proved by the search. This finds the way there with the fewest obstacles,
//! blames the first of them, and if that is a door, asks the same of its key.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::finding::Cause;
use super::level::CheckedLevel;
use super::reachability::Reachability;
use crate::collections::{Dijkstra, Map, Set, breadth_first_path, mark_ancestors};
use crate::graph::Handling;
use crate::model::{Inventory, Item, Position, Tile};
use crate::rule::{ItemKind, Properties, Role};
use crate::words::listed;

/// The weights of obstacles. A way through doors was likelier meant than one through anything else,
/// and either than one that starts at a teleporter to which nothing leads.
const DOOR: u64 = 1;
const OTHER_OBSTACLE: u64 = 1 << 20;
const LONE_TELEPORTER: u64 = 1 << 40;

/// The most keys that one reason points at.
const MAX_KEYS_BLAMED: usize = 20;

/// The rest of a sentence whose subject is out of reach.
#[derive(Clone)]
pub(super) struct Reason {
    pub(super) cause: Cause,
    pub(super) words: String,
    pub(super) blamed: Vec<Position>,
}

impl Reason {
    fn new(cause: Cause, words: String, blamed: impl IntoIterator<Item = Position>) -> Self {
        Self { cause, words, blamed: blamed.into_iter().collect() }
    }

    fn after(self, words: &str, blamed: impl IntoIterator<Item = Position>) -> Self {
        Self::new(
            self.cause,
            format!("{words}{}", self.words),
            blamed.into_iter().chain(self.blamed),
        )
    }
}

pub(super) struct Blame<'a> {
    checked: &'a CheckedLevel<'a>,
    reach: &'a Reachability,
    /// By region: the weight of the obstacles on the best way there, and the first of them.
    ways: Vec<Option<(u64, NodeIndex)>>,
    /// What is held at the start or lies within reach, and the same for the whole map.
    pub(super) found: Inventory,
    pub(super) supply: Inventory,
    /// Why each kind of door stays shut, as told of something behind it that gives this item.
    doors: Map<(Tile, Option<Item>), Reason>,
}

impl<'a> Blame<'a> {
    pub(super) fn new(checked: &'a CheckedLevel<'a>, reach: &'a Reachability) -> Self {
        let mut found = checked.level.start.inventory.clone();
        for tile in checked.tiles().filter(|&tile| !checked.gifts(tile).is_empty()) {
            let cells =
                checked.level.board.cells_of(tile).iter().filter(|&&cell| reach.has_reached(cell));
            checked.collect(tile, cells.count() as u32, &mut found);
        }
        Self {
            checked,
            reach,
            ways: lightest_ways(checked, reach),
            found,
            supply: checked.supply(),
            doors: Map::default(),
        }
    }

    /// What stands first in the way to `cell`; `None` if walls leave no way.
    pub(super) fn barrier(&self, cell: Position) -> Option<Position> {
        self.way(cell).map(|(_, first)| self.reach.regions.graph[first].cell)
    }

    fn way(&self, cell: Position) -> Option<(u64, NodeIndex)> {
        self.ways[self.reach.regions.at(cell)?.index()]
    }

    /// The cell of a `wanted` tile that is out of reach by the least.
    pub(super) fn nearest(&self, wanted: impl Fn(Tile) -> bool) -> Option<Position> {
        let cells = self.checked.cells(wanted).into_iter();
        let unreached = cells.filter(|&cell| !self.reach.has_reached(cell));
        unreached.min_by_key(|&cell| self.way(cell).map_or(u64::MAX, |(weight, _)| weight))
    }

    /// Why `cell` is out of reach: "lies behind the door ...".
    pub(super) fn reason(&mut self, cell: Position) -> Reason {
        let door = match self.door_before(cell) {
            Ok(door) => door,
            Err(reason) => return reason,
        };
        let gift = self.checked.gifts(self.checked.tile_at(cell)).first().map(|&(item, _)| item);
        let case = (self.checked.tile_at(door), gift);
        if !self.doors.contains_key(&case) {
            self.doors.insert(case, self.why_shut(case.0, gift));
        }
        let lead = if door == cell {
            "stays shut".into()
        } else {
            format!("lies behind {}", self.checked.the(door))
        };
        self.doors[&case].clone().after(&lead, [door])
    }

    /// The door that keeps `cell` out of reach, or else the whole reason.
    fn door_before(&self, cell: Position) -> Result<Position, Reason> {
        let checked = self.checked;
        let barrier = self
            .barrier(cell)
            .ok_or_else(|| Reason::new(Cause::WalledOff, "is walled off".into(), []))?;
        if barrier == Position::OUTSIDE {
            return Err(Reason::new(
                Cause::Obstacle,
                "can only be reached from outside".into(),
                [],
            ));
        }
        let words = match checked.role(checked.tile_at(barrier)) {
            _ if checked.is_door(checked.tile_at(barrier)) && !self.reach.has_reached(barrier) => {
                return Ok(barrier);
            }
            _ if barrier == cell => "is entered by no route".into(),
            Role::Exit => format!("lies beyond {}, which ends the game", checked.the(barrier)),
            Role::OneWay => format!(
                "lies on the far side of {}, which does not lead that way",
                checked.the(barrier)
            ),
            // Only a rule of the moves, a block or a thing that moves keeps a walker off floor.
            Role::Floor => {
                let place = checked.level.describe_position(barrier);
                let how_far = if self.reach.has_reached(barrier) { "past" } else { "to" };
                format!("lies beyond {place}, which no route gets {how_far}")
            }
            _ => format!("is cut off by {}", checked.the(barrier)),
        };
        Err(Reason::new(Cause::Obstacle, words, [barrier]))
    }

    /// Follows doors to their keys and keys to their doors, until that ends or comes round.
    fn why_shut(&self, mut door: Tile, gift: Option<Item>) -> Reason {
        let checked = self.checked;
        let mut words = String::new();
        let mut blamed = Vec::new();
        let mut chain = Vec::from_iter(gift);
        let end = loop {
            let (item, key) = match self.missing_key(door) {
                Ok(missing) => missing,
                Err(reason) => break reason,
            };
            if let Some(first) = chain.iter().position(|&earlier| earlier == item) {
                if let [_] = chain[first..] {
                    let key = checked.info(checked.tile_at(key)).noun();
                    let words =
                        format!(": the {key} lies behind its own {}", checked.info(door).noun());
                    break Reason::new(Cause::KeyBehindOwnDoor, words, []);
                }
                let names = self.names(chain[first..].iter().copied());
                break Reason::new(
                    Cause::KeyCycle,
                    format!(": the keys {names} lock each other in"),
                    [],
                );
            }
            chain.push(item);
            words += &format!("; that needs {}, which ", checked.the(key));
            blamed.push(key);
            match self.door_before(key) {
                Err(reason) => break reason,
                Ok(next) => {
                    words += &format!("lies behind {}", checked.the(next));
                    blamed.push(next);
                    door = checked.tile_at(next);
                }
            }
        };
        end.after(&words, blamed)
    }

    /// What `door` needs that lies out of reach, and where; or else why it stays shut.
    fn missing_key(&self, door: Tile) -> Result<(Item, Position), Reason> {
        let checked = self.checked;
        let needs = checked.needs(door);
        let could_open = checked.opens(door, &self.supply);
        let absent = needs.iter().copied().filter(|&item| self.supply.count(item) == 0);
        if !could_open && absent.clone().next().is_some() {
            let lack = if checked.is_mid_game { "none is left" } else { "no such key exists" };
            let words = format!("; that needs {}, and {lack}", self.names(absent));
            return Err(Reason::new(Cause::NoSuchKey, words, []));
        }
        for &item in needs.iter().filter(|_| could_open) {
            let is_short = match self.kind(item) {
                ItemKind::Counted => !checked.opens(door, &self.found),
                ItemKind::Spent if checked.is_mid_game => false,
                _ => self.found.count(item) == 0,
            };
            if is_short && let Some(key) = self.nearest(|tile| checked.gives(tile, item)) {
                return Ok((item, key));
            }
        }
        Err(self.why_keys_fail(door, could_open))
    }

    /// Why `door` stays shut though none of its keys is out of reach.
    fn why_keys_fail(&self, door: Tile, could_open: bool) -> Reason {
        let checked = self.checked;
        let needs = checked.needs(door);
        // In a game that is lost, the keys that are out of reach would only crowd the picture.
        let is_relevant = |&key: &Position| !checked.is_mid_game || self.reach.has_reached(key);
        let givers = |item| {
            let cells = checked.cells(|tile| checked.gives(tile, item));
            cells.into_iter().filter(is_relevant).take(MAX_KEYS_BLAMED)
        };
        let is_counted =
            |item: &Item| matches!(self.kind(*item), ItemKind::Counted | ItemKind::Spent);
        if let Some(item) = needs.iter().copied().find(is_counted)
            && (!could_open || self.is_spent_elsewhere(door, item))
        {
            let name = checked.name(item);
            let keys =
                if name.ends_with("key") { format!("{name}s") } else { format!("of `{name}`") };
            let words = match self.found.count(item) {
                0 => format!(": too few {keys}, with none within reach"),
                count => format!(": too few {keys}, with {count} within reach"),
            };
            return Reason::new(Cause::TooFewKeys, words, givers(item));
        }
        let Some(&first) = needs.first() else {
            return Reason::new(Cause::Obstacle, ", which no route gets through".into(), []);
        };
        let keys = self.names(needs.iter().copied());
        // An action may open a door that is then never entered.
        if !checked.level.movement().actions().is_empty() {
            let words = format!(", which no route gets through (it takes {keys})");
            return Reason::new(Cause::Obstacle, words, givers(first));
        }
        let words = format!(", and no route arrives with what opens it ({keys})");
        let keys =
            needs.iter().flat_map(|&item| givers(item)).filter(|&key| self.reach.has_reached(key));
        for key in keys.take(MAX_KEYS_BLAMED) {
            if let Some(culprit) = self.point_of_no_return(key, door) {
                let words = format!(
                    "{words}: {} leaves no way back from {}",
                    checked.the(culprit),
                    checked.the(key)
                );
                return Reason::new(Cause::Obstacle, words, [culprit, key]);
            }
        }
        Reason::new(Cause::Obstacle, words, givers(first))
    }

    /// The cell on the way to `key` past which no step leads back to a cell of `door`, or else one
    /// that changes when it is crossed.
    fn point_of_no_return(&self, key: Position, door: Tile) -> Option<Position> {
        let checked = self.checked;
        let reach = self.reach;
        let graph = &reach.regions.graph;
        let mut leads_to_door = vec![false; graph.node_count()];
        for edge in graph.edge_references().filter(|edge| graph[edge.target()].tile == Some(door)) {
            leads_to_door[edge.source().index()] = true;
        }
        let reached = graph.node_indices().filter(|&region| reach.has_reached_region(region));
        let steps = reached.flat_map(|from| {
            reach.successors(from).map(move |to| (from.index() as u32, to.index() as u32))
        });
        mark_ancestors(&mut leads_to_door, steps);

        let start = reach.regions.starts(checked.level).next()?;
        let successors =
            |region| reach.successors(region).filter(|&next| reach.has_reached_region(next));
        let path =
            breadth_first_path(start, successors, |region| Some(region) == reach.regions.at(key))?;
        let special = |region: &NodeIndex| {
            graph[*region].tile.filter(|&tile| checked.role(tile) != Role::Floor)
        };
        let culprit = match path.iter().position(|region| !leads_to_door[region.index()]) {
            Some(lost) => {
                path[lost.checked_sub(1)?..=lost].iter().find(|region| special(region).is_some())
            }
            None => path.iter().rfind(|region| {
                special(region).is_some_and(|tile| {
                    !checked.promises(tile, Properties::STAYS)
                        && !checked.is_item(tile)
                        && !checked.is_door(tile)
                })
            }),
        };
        culprit.map(|&region| graph[region].cell).filter(|&cell| cell != key)
    }

    fn kind(&self, item: Item) -> ItemKind {
        self.checked.level.legend().item(item).kind
    }

    /// "`a` and `b`".
    fn names(&self, items: impl Iterator<Item = Item>) -> String {
        listed(items.map(|item| format!("`{}`", self.checked.name(item))), "and")
    }

    /// Whether some route passes another cell that takes `item`, or there is too little for `door` alone.
    fn is_spent_elsewhere(&self, door: Tile, item: Item) -> bool {
        let takers = self.checked.cells(|tile| self.checked.needs(tile).contains(&item));
        !self.checked.opens(door, &self.found)
            || takers.iter().any(|&cell| self.reach.has_reached(cell))
    }
}

/// For each region out of reach: the weight of the obstacles on the lightest way there from what is
/// reached, and the first of them.
fn lightest_ways(checked: &CheckedLevel, reach: &Reachability) -> Vec<Option<(u64, NodeIndex)>> {
    let graph = &reach.regions.graph;
    let role = |region: NodeIndex| graph[region].tile.map(|tile| checked.role(tile));
    let weight = |region: NodeIndex| match graph[region].tile {
        None => Some(0),
        Some(tile) if checked.profile.handling[tile.index()] == Handling::Wall => None,
        Some(tile) if checked.is_door(tile) => Some(DOOR),
        Some(tile) if checked.is_item(tile) || checked.role(tile) == Role::Floor => Some(0),
        Some(_) => Some(OTHER_OBSTACLE),
    };
    let is_unreached = |region: &NodeIndex| !reach.has_reached_region(*region);

    let mut dijkstra = Dijkstra::<u64>::new(graph.node_count());
    let mut first_obstacles = vec![NodeIndex::end(); graph.node_count()];
    for region in graph.node_indices() {
        if is_unreached(&region) {
            if role(region) == Some(Role::Teleporter)
                && dijkstra.add_source(region.index(), LONE_TELEPORTER)
            {
                first_obstacles[region.index()] = region;
            }
            continue;
        }
        let ends_the_game = role(region) == Some(Role::Exit) && checked.level.exits_end();
        for next in graph.neighbors(region).filter(is_unreached) {
            let (total, obstacle) = match weight(next) {
                None => continue,
                Some(own) if own > 0 && !ends_the_game => (own, next),
                // Open ground that no route enters is kept so by the cell before it.
                Some(_) if graph[region].tile.is_some() => (OTHER_OBSTACLE, region),
                Some(_) => (OTHER_OBSTACLE, next),
            };
            if dijkstra.add_source(next.index(), total) {
                first_obstacles[next.index()] = obstacle;
            }
        }
    }

    let mut ways = vec![None; graph.node_count()];
    let mut used_pads = Set::default();
    while let Some((index, total)) = dijkstra.settle_next() {
        let region = NodeIndex::new(index);
        let first = first_obstacles[index];
        ways[index] = Some((total, first));
        let pad = graph[region]
            .tile
            .filter(|&tile| checked.role(tile) == Role::Teleporter && used_pads.insert(tile));
        let landings = pad.map_or(&[][..], |pad| checked.landings(pad));
        let warps = landings.iter().filter_map(|&cell| Some((reach.regions.at(cell)?, 0)));
        let steps = graph.neighbors(region).filter_map(|next| Some((next, weight(next)?)));
        for (next, own) in steps.chain(warps).filter(|(next, _)| is_unreached(next)) {
            if dijkstra.relax(index, next.index(), total + own) {
                first_obstacles[next.index()] = first;
            }
        }
    }
    ways
}
