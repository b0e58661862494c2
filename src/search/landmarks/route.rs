//! Turns a chain of legs back into moves.

use super::locks::LockTester;
use super::maze::Maze;
use super::network::Network;
use super::state::RestState;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::Dijkstra;
use crate::model::{Action, Move};

/// The moves that lead through `states`, of which each is one leg after the one before.
///
/// Each leg is searched again in the graph of corridors, whose edges can be followed on the map.
pub(super) fn moves_through(
    states: &[RestState],
    maze: &Maze,
    network: &Network,
    tester: &mut LockTester,
    meter: &mut Meter,
) -> Result<Vec<Move>, OutOfBudget> {
    let mut search = Dijkstra::new(network.graph.node_count());
    let mut moves = Vec::new();
    for (before, after) in states.iter().zip(&states[1..]) {
        meter.check(network.bytes + size_of::<Move>() * moves.len())?;
        // No one moves if a walker is already on the goal when the last key is taken.
        let has_moved = |&walker: &usize| before.site(walker) != after.site(walker);
        let Some(walker) = (0..network.starts.len()).find(has_moved) else { continue };
        let end = after.site(walker);
        search.restart_from(before.site(walker), 0);
        while let Some((node, cost)) = search.settle_next()
            && node != end
        {
            if network.landmark(node).admits(before.held(), tester) {
                network.graph.relax_edges(&mut search, node, cost);
            }
        }
        let path = search.path_to(end);
        for (&from, &to) in path.iter().zip(&path[1..]) {
            let edge = network.graph.edges(from).find(|&(target, _)| target == to);
            let (_, corridor) = edge.expect("a node adjoins its parent");
            let is_end = |cell| cell == network.cells[to];
            maze.follow(network.cells[from], corridor.direction.into(), is_end, |_, direction| {
                moves.push(Move::new(walker, Action::Go(maze.directions[direction])));
            });
        }
    }
    Ok(moves)
}
