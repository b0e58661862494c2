//! What can be reached at all, what must come before what, and what need not be planned for.
//!
//! One flood finds what can be reached. A data-flow analysis then finds, for each node, the prizes
//! that a walker is sure to hold on getting there. From that follow the prizes that every winning
//! route takes, and the doors and prizes that can be dropped.

use super::catalog::Catalog;
use super::graph::CorridorGraph;
use super::locks::{Lock, LockTester};
use super::network::Network;
use super::prizes::{MAX_PRIZES, PrizeSet, contains};
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::reach::GatedFlood;

/// The prizes that matter, and the order that the map forces on them.
pub(super) struct Precedence {
    pub(super) goal: Lock,
    /// The prize for arriving at the goal. It is empty if the goal names no place.
    pub(super) finish: PrizeSet,
    /// The prizes that the search keeps track of. The others count as held from the start.
    pub(super) tracked: PrizeSet,
    /// The tracked prizes that every winning route takes.
    pub(super) required: PrizeSet,
    /// By prize, the tracked prizes that every route holds before it takes that one.
    pub(super) before_prize: [PrizeSet; MAX_PRIZES],
    /// By site, the tracked prizes that every route holds before it enters there.
    pub(super) before_site: Vec<PrizeSet>,
    /// The tracked prizes, each after all that must come before it.
    pub(super) sequence: Vec<usize>,
}

impl Precedence {
    /// Analyses `graph`, whose first nodes are the landmarks of `network`, and takes from those the
    /// locks and prizes that do not matter. The `counted` prizes always matter. It returns `None`
    /// if the level cannot be won.
    pub(super) fn new(
        network: &mut Network,
        graph: &CorridorGraph,
        catalog: &Catalog,
        counted: PrizeSet,
        tester: &mut LockTester,
        meter: &mut Meter,
    ) -> Result<Option<Self>, OutOfBudget> {
        let finish = catalog.finish;
        let reachable = Reachable::new(network, graph, finish, tester);
        let Some(goal) = catalog.goal else { return Ok(None) };
        if finish & !reachable.held != 0 || !tester.opens(goal, reachable.held) {
            return Ok(None);
        }
        let sure = Guarantees::new(network, graph, &reachable, catalog.prizes.all(), meter)?;
        let required = sure.implied_by(goal.necessary | finish);

        for landmark in &mut network.landmarks {
            landmark.is_unreachable = true;
        }
        // The prizes that some lock may read.
        let mut consulted = if goal.is_one_set() { 0 } else { PrizeSet::MAX };
        for &node in &reachable.nodes {
            let Some(landmark) = network.landmarks.get_mut(node) else { continue };
            landmark.is_unreachable = false;
            // A door behind its own keys is open whenever anyone stands before it.
            if landmark.lock.sufficient & !sure.at_node[node].passed == 0 {
                landmark.lock = Lock::default();
            }
            let lock = landmark.lock;
            consulted |= if lock.is_one_set() { lock.necessary } else { PrizeSet::MAX };
        }
        // A prize that opens nothing needs no leg if it lies on every way to a required one.
        let on_the_way = members(required).fold(0, |all, prize| all | sure.at_prize[prize].passed);
        let needed = counted | consulted | (required & !on_the_way);
        let tracked = needed & (catalog.prizes.all() | finish);
        for landmark in &mut network.landmarks {
            landmark.prizes &= if landmark.is_unreachable { 0 } else { tracked };
        }

        let mut before_prize = sure.at_prize.map(|guarantee| guarantee.held & tracked);
        for last in members(finish) {
            before_prize[last] = required & tracked & !finish;
        }
        let at_sites = &sure.at_node[..network.site_count];
        let before_site = at_sites.iter().map(|guarantee| guarantee.held & tracked).collect();
        let mut sequence = reachable.prizes;
        sequence.retain(|&prize| contains(tracked, prize));
        let required = required & tracked;
        Ok(Some(Self { goal, finish, tracked, required, before_prize, before_site, sequence }))
    }
}

