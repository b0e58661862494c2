//! Proves what is asked of a drawn level, or drops the level as too large.
//!
//! A seed must give the same level in every release. So whether a level is too large must not
//! depend on how well the solver and the checker prune, which improves from release to release.
//! Where cells can change, it depends on a count of the level's own states instead. A count, unlike
//! a clock, also ends a search at the same point on every machine.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::problem::is_won;
use crate::budget::Budget;
use crate::check::Checker;
use crate::collections::IndexSet;
use crate::graph::{Node, Profile, Regions, Space};
use crate::model::Position;
use crate::rule::Properties;
use crate::ruleset::{Level, WinPlace};
use crate::search::{Solver, Status, Strategy};

/// The checker counts its work in other units than [`walk_state_graph`], so it gets this many
/// times as much for a level that has passed there.
const CHECKER_ALLOWANCE: u64 = 64;

/// What became of the proof that a level is as asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    Holds,
    Fails,
    TooLarge,
}

/// Whether `level` can be won.
pub(super) fn is_solvable(level: &Level, max_states: u64) -> Proof {
    let solver = Solver::new().with_budget(Budget::default().with_max_states(max_states));
    let mut solution = solver.solve(level);
    let has_changing_cells = || !Profile::new(level).shared.contains(Properties::STAYS);
    if matches!(solution.strategy, Strategy::Layered | Strategy::General) && has_changing_cells() {
        solution = solver.solve_by(Strategy::Plain, level).expect("plain takes every level");
    }
    match solution.status {
        Status::Unknown(_) => Proof::TooLarge,
        _ if is_won(level, &solution) => Proof::Holds,
        _ => Proof::Fails,
    }
}

/// Whether `level`, which can be won, never strands the player.
pub(super) fn has_no_soft_lock(level: &Level, mut max_states: u64) -> Proof {
    let profile = Profile::of_reach(level);
    let keys_and_locks = Properties::SIMPLE - Properties::STAYS - Properties::KEEPS_COUNTS;
    let has_only_locks = profile.shared.contains(keys_and_locks) && Regions::is_two_way(level);
    if !has_only_locks && level.goal.place != WinPlace::NoWin {
        match walk_state_graph(level, &profile, max_states) {
            Some(proof) => return proof,
            None => max_states *= CHECKER_ALLOWANCE,
        }
    }
    match Checker::new().with_budget(Budget::default().with_max_states(max_states)).check(level) {
        report if report.is_sound() => Proof::Holds,
        report if report.soft_lock().is_some() => Proof::Fails,
        _ => Proof::TooLarge,
    }
}

/// Walks the state graph breadth first, and returns `None` if that takes at most `max_states`.
/// Otherwise the level is dropped: it fails if the part that was walked has a dead end.
///
/// A plain area is one node, which counts as a state for each of its cells that leads out of it.
/// No level is accepted on the word of this walk, so the areas need not be exact.
fn walk_state_graph(level: &Level, profile: &Profile, max_states: u64) -> Option<Proof> {
    let topology = level.topology();
    let regions = match areas_stay_plain(level, profile) {
        true => Regions::contracted(level, profile),
        false => Regions::cell_by_cell(level),
    };
    let area_of = |place: u32| {
        regions.of_place(place as usize).filter(|&region| regions.graph[region].size > 1)
    };
    let representative = |node: Node| match area_of(node.place) {
        Some(area) => Node { place: topology.place(regions.graph[area].cell).0, ..node },
        None => node,
    };
    let mut exits = vec![Vec::new(); regions.count()];
    for (cell, _) in level.grid().iter() {
        let place = topology.place(cell).0;
        let Some(area) = area_of(place) else { continue };
        let beside = |&way| regions.at(topology.neighbor(cell, way).unwrap_or(Position::OUTSIDE));
        if topology.directions().iter().filter_map(beside).any(|other| other != area) {
            exits[area.index()].push(place);
        }
    }

    let mut space = Space::new(level, &profile.handling);
    let mut nodes = IndexSet::from_iter([representative(space.start())]);
    let mut edges = Vec::new();
    let (mut expanded, mut states) = (0, 0);
    while states <= max_states {
        let node = *nodes.get_index(expanded)?;
        let places =
            area_of(node.place).map_or(&[node.place][..], |area| &exits[area.index()]).to_vec();
        for &place in &places {
            space.expand(Node { place, ..node }, |edge| {
                edges.push((expanded as u32, nodes.insert_full(representative(edge.to)).0 as u32));
            });
        }
        expanded += 1;
        states += places.len().max(1) as u64;
    }

    // A node may still be won if it leads to a win, or to a node that was not expanded.
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let mut backward = Dfs::empty(&graph);
    let is_open = |id: &NodeIndex| id.index() >= expanded || space.is_won(nodes[id.index()]);
    backward.stack.extend(graph.node_indices().filter(is_open));
    let open = std::iter::from_fn(|| backward.next(Reversed(&graph))).count();
    Some(if open < graph.node_count() { Proof::Fails } else { Proof::TooLarge })
}

/// Whether one walker only walks and can turn back, and nothing can change the floor or win on it.
fn areas_stay_plain(level: &Level, profile: &Profile) -> bool {
    let spares_floor = |&tile| {
        level.legend().tile(tile).properties.intersects(Properties::LOCAL | Properties::STAYS)
    };
    level.start.walkers.len() == 1
        && level.movement().actions().is_empty()
        && level.goal.plugin.is_none()
        && Regions::is_two_way(level)
        && profile.tiles.iter().all(spares_floor)
}
