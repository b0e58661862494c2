//! The search over sets of opened locks.

use petgraph::graph::NodeIndex;
use smallvec::SmallVec;

use super::flood::Flood;
use super::{Locks, Stop};
use crate::budget::{Meter, OutOfBudget};
use crate::check::Ask;
use crate::check::survey::spread_backward;
use crate::collections::Map;
use crate::model::{Inventory, Tile};
use crate::rule::Probe;

/// Locks to open, in order.
pub(super) type Plan = Vec<NodeIndex>;

/// One bit for each lock.
type Opened = SmallVec<[u64; 2]>;

/// A set is known by its number, in the order found.
#[derive(Default)]
pub(super) struct Sets {
    /// The regions within reach if locks were free: no set reaches more.
    pub(super) bound: Vec<bool>,
    pub(super) reached: Vec<bool>,
    pub(super) knows_traps: bool,
    pub(super) stopped: Option<OutOfBudget>,
    is_hopeless: bool,
    /// The locks within `bound`, sorted.
    locks: Vec<NodeIndex>,
    ids: Map<Opened, u32>,
    /// By set: its locks, and the set and the lock that first led to it.
    opened: Vec<Opened>,
    parents: Vec<(u32, NodeIndex)>,
    /// By set, for those looked at so far: whether it wins with no further choice.
    won: Vec<bool>,
    /// From a set that is not won, to another, by a lock.
    edges: Vec<(u32, u32, NodeIndex)>,
}

impl Sets {
    /// `None` if the level turns out not to fit.
    pub(super) fn search(locks: &Locks, ask: Ask, meter: &mut Meter) -> Option<Self> {
        let mut sets = Self { reached: vec![false; locks.regions.count()], ..Self::default() };
        match sets.run(locks, ask, meter) {
            Ok(()) => {}
            Err(Stop::OutOfBudget(cause)) => sets.stopped = Some(cause),
            Err(Stop::Declined) => return None,
        }
        Some(sets)
    }

    fn run(&mut self, locks: &Locks, ask: Ask, meter: &mut Meter) -> Result<(), Stop> {
        let graph = &locks.regions.graph;
        meter.spend(graph.node_count(), || locks.regions.bytes())?;
        let bound = locks.flood(|_| true)?;
        let is_lock =
            |node: &NodeIndex| graph[*node].tile.is_some_and(|tile| locks.price(tile).is_some());
        self.locks = graph
            .node_indices()
            .filter(|node| bound.reached[node.index()])
            .filter(is_lock)
            .collect();
        (self.bound, self.is_hopeless) = (bound.reached, !bound.is_won);
        self.add(SmallVec::from_elem(0, self.locks.len().div_ceil(64)), (0, NodeIndex::end()));
        if self.locks.is_empty() || (self.is_hopeless && ask == Ask::Win) {
            (self.reached, self.won, self.knows_traps) =
                (self.bound.clone(), vec![bound.is_won], true);
            return Ok(());
        }
        // The player can always go back to a win that was once within reach, so no set beyond a won
        // one is lost. Those sets matter only for what else they reach, and are left for later.
        let mut later = Vec::new();
        while let Some(opened) = self.opened.get(self.won.len()).cloned() {
            let set = self.won.len() as u32;
            let (is_won, choices) = self.visit(locks, &opened, later.len(), meter)?;
            self.won.push(is_won);
            if is_won && ask == Ask::Win {
                return Ok(());
            }
            for lock in choices {
                let next = self.with(&opened, lock);
                if is_won || self.is_hopeless || ask == Ask::Reach {
                    later.push(next);
                } else {
                    let to = self.add(next, (set, lock));
                    self.edges.push((set, to, lock));
                }
            }
        }
        self.knows_traps = ask != Ask::Reach;
        while let Some(opened) = later.pop().filter(|_| self.reached != self.bound) {
            if self.ids.insert(opened.clone(), u32::MAX).is_none() {
                let (_, choices) = self.visit(locks, &opened, later.len(), meter)?;
                later.extend(choices.into_iter().map(|lock| self.with(&opened, lock)));
            }
        }
        Ok(())
    }

