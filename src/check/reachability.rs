//! What can happen on a level, given any number of moves.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};

use super::search::{
    ALLOWANCE, Coverage, Effort, Loss, MAX_TRAPS, Model, Query, Search, Trap, Tree, Verdict,
};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexMap, IndexSet};
use crate::graph::Regions;
use crate::model::{Move, Position};
use crate::ruleset::Measure;

/// The moves that lose the game, and those that lose treasure.
#[derive(Default)]
pub(super) struct Traps {
    /// One for each fatal move that can be made within the limit on moves.
    pub(super) found: Vec<Trap>,
    /// How many more fatal moves were found, and got no route.
    pub(super) omitted: usize,
    /// Whether there is no other fatal move.
    pub(super) is_complete: bool,
    pub(super) losses: Vec<Loss>,
    /// Whether no other move loses treasure.
    pub(super) knows_losses: bool,
}

/// The answers to a [`Query`]. What was not asked for may be incomplete.
pub(super) struct Reachability {
    pub(super) regions: Rc<Regions>,
    /// By region: whether some route enters it alive.
    pub(super) reached: FixedBitSet,
    /// Whether no other region can be entered.
    pub(super) knows_reach: bool,
    /// The steps between the regions that were reached; `None` if those are the edges of `regions`.
    pub(super) links: Option<DiGraph<(), ()>>,
    pub(super) solvable: Option<bool>,
    pub(super) win: Option<Vec<Move>>,
    pub(super) traps: Traps,
    pub(super) stopped: Option<OutOfBudget>,
}

impl Reachability {
    /// The answers before any search.
    pub(super) fn blank(regions: Rc<Regions>) -> Self {
        Self {
            reached: FixedBitSet::with_capacity(regions.count()),
            regions,
            knows_reach: false,
            links: None,
            solvable: None,
            win: None,
            traps: Traps::default(),
            stopped: None,
        }
    }

    /// Whether the level can be won.
    pub(super) fn verdict(&self) -> Result<bool, OutOfBudget> {
        self.solvable.ok_or(self.stopped.unwrap_or(OutOfBudget::States))
    }

    pub(super) fn has_reached(&self, cell: Position) -> bool {
        self.regions.at(cell).is_some_and(|region| self.has_reached_region(region))
    }

    pub(super) fn has_reached_region(&self, region: NodeIndex) -> bool {
        self.reached.contains(region.index())
    }

    /// The steps between the regions that were reached, and perhaps others.
    pub(super) fn successors(&self, region: NodeIndex) -> petgraph::graph::Neighbors<'_, ()> {
        match &self.links {
            Some(links) => links.neighbors(region),
            None => self.regions.graph.neighbors(region),
        }
    }

    /// Sets [`Self::links`] from steps between places.
    pub(super) fn set_links(&mut self, steps: Option<Vec<(Position, Position)>>) {
        let Some(steps) = steps else { return };
        let regions = steps
            .into_iter()
            .filter_map(|(from, to)| self.regions.at(from).zip(self.regions.at(to)));
        let mut links = self.regions.graph.filter_map(|_, _| Some(()), |_, _| None);
        for (from, to) in regions.filter(|(from, to)| from != to).collect::<IndexSet<_>>() {
            links.add_edge(from, to, ());
        }
        self.links = Some(links);
    }

    /// Runs `search`, and adds what it finds to these answers. Only routes that cost at most
    /// `limit` count. Says whether the route to each trap could be played.
    pub(super) fn explore<M: Model>(
        &mut self,
        search: &mut Search<M>,
        query: Query,
        limit: Option<(u64, Measure)>,
        treasure: &[Position],
        meter: &mut Meter,
    ) -> bool {
        let mut coverage = Coverage::default();
        self.stopped = search.sweep(query, &mut coverage, meter).err();
        search.mark_dead_ends();
        self.knows_reach |= query.reach && (coverage.all_cells || search.model.has_reached_all());
        if search.verdict(0) != Verdict::Unknown {
            self.solvable = Some(search.verdict(0) == Verdict::Winning);
        }
        if search.verdict(0) != Verdict::Winning || !(query.route || query.traps) {
            return true;
        }
        let tree = match limit {
            Some((limit, measure)) => search.cheapest_tree(limit, measure),
            None => search.breadth_first_tree(|_| true),
        };
        if query.route {
            self.win = search.winning_route(&tree);
        }
        if !query.traps {
            return true;
        }
        self.traps.is_complete = coverage.all_traps;
        self.traps.knows_losses = treasure.is_empty();
        if coverage.all_nodes && !treasure.is_empty() {
            let max_work = if query.effort == Effort::Thorough { u64::MAX } else { 4 * ALLOWANCE };
            match search.losses(&tree, &self.by_region(treasure), max_work, meter) {
                Ok((losses, are_all)) => {
                    self.traps.losses = losses;
                    self.traps.knows_losses = are_all;
                }
                Err(cause) => self.stopped = Some(cause),
            }
        }
        self.traps.collect(search, &tree)
    }

    /// `cells`, grouped by their regions.
    fn by_region(&self, cells: &[Position]) -> Vec<Vec<Position>> {
        let mut groups = IndexMap::<_, Vec<Position>>::default();
        for &cell in cells {
            groups.entry(self.regions.at(cell)).or_default().push(cell);
        }
        groups.into_values().collect()
    }
}

impl Traps {
    /// Adds the fatal moves that `search` has seen. Says whether the route to each could be played.
    fn collect<M: Model>(&mut self, search: &mut Search<M>, tree: &Tree) -> bool {
        let mut fatal = search.fatal_edges(tree, Verdict::Winning);
        let is_last_move_fatal = !fatal.is_empty();
        if !is_last_move_fatal && self.found.is_empty() {
            fatal = search.fatal_edges(tree, Verdict::Unknown);
            fatal.truncate(1);
        }
        // The many pushes of one block make one finding, so they must not crowd out other moves.
        fatal.sort_by_cached_key(|key, _| key.action.is_some());
        fatal.retain(|key, _| self.found.iter().all(|trap| trap.key != *key));
        let mut is_playable = true;
        self.omitted = 0;
        for (key, (node, index)) in fatal {
            if self.found.len() < MAX_TRAPS {
                match search.model.route(&tree.plan(node, index)) {
                    Some(moves) => self.found.push(Trap { key, moves, is_last_move_fatal }),
                    None => is_playable = false,
                }
            } else if key.action.is_none() {
                self.omitted += 1;
            } else {
                self.is_complete = false;
            }
        }
        is_playable
    }
}