/// All that the walkers can reach. Moves can be undone and nothing is lost, so one route reaches
/// all of it.
struct Reachable {
    /// The nodes and the prizes, in the order in which they were reached. The finish comes last.
    nodes: Vec<usize>,
    prizes: Vec<usize>,
    held: PrizeSet,
}

impl Reachable {
    fn new(
        network: &Network,
        graph: &CorridorGraph,
        finish: PrizeSet,
        tester: &mut LockTester,
    ) -> Self {
        let mut reachable = Self { nodes: Vec::new(), prizes: Vec::new(), held: 0 };
        // All shut doors wait at one gate, which is released whenever a round has gained a prize.
        let mut flood = GatedFlood::new(graph.node_count());
        for &start in &network.starts {
            flood.discover(start.into());
        }
        loop {
            let held_before = reachable.held;
            while let Some(node) = flood.pop_newest() {
                let landmark = network.landmark(node);
                if !tester.opens(landmark.lock, reachable.held) {
                    flood.postpone(node, ());
                    continue;
                }
                reachable.nodes.push(node);
                reachable.prizes.extend(members(landmark.prizes & !reachable.held & !finish));
                reachable.held |= landmark.prizes;
                for (target, _) in graph.edges(node) {
                    flood.discover(target);
                }
            }
            if !flood.next_round(|()| reachable.held != held_before) {
                break;
            }
        }
        reachable.prizes.extend(members(finish));
        reachable
    }
}

/// What holds on every route at some point, such as just before a node is entered.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Guarantee {
    /// These prizes are held.
    held: PrizeSet,
    /// The walker has walked over these prizes, and would have even if every door were open.
    passed: PrizeSet,
}

impl Guarantee {
    const EVERYTHING: Self = Self { held: PrizeSet::MAX, passed: PrizeSet::MAX };
    const NOTHING: Self = Self { held: 0, passed: 0 };

    fn intersection(self, other: Self) -> Self {
        Self { held: self.held & other.held, passed: self.passed & other.passed }
    }
}

/// The guarantees just before each node is entered, and just before each prize is first taken.
///
/// This is a greatest fixed point. It starts from everything, and strikes out what some neighbour
/// does not guarantee. Once nothing changes, the rest holds on every route, by induction on its
/// moves.
struct Guarantees {
    at_node: Vec<Guarantee>,
    at_prize: [Guarantee; MAX_PRIZES],
}

impl Guarantees {
    /// `pickups` is every prize but the finish, which walking over does not take.
    fn new(
        network: &Network,
        graph: &CorridorGraph,
        reachable: &Reachable,
        pickups: PrizeSet,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let mut sure = Self {
            at_node: vec![Guarantee::EVERYTHING; graph.node_count()],
            at_prize: [Guarantee::EVERYTHING; MAX_PRIZES],
        };
        let mut after_node = sure.at_node.clone();
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            meter.check(network.bytes)?;
            for &node in &reachable.nodes {
                let landmark = network.landmark(node);
                let mut before =
                    if network.is_start(node) { Guarantee::NOTHING } else { Guarantee::EVERYTHING };
                for (neighbor, _) in graph.edges(node) {
                    before = before.intersection(after_node[neighbor]);
                }
                before.held |= sure.implied_by(landmark.lock.necessary);
                has_changed |= sure.at_node[node] != before;
                sure.at_node[node] = before;
                let taken = landmark.prizes & pickups;
                after_node[node] =
                    Guarantee { held: before.held | taken, passed: before.passed | taken };
                for prize in members(landmark.prizes) {
                    sure.at_prize[prize] = sure.at_prize[prize].intersection(before);
                }
            }
        }
        Ok(sure)
    }

    /// `prizes`, and all that must come before them.
    fn implied_by(&self, prizes: PrizeSet) -> PrizeSet {
        members(prizes).fold(prizes, |all, prize| all | self.at_prize[prize].held)
    }
}
