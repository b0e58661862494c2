//! What opens a door or meets the goal, learnt by asking.

use super::prizes::{Mask, Prizes};
use crate::bits::members;
use crate::model::{Inventory, Tile};
use crate::rule::{Probe, Reply};
use crate::ruleset::Level;

/// A monotone condition on the prizes held. Most are just a set of prizes; between the two masks of
/// any other, its handler is asked.
#[derive(Clone, Copy, Default)]
pub(super) struct Lock {
    /// It never opens without all of these.
    pub(super) needs: Mask,
    /// It always opens with all of these.
    pub(super) enough: Mask,
    /// `None` for the goal.
    door: Option<Tile>,
}

impl Lock {
    pub(super) fn is_plain(self) -> bool {
        self.needs == self.enough
    }
}

/// Tries sets of prizes on doors and on the goal.
pub(super) struct Locks<'a> {
    level: &'a Level,
    prizes: &'a Prizes,
    probe: Probe<'a>,
    /// The starting inventory, with the prizes `held`.
    inventory: Inventory,
    held: Mask,
    /// Whether a door has handed something out.
    pub(super) saw_gift: bool,
}

impl<'a> Locks<'a> {
    pub(super) fn new(level: &'a Level, prizes: &'a Prizes) -> Self {
        let inventory = level.start.inventory.clone();
        Self {
            level,
            prizes,
            probe: Probe::new(&level.board, inventory.clone()),
            inventory,
            held: 0,
            saw_gift: false,
        }
    }

    #[inline]
    pub(super) fn opens(&mut self, lock: Lock, held: Mask) -> bool {
        lock.enough & !held == 0 || (lock.needs & !held == 0 && self.ask(lock.door, held))
    }

    /// The lock of the goal, unless nothing on the map meets it.
    pub(super) fn of_goal(&mut self) -> Option<Lock> {
        let asked = self.level.goal.needs.iter().fold(0, |all, (item, _)| all | item.fingerprint());
        self.ask(None, self.prizes.all()).then(|| self.learn(None, asked))
    }

    /// The lock of `door` and its reply to a walker who holds everything, unless even that one is refused.
    pub(super) fn of_door(&mut self, door: Tile) -> Option<(Lock, Reply)> {
        let reply = self.enter(door, self.prizes.all(), 1);
        reply.gets_through().then(|| (self.learn(Some(door), reply.asked), reply))
    }

    pub(super) fn enter(&mut self, door: Tile, held: Mask, cost: u32) -> Reply {
        self.hold(held);
        self.probe.hold(&self.inventory);
        self.probe.cost = cost;
        let reply = self.probe.enter(door, None);
        self.saw_gift |= reply.gets_through() && reply.changed_inventory;
        reply
    }

    /// Handlers are pure, so the items `asked` of one who holds everything are enough. Locks are
    /// monotone, so a prize is needed if all the others together fail.
    fn learn(&mut self, door: Option<Tile>, asked: u64) -> Lock {
        let (all, asked) = (self.prizes.all(), self.prizes.matching(asked));
        let is_needed = |prize: &Mask| !self.ask(door, all ^ prize);
        let needs = members(asked).map(|prize| 1 << prize).filter(is_needed).sum();
        Lock {
            needs,
            enough: if needs == asked || self.ask(door, needs) { needs } else { asked },
            door,
        }
    }

    fn ask(&mut self, door: Option<Tile>, held: Mask) -> bool {
        self.hold(held);
        match door {
            Some(door) => self.enter(door, held, 1).gets_through(),
            None => self.level.goal.has_required_items(&self.inventory),
        }
    }

    fn hold(&mut self, held: Mask) {
        self.prizes.exchange(&mut self.inventory, self.held, held);
        self.held = held;
    }
}
