//! Layers, and the handlers' answers about them, each asked for once.

use super::plan::Plan;
use crate::collections::Map;
use crate::graph::Handling;
use crate::model::{Direction, Inventory, Tile};
use crate::rule::{Outcome, Probe, Properties};
use crate::ruleset::{Level, WinPlace};
use crate::search::Job;

/// A step that the walker must take next, and what it costs before its cells have their say.
pub(super) type Momentum = Option<(Direction, u32)>;

/// An inventory, and perhaps a forced step. Keeping rides in the state, a step at a time, means
/// that no stretch of ice is ridden twice.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub(super) inventory: Inventory,
    pub(super) momentum: Momentum,
}

/// What a step comes to.
#[derive(Clone, Copy)]
pub(super) enum Passage {
    Refused,
    Deadly,
    Leads { layer: u32, cost: u32, is_exit: bool },
}

/// A set of the movement's directions, by their places. The last bit stands for all from there on.
pub(super) type Ways = u32;
pub(super) const EVERY_WAY: Ways = Ways::MAX;

/// What a step onto some class comes to, from any cell that is left freely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Refused,
    /// It is refused but for these ways. Then it costs 1, and ends at rest in this layer with nothing
    /// more to look at.
    Ordinary(u32, Ways),
    /// It needs a full look, unless the cell has been visited in the one layer that it can lead to.
    Unusual(Option<u32>),
}

/// What a walker at rest on some class of cell can do.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Whether leaving is as it is from floor.
    pub(super) leaves_freely: bool,
    pub(super) jump_cost: Option<u32>,
}

/// A layer, the classes left and entered, the direction, and the cost before the handlers.
type Question = (u32, u8, Option<u8>, Direction, u32);

pub(super) struct Automaton<'a> {
    level: &'a Level,
    handling: &'a [Handling],
    plan: &'a Plan<'a>,
    probe: Probe<'a>,
    pub(super) layers: Vec<Layer>,
    /// Whether a ride has changed a counter and gone on. It may then be too long to count as a move.
    pub(super) counts_while_riding: bool,
    ids: Map<Layer, u32>,
    passages: Map<Question, Passage>,
    stances: Map<(u32, u8), Stance>,
    /// By layer, then by class.
    entries: Vec<Option<Entry>>,
}

impl<'a> Automaton<'a> {
    /// The start is layer 0.
    pub(super) fn new(job: &'a Job, plan: &'a Plan) -> Self {
        let (level, inventory) = (job.level, &job.level.start.inventory);
        let (probe, handling) =
            (Probe::new(&level.board, inventory.clone()), &job.profile().handling[..]);
        let (ids, passages, stances) = Default::default();
        let mut automaton = Self {
            level,
            handling,
            plan,
            probe,
            layers: Vec::new(),
            counts_while_riding: false,
            ids,
            passages,
            stances,
            entries: Vec::new(),
        };
        automaton.intern(Layer { inventory: inventory.clone(), momentum: None });
        automaton
    }

    pub(super) fn bytes(&self) -> usize {
        let tables = self.ids.allocation_size()
            + self.passages.allocation_size()
            + self.stances.allocation_size();
        2 * tables
            + size_of::<Layer>() * self.layers.len()
            + size_of::<Option<Entry>>() * self.entries.capacity()
    }

    /// The layer of a walker whose forced step was refused.
    pub(super) fn at_rest(&mut self, layer: u32) -> u32 {
        self.intern(Layer {
            inventory: self.layers[layer as usize].inventory.clone(),
            momentum: None,
        })
    }

    /// A step from class `from` to class `to`. `from` is `None` for a cell that is left freely.
    #[inline]
    pub(super) fn passage(
        &mut self,
        layer: u32,
        from: Option<u8>,
        to: u8,
        way: Direction,
        cost: u32,
    ) -> Passage {
        let question = (layer, to, from, way, cost);
        self.passages.get(&question).copied().unwrap_or_else(|| {
            let passage = self.ask(question);
            self.passages.insert(question, passage);
            passage
        })
    }

    #[inline]
    pub(super) fn entry(&mut self, layer: u32, class: u8) -> Entry {
        let place = layer as usize * self.plan.tiles.len() + usize::from(class);
        self.entries.get(place).copied().flatten().unwrap_or_else(|| {
            let entry = self.ask_every_way(layer, class);
            self.entries.resize(self.entries.len().max(place + 1), None);
            *self.entries[place].insert(entry)
        })
    }

    pub(super) fn is_content(&self, layer: u32) -> bool {
        self.level.goal.has_required_items(&self.layers[layer as usize].inventory)
    }

