//! Why a region that no route reaches is out of reach.
//!
//! That it is has been proved by the survey. This finds the way there with the fewest obstacles,
//! blames the first of them, and if that is a door, asks the same of its key.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::NodeIndex;

use super::{Cause, Subject, Survey};
use crate::collections::Map;
use crate::graph::Handling;
use crate::model::{Inventory, Item, Position, Tile};
use crate::rule::{ItemKind, Role};
use crate::words::listed;

/// A way through doors was likelier meant than one through anything else.
const DOOR: u64 = 1;
const OTHER_OBSTACLE: u64 = 1 << 20;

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
    subject: &'a Subject<'a>,
    survey: &'a Survey,
    /// By region: the weight of the obstacles on the best way there, and the first of them.
    ways: Vec<Option<(u64, NodeIndex)>>,
    /// What is held at the start or lies within reach, and the same for the whole map.
    pub(super) found: Inventory,
    pub(super) supply: Inventory,
    /// Why each kind of door stays shut, as told of something behind it that gives this item.
    doors: Map<(Tile, Option<Item>), Reason>,
}

impl<'a> Blame<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, survey: &'a Survey) -> Self {
        let mut found = subject.level.start.inventory.clone();
        for tile in subject.tiles().filter(|&tile| !subject.gifts(tile).is_empty()) {
            let cells =
                subject.level.board.cells_of(tile).iter().filter(|&&cell| survey.has_reached(cell));
            subject.collect(tile, cells.count() as u32, &mut found);
        }
        Self {
            subject,
            survey,
            ways: ways(subject, survey),
            found,
            supply: subject.supply(),
            doors: Map::default(),
        }
    }

    /// What stands first in the way to `cell`; `None` if walls leave no way.
    pub(super) fn barrier(&self, cell: Position) -> Option<Position> {
        self.way(cell).map(|(_, first)| self.survey.regions.graph[first].cell)
    }

    fn way(&self, cell: Position) -> Option<(u64, NodeIndex)> {
        self.ways[self.survey.regions.at(cell)?.index()]
    }

    /// The cell of a `wanted` tile that is out of reach by the least.
    pub(super) fn nearest(&self, wanted: impl Fn(Tile) -> bool) -> Option<Position> {
        let cells = self
            .subject
            .tiles()
            .filter(|&tile| wanted(tile))
            .flat_map(|t| self.subject.level.board.cells_of(t));
        let unreached = cells.copied().filter(|&cell| !self.survey.has_reached(cell));
        unreached.min_by_key(|&cell| self.way(cell).map_or(u64::MAX, |(weight, _)| weight))
    }

    /// Why `cell` is out of reach: "lies behind the door ...".
    pub(super) fn reason(&mut self, cell: Position) -> Reason {
        let door = match self.door_before(cell) {
            Ok(door) => door,
            Err(reason) => return reason,
        };
        let gift = self.subject.gifts(self.subject.tile_at(cell)).first().map(|&(item, _)| item);
        let case = (self.subject.tile_at(door), gift);
        if !self.doors.contains_key(&case) {
            self.doors.insert(case, self.why_shut(case.0, gift));
        }
        let lead = if door == cell {
            "stays shut".into()
        } else {
            format!("lies behind {}", self.subject.the(door))
        };
        self.doors[&case].clone().after(&lead, [door])
    }

    /// The door that keeps `cell` out of reach, or else the whole reason.
    fn door_before(&self, cell: Position) -> Result<Position, Reason> {
        let subject = self.subject;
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
        let words = match subject.role(subject.tile_at(barrier)) {
            _ if subject.is_door(subject.tile_at(barrier)) && !self.survey.has_reached(barrier) => {
                return Ok(barrier);
            }
            _ if barrier == cell => "is entered by no route".into(),
            Role::Exit => format!("lies beyond {}, which ends the game", subject.the(barrier)),
            Role::OneWay => format!(
                "lies on the far side of {}, which does not lead that way",
                subject.the(barrier)
            ),
            _ => format!("is cut off by {}", subject.the(barrier)),
        };
        Err(Reason::new(Cause::Obstacle, words, [barrier]))
    }

    /// Follows doors to their keys and keys to their doors, until that ends or comes round.
    fn why_shut(&self, mut door: Tile, gift: Option<Item>) -> Reason {
        let subject = self.subject;
        let (mut words, mut blamed, mut chain) = (String::new(), Vec::new(), Vec::from_iter(gift));
        let end = loop {
            let (item, key) = match self.missing_key(door) {
                Ok(missing) => missing,
                Err(reason) => break reason,
            };
            if let Some(first) = chain.iter().position(|&earlier| earlier == item) {
                let names = listed(
                    chain[first..].iter().map(|&item| format!("`{}`", subject.name(item))),
                    "and",
                );
                break match (
                    chain.len() - first,
                    subject.info(subject.tile_at(key)),
                    subject.info(door),
                ) {
                    (1, key, door) => {
                        let words =
                            format!(": the {} lies behind its own {}", key.noun(), door.noun());
                        Reason::new(Cause::KeyBehindOwnDoor, words, [])
                    }
                    _ => Reason::new(
                        Cause::KeyCycle,
                        format!(": the keys {names} lock each other in"),
                        [],
                    ),
                };
            }
            chain.push(item);
            words += &format!("; that needs {}, which ", subject.the(key));
            blamed.push(key);
            match self.door_before(key) {
                Err(reason) => break reason,
                Ok(next) => {
                    words += &format!("lies behind {}", subject.the(next));
                    blamed.push(next);
                    door = subject.tile_at(next);
                }
            }
        };
        end.after(&words, blamed)
    }

    /// What `door` needs that lies out of reach, and where; or else why it stays shut.
    fn missing_key(&self, door: Tile) -> Result<(Item, Position), Reason> {
        let (subject, needs) = (self.subject, self.subject.needs(door));
        let quoted = |item: &Item| format!("`{}`", subject.name(*item));
        let absent: Vec<String> =
            needs.iter().filter(|&&item| self.supply.count(item) == 0).map(quoted).collect();
        let could_open = subject.opens(door, &self.supply);
        if !absent.is_empty() && !could_open {
            let lack = if subject.is_mid_game { "none is left" } else { "no such key exists" };
            let words = format!("; that needs {}, and {lack}", listed(absent, "and"));
            return Err(Reason::new(Cause::NoSuchKey, words, []));
        }
        let kind = |item| subject.level.legend().item(item).kind;
        let is_short = |&&item: &&Item| match kind(item) {
            ItemKind::Counted => !subject.opens(door, &self.found),
            ItemKind::Spent if subject.is_mid_game => false,
            _ => self.found.count(item) == 0,
        };
        let place = |&item: &Item| Some((item, self.nearest(|tile| subject.gives(tile, item))?));
        if let Some(missing) = needs.iter().filter(is_short).find_map(place).filter(|_| could_open)
        {
            return Ok(missing);
        }
        let givers = |item| {
            let tiles = subject.tiles().filter(move |&tile| subject.gives(tile, item));
            tiles.flat_map(|tile| subject.level.board.cells_of(tile)).copied().take(20)
        };
        Err(
            match needs
                .iter()
                .find(|&&item| matches!(kind(item), ItemKind::Counted | ItemKind::Spent))
            {
                Some(&item) if !could_open || self.is_spent_elsewhere(door, item) => {
                    let (name, found) = (subject.name(item), self.found.count(item));
                    let keys = if name.contains("key") {
                        format!("{name}s")
                    } else {
                        format!("of `{name}`")
                    };
                    Reason::new(
                        Cause::TooFewKeys,
                        format!(": too few {keys}, with {found} within reach"),
                        givers(item),
                    )
                }
                _ if needs.is_empty() => {
                    Reason::new(Cause::Obstacle, ", which no route gets through".into(), [])
                }
                _ => {
                    let keys = listed(needs.iter().map(quoted), "and");
                    // An action may open a door that is then never entered.
                    let words = match subject.level.movement().actions() {
                        [] => format!(", and no route arrives with what opens it ({keys})"),
                        _ => format!(", which no route gets through (it takes {keys})"),
                    };
                    Reason::new(Cause::Obstacle, words, givers(needs[0]))
                }
            },
        )
    }

    /// Whether some route passes another cell that takes `item`, or there is too little for `door` alone.
    fn is_spent_elsewhere(&self, door: Tile, item: Item) -> bool {
        let (subject, board) = (self.subject, &self.subject.level.board);
        let mut takers = subject.tiles().filter(|&tile| subject.needs(tile).contains(&item));
        !subject.opens(door, &self.found)
            || takers
                .any(|tile| board.cells_of(tile).iter().any(|&cell| self.survey.has_reached(cell)))
    }
}

