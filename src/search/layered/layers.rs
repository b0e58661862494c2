//! The layers, and what the handlers make of a step in each.
//!
//! A *layer* is all of a state but the walker's place: the inventory, the phase, and the tiles of
//! the few cells that can change. Under a schedule the time is left out, since every move then
//! costs 1 and the cost tells the time.
//!
//! This is the only part of the strategy that asks the handlers, and it asks through a [`Probe`].

use smallvec::SmallVec;

use super::class_grid::{Class, ClassGrid, Content};
use crate::collections::IndexSet;
use crate::graph::Handling;
use crate::model::{Clock, Direction, Inventory, Phase, Position, Tile};
use crate::rule::{MoveOption, Outcome, Participant, Probe, Properties, Reply};
use crate::ruleset::Mechanics;
use crate::search::Job;

pub(super) type LayerId = u32;

/// The layer of the start.
pub(super) const START: LayerId = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Layer {
    inventory: Inventory,
    phase: Phase,
    /// In the order of [`ClassGrid::changing`].
    tiles: SmallVec<[Tile; 8]>,
}

/// A step that a cell forces, at what it costs before the handlers are asked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ForcedStep {
    pub(super) direction: Direction,
    cost: u32,
}

/// Why a walker tries a step.
#[derive(Clone, Copy)]
pub(super) enum Impulse {
    Chosen(MoveOption),
    Forced(ForcedStep),
}

impl Impulse {
    /// The way that it takes the walker; `None` for a wait or a turn.
    pub(super) fn direction(self) -> Option<Direction> {
        match self {
            Self::Chosen(option) => option.direction.filter(|_| option.length > 0),
            Self::Forced(step) => Some(step.direction),
        }
    }
}

/// What a step comes to.
pub(super) enum StepResult {
    Refused,
    /// The walker dies, or leaves the map without winning.
    Fails,
    Wins {
        cost: u32,
    },
    Arrives {
        cost: u32,
        layer: LayerId,
        forced: Option<ForcedStep>,
    },
}

pub(super) struct Layers<'a> {
    grid: &'a ClassGrid<'a>,
    handling: &'a [Handling],
    probe: Probe<'a>,
    layers: IndexSet<Layer>,
    /// The layer that the probe holds, once what it did last is undone.
    held: Option<LayerId>,
    /// The clock of the layers' own time.
    pub(super) clock: Clock,
    /// Whether an expression reads the value of the cell that is left.
    reads_cell_left: bool,
    /// Whether moves differ in nothing but their direction and their price.
    has_plain_moves: bool,
    /// Whether holding more never hurts.
    is_monotone: bool,
    /// Whether some layer differs from the start in a counter or a slot.
    counters_vary: bool,
    /// The fewest and the most steps in a straight line, if there is a most and both are constants.
    straight: Option<(u32, u32)>,
}

