//! What can be reached at all, what must come before what, and what need not be planned for.

use super::catalog::Catalog;
use super::locks::{Lock, Locks};
use super::network::{Graph, Network, edges};
use super::prizes::Mask;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};

/// A value for each prize.
type ByPrize = [Mask; Mask::BITS as usize];

pub(super) struct Order {
    pub(super) goal: Lock,
    /// The prize for arriving at the goal; empty if the goal is only to hold things.
    pub(super) finish: Mask,
    /// The prizes that the search keeps track of. The others count as held from the start.
    pub(super) tracked: Mask,
    /// Those of them that every winning route takes.
    pub(super) required: Mask,
    /// The tracked prizes that every route has before it takes each prize, and enters each site.
    pub(super) before_prize: ByPrize,
    pub(super) before_site: Vec<Mask>,
    /// The tracked prizes, each after all that must come before it.
    pub(super) sequence: Vec<usize>,
}

/// All that the walkers can reach. Moves can be undone and nothing is lost, so one route reaches it all.
struct Flood {
    /// Both in the order in which they were reached.
    nodes: Vec<usize>,
    prizes: Vec<usize>,
    held: Mask,
}

impl Flood {
    fn new(network: &Network, graph: &Graph, finish: Mask, locks: &mut Locks) -> Self {
        let mut flood = Self { nodes: Vec::new(), prizes: Vec::new(), held: 0 };
        let mut is_touched = vec![false; graph.node_count()];
        let mut touch = |node: &usize| !std::mem::replace(&mut is_touched[*node], true);
        let mut open: Vec<usize> =
            network.starts.iter().map(|&start| start.into()).filter(&mut touch).collect();
        let (mut shut, mut held_before) = (Vec::new(), None);
        while held_before.replace(flood.held) != Some(flood.held) {
            while let Some(node) = open.pop() {
                let landmark = network.landmark(node);
                if !locks.opens(landmark.lock, flood.held) {
                    shut.push(node);
                    continue;
                }
                flood.nodes.push(node);
                flood.prizes.extend(members(landmark.gives & !flood.held & !finish));
                flood.held |= landmark.gives;
                open.extend(edges(graph, node).map(|(next, _)| next).filter(&mut touch));
            }
            std::mem::swap(&mut open, &mut shut);
        }
        flood.prizes.extend(members(finish));
        flood
    }
}

/// What is certain whenever a walker is about to enter a node.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Certain {
    /// These prizes are held.
    held: Mask,
    /// The walker has walked over these, whatever the doors.
    passed: Mask,
}

impl Certain {
    const ALL: Self = Self { held: Mask::MAX, passed: Mask::MAX };
    const NOTHING: Self = Self { held: 0, passed: 0 };

    fn and(self, other: Self) -> Self {
        Self { held: self.held & other.held, passed: self.passed & other.passed }
    }
}

/// What is certain before each node and each prize.
///
/// It starts from everything and strikes out what some neighbour does not guarantee. Once nothing
/// changes, the rest holds on every route, by induction on its moves.
struct Certainties {
    nodes: Vec<Certain>,
    prizes: [Certain; Mask::BITS as usize],
}

impl Certainties {
    fn new(
        network: &Network,
        graph: &Graph,
        flood: &Flood,
        all: Mask,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let mut known = Self {
            nodes: vec![Certain::ALL; graph.node_count()],
            prizes: [Certain::ALL; Mask::BITS as usize],
        };
        let (mut after, mut has_changed) = (known.nodes.clone(), true);
        while std::mem::take(&mut has_changed) {
            meter.check(network.bytes)?;
            for &node in &flood.nodes {
                let (landmark, is_start) = (
                    network.landmark(node),
                    network.starts.iter().any(|&at| node == usize::from(at)),
                );
                let first = if is_start { Certain::NOTHING } else { Certain::ALL };
                let mut before =
                    edges(graph, node).fold(first, |all, (other, _)| all.and(after[other]));
                before.held |= known.implied_by(landmark.lock.needs);
                has_changed |= std::mem::replace(&mut known.nodes[node], before) != before;
                let gives = landmark.gives & all;
                after[node] = Certain { held: before.held | gives, passed: before.passed | gives };
                members(landmark.gives)
                    .for_each(|prize| known.prizes[prize] = known.prizes[prize].and(before));
            }
        }
        Ok(known)
    }

    /// `prizes`, and all that must come before them.
    fn implied_by(&self, prizes: Mask) -> Mask {
        members(prizes).fold(prizes, |all, prize| all | self.prizes[prize].held)
    }
}

impl Order {
    /// `None` if the level cannot be won. Takes from `network` the locks and gifts that do not matter.
    pub(super) fn new(
        network: &mut Network,
        graph: &Graph,
        catalog: &Catalog,
        locks: &mut Locks,
        meter: &mut Meter,
    ) -> Result<Option<Self>, OutOfBudget> {
        let finish = if catalog.has_finish { catalog.prizes.finish() } else { 0 };
        let flood = Flood::new(network, graph, finish, locks);
        let Some(goal) =
            catalog.goal.filter(|&goal| finish & !flood.held == 0 && locks.opens(goal, flood.held))
        else {
            return Ok(None);
        };
        let known = Certainties::new(network, graph, &flood, catalog.prizes.all(), meter)?;
        let required = known.implied_by(goal.needs | finish);

        network.landmarks.iter_mut().for_each(|landmark| landmark.is_sealed = true);
        let mut consulted = if goal.is_plain() { 0 } else { Mask::MAX };
        for &node in &flood.nodes {
            let Some(landmark) = network.landmarks.get_mut(node) else { continue };
            landmark.is_sealed = false;
            // A door behind its own keys is open whenever anyone stands before it.
            if landmark.lock.enough & !known.nodes[node].passed == 0 {
                landmark.lock = Lock::default();
            }
            consulted |= if landmark.lock.is_plain() { landmark.lock.needs } else { Mask::MAX };
        }
        // A prize that opens nothing needs no leg if it lies on every way to a required one.
        let on_the_way = members(required).fold(0, |all, prize| all | known.prizes[prize].passed);
        let tracked = (consulted | required & !on_the_way) & (catalog.prizes.all() | finish);
        for landmark in &mut network.landmarks {
            landmark.gives &= if landmark.is_sealed { 0 } else { tracked };
        }

        let mut before_prize = known.prizes.map(|certain| certain.held & tracked);
        members(finish).for_each(|last| before_prize[last] = required & tracked & !finish);
        Ok(Some(Self {
            goal,
            finish,
            tracked,
            required: required & tracked,
            before_prize,
            before_site: known.nodes[..network.sites]
                .iter()
                .map(|certain| certain.held & tracked)
                .collect(),
            sequence: flood.prizes.into_iter().filter(|prize| tracked >> prize & 1 == 1).collect(),
        }))
    }
}