/// Dijkstra's search from all that is reached, which remembers only the first obstacle of each way.
fn ways(subject: &Subject, survey: &Survey) -> Vec<Option<(u64, NodeIndex)>> {
    let graph = &survey.regions.graph;
    let weight = |node: NodeIndex| match graph[node].tile {
        None => Some(0),
        Some(tile) if subject.profile.handling[tile.index()] == Handling::Wall => None,
        Some(tile) if subject.is_door(tile) => Some(DOOR),
        Some(tile) if subject.is_item(tile) || subject.role(tile) == Role::Floor => Some(0),
        Some(_) => Some(OTHER_OBSTACLE),
    };
    let is_unreached = |node: &NodeIndex| !survey.reached[node.index()];
    let mut heap = BinaryHeap::new();
    for node in graph.node_indices() {
        if !is_unreached(&node) {
            for next in graph.neighbors(node).filter(is_unreached) {
                let is_exit = graph[node].tile.is_some_and(|tile| subject.role(tile) == Role::Exit);
                match weight(next) {
                    // Open ground that no route enters is kept so by the cell before it.
                    Some(own) if own == 0 || (is_exit && subject.exits_end()) => {
                        heap.push(Reverse((
                            OTHER_OBSTACLE,
                            next,
                            if graph[node].tile.is_some() { node } else { next },
                        )));
                    }
                    own => heap.extend(own.map(|own| Reverse((own, next, next)))),
                }
            }
        } else if graph[node].tile.is_some_and(|tile| subject.role(tile) == Role::Teleporter) {
            heap.push(Reverse((OTHER_OBSTACLE * OTHER_OBSTACLE, node, node)));
        }
    }
    let (mut ways, mut used_pads) = (vec![None; graph.node_count()], Map::default());
    while let Some(Reverse((total, node, first))) = heap.pop() {
        if ways[node.index()].is_none() {
            ways[node.index()] = Some((total, first));
            let onward = graph
                .neighbors(node)
                .filter(|next| is_unreached(next) && ways[next.index()].is_none());
            heap.extend(
                onward.filter_map(|next| Some(Reverse((total + weight(next)?, next, first)))),
            );
            let is_new_pad = |&tile: &Tile| {
                subject.role(tile) == Role::Teleporter && used_pads.insert(tile, ()).is_none()
            };
            if let Some(pad) = graph[node].tile.filter(is_new_pad) {
                let landings =
                    subject.landings(pad).iter().filter_map(|&cell| survey.regions.at(cell));
                heap.extend(
                    landings.filter(is_unreached).map(|next| Reverse((total, next, first))),
                );
            }
        }
    }
    ways
}
