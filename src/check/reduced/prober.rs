//! Learns what a tile does by trying its handlers.
//!
//! A handler is pure, so a call that reads no item and no changing cell gives the same answer in
//! every state.

use crate::check::level::promises;
use crate::collections::IndexSet;
use crate::model::{Direction, Inventory, Item, Position, Tile};
use crate::rule::{ItemKind, Outcome, Probe, Properties, Reads, Reply};
use crate::ruleset::Level;

/// A step that a cell can force on a walker.
#[derive(Clone, Copy)]
pub(super) struct ForcedStep {
    pub(super) from: Position,
    pub(super) to: Position,
    pub(super) is_warp: bool,
}

/// What a tile did when it was entered and left in every direction.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) is_fixed: bool,
    pub(super) reads_items: bool,
    pub(super) is_exit: bool,
    pub(super) may_jump: bool,
    /// Whether it moved the walker on, and the steps that this comes to on the map.
    pub(super) forces: bool,
    pub(super) forced_steps: Vec<ForcedStep>,
}

/// Tries handlers on a walker who holds plenty of everything.
pub(super) struct Prober<'a> {
    level: &'a Level,
    probe: Probe<'a>,
    plenty: Inventory,
}

impl<'a> Prober<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let plenty = level.board.full_inventory();
        Self { level, probe: Probe::new(&level.board, plenty.clone()), plenty }
    }

    /// `None` if the tile moves the walker in a direction that no move has, or reads more than it
    /// has declared.
    pub(super) fn try_everywhere(&mut self, tile: Tile) -> Option<Trial> {
        let level = self.level;
        let topology = level.topology();
        let is_local = promises(level, tile, Properties::LOCAL);
        let mut trial = Trial { is_fixed: true, ..Trial::default() };
        self.probe.hold(&self.plenty);
        // One answer speaks for all cells of a local tile.
        let places = if is_local { &[Position::default()] } else { level.board.cells_of(tile) };
        for place in places {
            self.probe.stand_at(*place);
            let mut outcomes = IndexSet::default();
            let directions = topology.directions().iter().copied();
            for direction in directions.clone().map(Some).chain([None]) {
                let reply = self.probe.enter(tile, direction);
                trial.note(reply, is_local)?;
                self.probe.undo();
                outcomes.insert(reply.outcome);
            }
            for direction in directions {
                let reply = self.probe.leave(tile, direction);
                trial.note(reply, is_local)?;
                self.probe.undo();
                trial.is_fixed &= reply.outcome == Outcome::Pass || !reply.gets_through();
            }
            let jump = self.probe.jump(tile);
            trial.note(jump, is_local)?;
            trial.may_jump |= jump.gets_through() || !is_constant(jump);

            for outcome in outcomes {
                let step: Result<Direction, Position> = match outcome {
                    Outcome::Slide(direction) | Outcome::Carry(direction) => Ok(direction),
                    Outcome::Warp(target) => Err(target),
                    _ => continue,
                };
                if step.is_ok_and(|direction| !topology.directions().contains(&direction)) {
                    return None;
                }
                trial.forces = true;
                let cells =
                    if is_local { level.board.cells_of(tile) } else { std::slice::from_ref(place) };
                for &cell in cells {
                    let target = match step {
                        Ok(direction) => topology.neighbor(cell, direction),
                        Err(target) => Some(target).filter(|&target| level.grid().contains(target)),
                    };
                    let forced = |to| ForcedStep { from: cell, to, is_warp: step.is_err() };
                    trial.forced_steps.extend(target.map(forced));
                }
            }
        }
        Some(trial)
    }

    /// The reply to a walker who holds plenty, and what the tile takes from that walker.
    pub(super) fn enter_with_plenty(&mut self, tile: Tile) -> (Reply, Vec<(Item, u32)>) {
        self.probe.price(tile, &self.plenty)
    }

    /// The items that a steady `tile` adds to; `None` if it stays and gives more at every entry.
    pub(super) fn gifts(&mut self, tile: Tile) -> Option<Vec<Item>> {
        let mut gifts = Vec::new();
        let mut inventory = self.plenty.clone();
        for &item in &self.level.legend().tile(tile).items {
            let capacity = self.plenty.count(item);
            // The tile may ask for some of what it gives, so a nearly full inventory is tried too.
            for count in [0, capacity.saturating_sub(2), capacity.saturating_sub(1)] {
                inventory.set(item, count);
                self.probe.hold(&inventory);
                let reply = self.probe.enter(tile, None);
                let after = self.probe.inventory().count(item);
                if reply.gets_through() && after > count {
                    gifts.push(item);
                    self.probe.enter(tile, None);
                    if reply.writes.is_empty() && self.probe.inventory().count(item) > after {
                        return None;
                    }
                }
            }
            inventory.set(item, capacity);
        }
        gifts.dedup();
        Some(gifts)
    }

    /// Whether the lock opens for a walker who holds no more of its currencies than its price.
    pub(super) fn opens_for(&mut self, lock: Tile, price: &[(Item, u32)]) -> bool {
        let mut inventory = self.plenty.clone();
        for &item in &self.level.legend().tile(lock).items {
            if self.level.legend().item(item).kind != ItemKind::Kept {
                inventory.set(item, 0);
            }
        }
        for &(item, count) in price {
            inventory.set(item, count);
        }
        self.probe.hold(&inventory);
        self.probe.enter(lock, None).gets_through()
    }
}

impl Trial {
    /// `None` if a tile that is called local has read a changing part of the state.
    fn note(&mut self, reply: Reply, is_local: bool) -> Option<()> {
        self.is_fixed &= is_constant(reply) && reply.writes.is_empty() && !reply.is_exit;
        self.reads_items |= reply.asked != 0;
        self.is_exit |= reply.is_exit;
        (!is_local || !reply.reads.contains(Reads::STATE)).then_some(())
    }
}

/// Whether the same call gets the same reply in every state.
fn is_constant(reply: Reply) -> bool {
    reply.asked == 0 && !reply.reads.contains(Reads::STATE)
}