    pub(super) fn wins_at_rest(&self, layer: u32, class: u8) -> bool {
        let is_goal = self.plan.goal.is_some_and(|(_, goal)| goal == class);
        (is_goal || self.level.goal.place == WinPlace::Anywhere) && self.is_content(layer)
    }

    pub(super) fn stance(&mut self, layer: u32, class: u8) -> Stance {
        let (tile, movement) = (self.tile(class), self.level.movement());
        if self.level.legend().tile(tile).properties.contains(Properties::UNDIRECTED) {
            return Stance { leaves_freely: true, jump_cost: None };
        }
        *self.stances.entry((layer, class)).or_insert_with(|| {
            let probe = &mut self.probe;
            probe.hold(&self.layers[layer as usize].inventory);
            let jump_cost =
                Some(probe.jump(tile)).filter(|reply| reply.gets_through()).map(|reply| reply.cost);
            let leaves_freely = movement.directions().iter().all(|&way| {
                // A price that is set, or a cost that is added, shows at one of two base costs.
                [0, 1].into_iter().all(|cost| {
                    probe.cost = cost;
                    let reply = probe.leave(tile, way);
                    let is_uneventful = reply.outcome == Outcome::Pass && !reply.is_exit;
                    is_uneventful && !reply.changed_inventory && reply.cost == cost
                })
            });
            Stance { leaves_freely, jump_cost }
        })
    }

    fn tile(&self, class: u8) -> Tile {
        self.plan.tiles[usize::from(class)]
    }

    #[cold]
    fn ask_every_way(&mut self, layer: u32, class: u8) -> Entry {
        let (legend, movement) = (self.level.legend(), self.level.movement());
        let is_undirected =
            legend.tile(self.tile(class)).properties.contains(Properties::UNDIRECTED);
        let (mut asked, mut target, mut ways) = (None, None, EVERY_WAY);
        let mut is_ordinary = true;
        for (place, &way) in movement.directions().iter().enumerate() {
            let cost = movement.cost(way);
            let passage = match asked {
                Some((then, passage)) if is_undirected && then == cost => passage,
                _ => self.ask((layer, class, None, way, cost)),
            };
            asked = Some((cost, passage));
            match passage {
                Passage::Refused | Passage::Deadly if place < Ways::BITS as usize - 1 => {
                    ways &= !(1 << place)
                }
                Passage::Refused | Passage::Deadly => is_ordinary = false,
                Passage::Leads { layer, cost: cost @ 1.., is_exit: false }
                    if *target.get_or_insert(layer) == layer =>
                {
                    is_ordinary &= cost == 1;
                }
                Passage::Leads { .. } => return Entry::Unusual(None),
            }
        }
        match target {
            None => Entry::Refused,
            Some(layer) if is_ordinary && self.is_plain(layer, class) => {
                Entry::Ordinary(layer, ways)
            }
            Some(layer) => Entry::Unusual(Some(layer)),
        }
    }

    /// Whether a walker there is at rest, has not won, and can only walk on as from floor.
    fn is_plain(&mut self, layer: u32, class: u8) -> bool {
        let (stance, is_resting) =
            (self.stance(layer, class), self.layers[layer as usize].momentum.is_none());
        is_resting
            && stance.leaves_freely
            && stance.jump_cost.is_none()
            && !self.wins_at_rest(layer, class)
    }

    #[cold]
    fn ask(&mut self, (layer, to, from, way, cost): Question) -> Passage {
        let left = from.map(|class| self.tile(class));
        let entered =
            Some(self.tile(to)).filter(|tile| self.handling[tile.index()] != Handling::Ignored);
        self.probe.hold(&self.layers[layer as usize].inventory);
        self.probe.cost = cost;
        let reply = self.probe.cross(left, entered, Some(way));
        match reply.outcome {
            Outcome::Blocked => return Passage::Refused,
            Outcome::Die => return Passage::Deadly,
            _ => {}
        }
        let momentum = reply.outcome.forced_step(self.level.movement());
        let before = &self.layers[layer as usize];
        self.counts_while_riding |= before.momentum.and(momentum).is_some()
            && before.inventory.numbers != self.probe.inventory().numbers;
        let layer = self.intern(Layer { inventory: self.probe.inventory().clone(), momentum });
        Passage::Leads { layer, cost: reply.cost, is_exit: reply.is_exit }
    }

    fn intern(&mut self, layer: Layer) -> u32 {
        *self.ids.entry(layer).or_insert_with_key(|layer| {
            self.layers.push(layer.clone());
            self.layers.len() as u32 - 1
        })
    }
}
