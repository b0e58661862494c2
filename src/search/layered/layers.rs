//! The layers, and what the handlers make of a step in each.
//!
//! A *layer* is all of a state but the walker's place. This is the only part of the strategy that
//! asks the handlers, and it asks them through a [`Probe`].

use super::class_grid::{Class, ClassGrid, Content};
use crate::collections::IndexSet;
use crate::graph::Handling;
use crate::model::{Direction, Inventory, Tile};
use crate::rule::{Outcome, Probe, Properties};
use crate::search::Job;

pub(super) type LayerId = u32;

/// The layer of the start.
pub(super) const START: LayerId = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Layer {
    inventory: Inventory,
}

/// A step in a direction, at what it costs before the handlers are asked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stride {
    pub(super) direction: Direction,
    pub(super) cost: u32,
}

/// What a step comes to.
pub(super) enum Effect {
    Refused,
    Dies,
    Wins { cost: u32 },
    Arrives { cost: u32, layer: LayerId, forced: Option<Stride> },
}

pub(super) struct Layers<'a> {
    grid: &'a ClassGrid<'a>,
    handling: &'a [Handling],
    probe: Probe<'a>,
    layers: IndexSet<Layer>,
    /// The layer that the probe holds, once what it did last is undone.
    held: LayerId,
    /// Whether holding more never hurts.
    is_monotone: bool,
    /// Whether some layer differs from the start in a counter or a slot.
    counters_vary: bool,
}

impl<'a> Layers<'a> {
    pub(super) fn new(job: &'a Job, grid: &'a ClassGrid<'a>) -> Self {
        let inventory = job.level.start.inventory.clone();
        Self {
            grid,
            handling: &job.profile().handling,
            probe: Probe::new(&job.level.board, inventory.clone()),
            layers: IndexSet::from_iter([Layer { inventory }]),
            held: START,
            is_monotone: job.profile().shared.contains(Properties::MONOTONE),
            counters_vary: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        // The set also keeps a hash and an index for each.
        (size_of::<Layer>() + 16) * self.layers.capacity()
    }

    fn inventory(&self, layer: LayerId) -> &Inventory {
        &self.layers[layer as usize].inventory
    }

    /// What the cells of `class` hold in `layer`.
    pub(super) fn tile(&self, _layer: LayerId, class: Class) -> Option<Tile> {
        match self.grid.contents[usize::from(class)] {
            Content::Nothing => None,
            Content::Fixed(tile) => Some(tile),
        }
    }

    /// Whether nothing that a walker does on `class` depends on its being there.
    pub(super) fn is_left_freely(&self, layer: LayerId, class: Class) -> bool {
        self.tile(layer, class).is_none_or(|tile| self.is_undirected(tile))
    }

    /// Whether a step onto `class` from a cell that is left freely is the same in every direction.
    pub(super) fn is_entered_alike(&self, layer: LayerId, class: Class) -> bool {
        self.tile(layer, class).is_none_or(|tile| self.is_undirected(tile))
    }

    fn is_undirected(&self, tile: Tile) -> bool {
        self.grid.level.legend().tile(tile).properties.contains(Properties::UNDIRECTED)
    }

    pub(super) fn wins_at_rest(&self, layer: LayerId, class: Option<Class>) -> bool {
        let is_on_goal_cell = class.is_some() && class == self.grid.goal;
        self.grid.level.goal.wins_at_rest(is_on_goal_cell, self.inventory(layer))
    }

    pub(super) fn differ_in_counters(&self, one: LayerId, other: LayerId) -> bool {
        self.inventory(one).numbers != self.inventory(other).numbers
    }

    /// Whether a walker in `one` can do all that a walker in `other` can, at no higher cost.
    pub(super) fn dominates(&self, one: LayerId, other: LayerId) -> bool {
        one == other || (self.is_monotone && self.inventory(one).covers(self.inventory(other)))
    }

    /// Whether there may be long chains of layers of which each dominates the next.
    pub(super) fn form_chains(&self) -> bool {
        self.is_monotone && self.counters_vary
    }

    /// A number that is higher for a layer than for any other that it dominates.
    pub(super) fn wealth(&self, layer: LayerId) -> u64 {
        let inventory = self.inventory(layer);
        let counted: u64 = inventory.numbers.iter().copied().map(u64::from).sum();
        counted + inventory.keys().len() as u64
    }

    /// What a jump from `class` costs, if it offers one.
    pub(super) fn jump_cost(&mut self, layer: LayerId, class: Class) -> Option<u32> {
        let tile = self.tile(layer, class)?;
        self.hold(layer);
        let reply = self.probe.jump(tile);
        reply.gets_through().then_some(reply.cost)
    }

    /// A step onto `entered`. `left` is `None` for a cell that is left freely.
    pub(super) fn step(
        &mut self,
        layer: LayerId,
        left: Option<Class>,
        entered: Class,
        stride: Stride,
    ) -> Effect {
        let level = self.grid.level;
        let Some(entered) = self.tile(layer, entered) else { return Effect::Refused };
        let entered = (self.handling[entered.index()] != Handling::Ignored).then_some(entered);
        let left = left.and_then(|class| self.tile(layer, class));
        self.hold(layer);
        self.probe.cost = stride.cost;
        let reply = self.probe.cross(left, entered, Some(stride.direction));
        match reply.outcome {
            Outcome::Blocked => return Effect::Refused,
            Outcome::Die => return Effect::Dies,
            _ => {}
        }
        if reply.is_exit && level.goal.wins_at_exit(self.probe.inventory()) {
            return Effect::Wins { cost: reply.cost };
        }
        let forced = reply.outcome.forced_step(level.movement());
        Effect::Arrives {
            cost: reply.cost,
            layer: if reply.changed_inventory { self.layer_of_probe() } else { layer },
            forced: forced.map(|(direction, cost)| Stride { direction, cost }),
        }
    }

    fn hold(&mut self, layer: LayerId) {
        if self.held == layer {
            self.probe.undo();
        } else {
            self.probe.hold(&self.layers[layer as usize].inventory);
            self.held = layer;
        }
    }

    fn layer_of_probe(&mut self) -> LayerId {
        let layer = Layer { inventory: self.probe.inventory().clone() };
        let id = self.layers.insert_full(layer).0 as LayerId;
        self.counters_vary |= self.differ_in_counters(START, id);
        id
    }
}
