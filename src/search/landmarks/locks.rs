//! What opens a door or meets the goal, learnt by asking its handler.

use super::prizes::{PrizeSet, Prizes};
use crate::bits::members;
use crate::model::{Inventory, Tile};
use crate::rule::{Probe, Reply};
use crate::ruleset::Level;

/// A condition on the prizes held, which holding more never breaks. The default is always open.
///
/// For a walker who holds all of `necessary` but not all of `sufficient`, the handler is asked.
#[derive(Clone, Copy, Default)]
pub(super) struct Lock {
    /// It never opens without all of these.
    pub(super) necessary: PrizeSet,
    /// It always opens with all of these.
    pub(super) sufficient: PrizeSet,
    /// The tile to ask, or `None` to ask the goal.
    door: Option<Tile>,
}

impl Lock {
    /// Whether it asks for just one set of prizes, as most locks do.
    pub(super) fn is_one_set(self) -> bool {
        self.necessary == self.sufficient
    }

    pub(super) fn is_always_open(self) -> bool {
        self.sufficient == 0
    }
}

/// Tries sets of prizes on doors and on the goal.
pub(super) struct LockTester<'a> {
    level: &'a Level,
    prizes: &'a Prizes,
    probe: Probe<'a>,
    /// The starting inventory, with the prizes `held` added.
    inventory: Inventory,
    held: PrizeSet,
    /// Whether any door that was tried has handed something out.
    pub(super) saw_gift: bool,
}

impl<'a> LockTester<'a> {
    pub(super) fn new(level: &'a Level, prizes: &'a Prizes) -> Self {
        let inventory = level.start.inventory.clone();
        let probe = Probe::new(&level.board, inventory.clone());
        Self { level, prizes, probe, inventory, held: 0, saw_gift: false }
    }

    #[inline]
    pub(super) fn opens(&mut self, lock: Lock, held: PrizeSet) -> bool {
        lock.sufficient & !held == 0 || (lock.necessary & !held == 0 && self.ask(lock.door, held))
    }

    /// The lock of the goal, unless even all the prizes do not meet it.
    pub(super) fn goal_lock(&mut self) -> Option<Lock> {
        let needs = &self.level.goal.needs;
        let asked = needs.iter().fold(0, |all, (item, _)| all | item.fingerprint());
        self.ask(None, self.prizes.all()).then(|| self.learn(None, asked))
    }

    /// The lock of `door`, and its reply to a step of cost 1 by a walker who holds every prize.
    /// It is `None` if even that walker is refused.
    pub(super) fn door_lock(&mut self, door: Tile) -> Option<(Lock, Reply)> {
        let reply = self.enter(door, self.prizes.all(), 1);
        reply.gets_through().then(|| (self.learn(Some(door), reply.asked), reply))
    }

    /// The reply of `door` to a walker who holds `held`, and whose move has the given `cost`.
    pub(super) fn enter(&mut self, door: Tile, held: PrizeSet, cost: u32) -> Reply {
        self.hold(held);
        self.probe.hold(&self.inventory);
        self.probe.cost = cost;
        let reply = self.probe.enter(door, None);
        self.saw_gift |= reply.gets_through() && reply.changed_inventory;
        reply
    }

    /// The lock of a `door` that read the items `fingerprints` of a walker with every prize.
    ///
    /// A handler is pure, so the prizes that it read are sufficient. A lock is monotone, so a prize
    /// is necessary if all the others together fail.
    fn learn(&mut self, door: Option<Tile>, fingerprints: u64) -> Lock {
        let read = self.prizes.matching(fingerprints);
        let mut necessary = 0;
        for prize in members(read) {
            if !self.ask(door, self.prizes.all() ^ (1 << prize)) {
                necessary |= 1 << prize;
            }
        }
        let is_one_set = necessary == read || self.ask(door, necessary);
        Lock { necessary, sufficient: if is_one_set { necessary } else { read }, door }
    }

    fn ask(&mut self, door: Option<Tile>, held: PrizeSet) -> bool {
        self.hold(held);
        match door {
            Some(door) => self.enter(door, held, 1).gets_through(),
            None => self.level.goal.has_required_items(&self.inventory),
        }
    }

    fn hold(&mut self, held: PrizeSet) {
        self.prizes.exchange(&mut self.inventory, self.held, held);
        self.held = held;
    }
}