    /// Whether a set wins with no further choice, and the locks among which there is one.
    /// `waiting` sets are put off for later.
    fn visit(
        &mut self,
        locks: &Locks,
        opened: &Opened,
        waiting: usize,
        meter: &mut Meter,
    ) -> Result<(bool, Plan), Stop> {
        // Each lock may add a set, and each set is held twice, in tables that need room to grow.
        let sets = self.ids.len() + waiting + self.locks.len();
        let bytes =
            locks.regions.bytes() + sets * (160 + 16 * opened.len()) + 32 * self.edges.len();
        meter.spend(1, || bytes).and_then(|()| meter.check(bytes))?;
        let is_open = |lock| {
            self.locks.binary_search(&lock).is_ok_and(|bit| opened[bit / 64] >> (bit % 64) & 1 == 1)
        };
        let Flood { reached, inventory, mut frontier, is_won } = locks.flood(is_open)?;
        let tile = |lock: NodeIndex| locks.subject.tile_at(locks.regions.graph[lock].cell);
        if can_pay_all(
            locks,
            &inventory,
            self.locks.iter().filter(|&&lock| !is_open(lock)).map(|&lock| tile(lock)),
        ) {
            self.reached.clone_from(&self.bound);
            return Ok((!self.is_hopeless, Vec::new()));
        }
        self.reached.iter_mut().zip(reached).for_each(|(ever, now)| *ever |= now);
        let (mut probe, mut is_pure) =
            (Probe::new(&locks.subject.level.board, inventory.clone()), true);
        frontier.retain(|&lock| {
            let opens = probe.enter(tile(lock), None).gets_through();
            is_pure &= !opens || inventory.covers(probe.inventory());
            probe.undo();
            opens
        });
        frontier.sort_unstable();
        if is_pure { Ok((is_won, frontier)) } else { Err(Stop::Declined) }
    }

    fn with(&self, opened: &Opened, lock: NodeIndex) -> Opened {
        let (mut next, bit) = (opened.clone(), self.locks.partition_point(|&other| other < lock));
        next[bit / 64] |= 1 << (bit % 64);
        next
    }

    fn add(&mut self, opened: Opened, parent: (u32, NodeIndex)) -> u32 {
        *self.ids.entry(opened).or_insert_with_key(|opened| {
            self.opened.push(opened.clone());
            self.parents.push(parent);
            self.opened.len() as u32 - 1
        })
    }

    pub(super) fn solvable(&self) -> Option<bool> {
        let is_won = self.won.contains(&true);
        (is_won || self.knows_traps || self.is_hopeless).then_some(is_won)
    }

    pub(super) fn winning_plan(&self) -> Option<Plan> {
        self.won.iter().position(|&won| won).map(|set| self.plan(set as u32))
    }

    /// For each lock that can be the fatal one, a shortest plan that ends with it, and whether the
    /// game is proved not to be lost before.
    pub(super) fn fatal_plans(&self) -> Vec<(Plan, bool)> {
        let spread = |unvisited: bool| {
            let mut marked = self.won.clone();
            marked.resize(self.opened.len(), unvisited);
            spread_backward(&mut marked, self.edges.iter().map(|&(from, to, _)| (from, to)));
            marked
        };
        let (solvable, maybe) = (spread(false), spread(true));
        let (mut seen, mut plans) = (Map::default(), Vec::new());
        for (is_certain, before) in [(true, &solvable), (false, &maybe)] {
            for &(from, to, lock) in &self.edges {
                let is_wanted = is_certain || plans.is_empty();
                if is_wanted
                    && before[from as usize]
                    && !maybe[to as usize]
                    && seen.insert(lock, ()).is_none()
                {
                    plans.push(([self.plan(from), vec![lock]].concat(), is_certain));
                }
            }
        }
        plans
    }

    fn plan(&self, mut set: u32) -> Plan {
        let mut plan = Vec::new();
        while set != 0 {
            plan.push(self.parents[set as usize].1);
            set = self.parents[set as usize].0;
        }
        plan.reverse();
        plan
    }
}

/// Whether each of the `shut` locks would still open after all the others were paid for. Then their
/// order cannot matter, and they are as good as free.
fn can_pay_all(
    locks: &Locks,
    inventory: &Inventory,
    shut: impl Iterator<Item = Tile> + Clone,
) -> bool {
    let mut left = inventory.clone();
    for &(item, count) in shut.clone().filter_map(|tile| locks.price(tile)).flatten() {
        let Some(rest) = left.count(item).checked_sub(count) else { return false };
        left.set(item, rest);
    }
    locks.prices.iter().filter(|(lock, _)| shut.clone().any(|tile| tile == *lock)).all(
        |(lock, price)| {
            let mut last = left.clone();
            price.iter().for_each(|&(item, count)| last.set(item, last.count(item) + count));
            let mut probe = Probe::new(&locks.subject.level.board, last.clone());
            probe.enter(*lock, None).gets_through() && last.covers(probe.inventory())
        },
    )
}