impl<'a> Layers<'a> {
    pub(super) fn new(job: &'a Job, grid: &'a ClassGrid<'a>) -> Self {
        let level = job.level;
        let legend = level.legend();
        let mut start = Layer {
            inventory: level.start.inventory.clone(),
            phase: level.start.phase,
            tiles: grid.changing.iter().map(|&at| level.start.tile_at(level.grid(), at)).collect(),
        };
        let mut clock = level.board.clock;
        if level.board.schedule.is_some() {
            start.phase.time = 0;
            clock = Clock::STOPPED;
        }
        let straight = legend.moves.steering.as_ref().and_then(|steering| {
            steering.min_straight.constant().zip(steering.max_straight?.constant())
        });
        Self {
            grid,
            handling: &job.profile().handling,
            probe: Probe::new(&level.board, start.inventory.clone()),
            layers: IndexSet::from_iter([start]),
            held: None,
            clock,
            reads_cell_left: legend.formulas.iter().any(|formula| formula.reads_cell_left()),
            has_plain_moves: !job.mechanics.intersects(Mechanics::MOVE_RULES | Mechanics::HEADING),
            // The promise does not say that a richer walker changes a cell as a poorer one does.
            is_monotone: job.profile().shared.contains(Properties::MONOTONE)
                && grid.changing.is_empty(),
            counters_vary: false,
            straight,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        // The set also keeps a hash and an index for each.
        (size_of::<Layer>() + 16) * self.layers.capacity()
    }

    fn get(&self, layer: LayerId) -> &Layer {
        &self.layers[layer as usize]
    }

    /// What the cells of `class` hold in `layer`.
    pub(super) fn tile(&self, layer: LayerId, class: Class) -> Option<Tile> {
        Some(self.participant(layer, class)?.tile)
    }

    fn participant(&self, layer: LayerId, class: Class) -> Option<Participant> {
        Some(match self.grid.contents[usize::from(class)] {
            Content::Nothing => return None,
            Content::Fixed(tile) => {
                Participant { position: Position::default(), tile, is_frozen: true }
            }
            Content::Changing(index) => Participant {
                position: self.grid.changing[index],
                tile: self.get(layer).tiles[index],
                is_frozen: false,
            },
        })
    }

    fn is_undirected(&self, tile: Tile) -> bool {
        self.grid.level.legend().tile(tile).properties.contains(Properties::UNDIRECTED)
    }

    /// Whether nothing that a walker does on `class` depends on its being there.
    pub(super) fn is_left_freely(&self, layer: LayerId, class: Class) -> bool {
        !self.reads_cell_left && self.tile(layer, class).is_none_or(|tile| self.is_undirected(tile))
    }

    /// Whether two moves from a cell that is left freely come to the same on any undirected tile.
    pub(super) fn are_alike(&self, one: Impulse, other: Impulse) -> bool {
        let (Impulse::Chosen(one), Impulse::Chosen(other)) = (one, other) else { return false };
        self.has_plain_moves && one.cost == other.cost && one.length == other.length
    }

    /// Whether the handlers of `class` ignore the direction, so that like moves share an answer.
    pub(super) fn holds_undirected_tile(&self, layer: LayerId, class: Class) -> bool {
        self.tile(layer, class).is_some_and(|tile| self.is_undirected(tile))
    }

    pub(super) fn wins_at_rest(&self, layer: LayerId, class: Option<Class>) -> bool {
        let Layer { inventory, phase, .. } = self.get(layer);
        let goal = &self.grid.level.goal;
        let is_on_goal_cell = class.is_some() && class == self.grid.goal;
        goal.wins_at_rest(is_on_goal_cell, inventory) && goal.accepts_phase(*phase)
    }

    pub(super) fn differ_in_counters(&self, one: LayerId, other: LayerId) -> bool {
        self.get(one).inventory.numbers != self.get(other).inventory.numbers
    }

    /// What a jump from `class` costs, if it offers one.
    pub(super) fn jump_cost(&mut self, layer: LayerId, class: Class) -> Option<u32> {
        let tile = self.tile(layer, class)?;
        self.hold(layer);
        let reply = self.probe.jump(tile);
        reply.gets_through().then_some(reply.cost)
    }

    /// A step onto `entered`, or a wait or a turn on it. `left` is `None` for a cell that is left
    /// freely.
    pub(super) fn step(
        &mut self,
        layer: LayerId,
        left: Option<Class>,
        entered: Class,
        impulse: Impulse,
    ) -> StepResult {
        let goal = &self.grid.level.goal;
        let entered = self.participant(layer, entered);
        let leaves_the_map = entered.is_none();
        if leaves_the_map && !(goal.is_outside && impulse.direction().is_some()) {
            return StepResult::Refused;
        }
        let left = left.and_then(|class| self.participant(layer, class));
        let asked = entered.filter(|cell| self.handling[cell.tile.index()] != Handling::Ignored);
        self.hold(layer);
        let reply = match impulse {
            Impulse::Chosen(option) if option.length == 0 => {
                self.probe.make(&option, entered, None)
            }
            Impulse::Chosen(option) => self.probe.make(&option, left, asked),
            Impulse::Forced(step) => self.probe.go_on(left, asked, step.direction, step.cost),
        };
        let Reply { outcome, is_exit, cost, .. } = reply;
        let inventory = self.probe.inventory();
        let faces_right = goal.accepts_phase(self.probe.phase());
        match outcome {
            Outcome::Blocked => StepResult::Refused,
            Outcome::Die => StepResult::Fails,
            _ if leaves_the_map && !goal.has_required_items(inventory) => StepResult::Refused,
            _ if leaves_the_map && faces_right => StepResult::Wins { cost },
            _ if leaves_the_map => StepResult::Fails,
            _ if is_exit && faces_right && goal.wins_at_exit(inventory) => {
                StepResult::Wins { cost }
            }
            _ => {
                let forced = outcome.forced_step(self.grid.level.movement());
                let forced = forced.map(|(direction, cost)| ForcedStep { direction, cost });
                StepResult::Arrives { cost, layer: self.layer_after(layer, reply), forced }
            }
        }
    }

    /// `layer` once its turn is over.
    pub(super) fn a_turn_later(&mut self, layer: LayerId) -> LayerId {
        if self.clock == Clock::STOPPED {
            return layer;
        }
        let mut later = self.get(layer).clone();
        later.phase.time = self.clock.next(later.phase.time);
        self.layers.insert_full(later).0 as LayerId
    }

    fn hold(&mut self, layer: LayerId) {
        if self.held.replace(layer) == Some(layer) {
            return self.probe.undo();
        }
        let Layer { inventory, phase, tiles } = &self.layers[layer as usize];
        self.probe.hold(inventory);
        self.probe.set_phase(*phase);
        for (&position, &tile) in self.grid.changing.iter().zip(tiles) {
            self.probe.set_tile(position, tile);
        }
    }

    /// The layer that the probe is in, having given `reply` in the layer `before`.
    fn layer_after(&mut self, before: LayerId, reply: Reply) -> LayerId {
        let phase = self.probe.phase();
        if !reply.changed_inventory && reply.writes.is_empty() && phase == self.get(before).phase {
            return before;
        }
        let tiles = self.grid.changing.iter().map(|&cell| self.probe.tile_at(cell)).collect();
        let layer = Layer { inventory: self.probe.inventory().clone(), phase, tiles };
        let id = self.layers.insert_full(layer).0 as LayerId;
        self.counters_vary |= self.differ_in_counters(START, id);
        id
    }
}

/// Dominance: one layer dominates another if a walker in it can do all that the other's can, at no
/// higher cost. It may hold more, where that never hurts. It may also have gone less far in a
/// straight line, provided that it has gone far enough to turn.
impl Layers<'_> {
    pub(super) fn dominates(&self, one: LayerId, other: LayerId) -> bool {
        if one == other {
            return true;
        }
        let one = self.get(one);
        let other = self.get(other);
        let mut phase = one.phase;
        if let Some((min, _)) = self.straight
            && (min <= 1 || phase.straight >= min)
        {
            phase.straight = phase.straight.max(other.phase.straight);
        }
        phase == other.phase
            && one.tiles == other.tiles
            && if self.is_monotone {
                one.inventory.covers(&other.inventory)
            } else {
                one.inventory == other.inventory
            }
    }

    /// Whether there may be chains of layers of which each dominates the next.
    pub(super) fn form_chains(&self) -> bool {
        (self.is_monotone && self.counters_vary) || self.straight.is_some()
    }

    /// A number that is higher for a layer than for any other that it dominates.
    pub(super) fn wealth(&self, layer: LayerId) -> u64 {
        let Layer { inventory, phase, .. } = self.get(layer);
        let counted: u64 = inventory.numbers.iter().copied().map(u64::from).sum();
        let steps_left = self.straight.map_or(0, |(_, max)| max.saturating_sub(phase.straight));
        counted + inventory.keys().len() as u64 + u64::from(steps_left)
    }
}
