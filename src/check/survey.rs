//! The one search behind a check, by the faster of two ways that is exact on the level.

use petgraph::graph::DiGraph;

use super::locks::Locks;
use super::{Subject, states};
use crate::budget::{Meter, OutOfBudget};
use crate::graph::Regions;
use crate::model::{Position, Route};

/// The most fatal moves that get a route.
pub(super) const MAX_TRAPS: usize = 100;

/// How much a survey must find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ask {
    Win,
    Reach,
    Everything,
}

/// A route into a state that is proved lost.
pub(super) struct Trap {
    pub(super) route: Route,
    /// Whether the state before its last move is proved not to be lost.
    pub(super) is_last_move_fatal: bool,
}

/// What can happen on a level, given any number of moves.
pub(super) struct Survey {
    pub(super) regions: Regions,
    /// By region: whether some route enters it alive.
    pub(super) reached: Vec<bool>,
    /// The moves between regions that some route makes; `None` if those are the edges of `regions`.
    pub(super) links: Option<DiGraph<(), ()>>,
    pub(super) solvable: Option<bool>,
    pub(super) win: Option<Route>,
    /// One for each fatal move that can be made within the limit on moves.
    pub(super) traps: Vec<Trap>,
    pub(super) more_traps: usize,
    pub(super) knows_traps: bool,
    /// If set, more may be within reach than `reached` says.
    pub(super) stopped: Option<OutOfBudget>,
}

impl Survey {
    pub(super) fn new(subject: &Subject, ask: Ask, meter: &mut Meter) -> Self {
        Locks::survey(subject, ask, meter).unwrap_or_else(|| states::survey(subject, ask, meter))
    }

    /// A survey that has found nothing yet.
    pub(super) fn blank(regions: Regions) -> Self {
        Self {
            reached: vec![false; regions.count()],
            regions,
            links: None,
            solvable: None,
            win: None,
            traps: Vec::new(),
            more_traps: 0,
            knows_traps: false,
            stopped: None,
        }
    }

    pub(super) fn verdict(&self) -> Result<bool, OutOfBudget> {
        self.solvable.ok_or(self.stopped.unwrap_or(OutOfBudget::States))
    }

    pub(super) fn has_reached(&self, cell: Position) -> bool {
        self.regions.at(cell).is_some_and(|region| self.reached[region.index()])
    }
}

/// Marks every node from which `edges` lead to one that is marked already.
pub(super) fn spread_backward(
    marked: &mut [bool],
    edges: impl Iterator<Item = (u32, u32)> + Clone,
) {
    let mut ends = vec![0u32; marked.len() + 1];
    edges.clone().for_each(|(_, to)| ends[to as usize] += 1);
    (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
    let mut sources = vec![0; ends[marked.len()] as usize];
    for (from, to) in edges {
        ends[to as usize] -= 1;
        sources[ends[to as usize] as usize] = from;
    }
    let mut waiting: Vec<u32> =
        (0..marked.len() as u32).filter(|&node| marked[node as usize]).collect();
    while let Some(node) = waiting.pop() {
        for &from in &sources[ends[node as usize] as usize..ends[node as usize + 1] as usize] {
            if !std::mem::replace(&mut marked[from as usize], true) {
                waiting.push(from);
            }
        }
    }
}
