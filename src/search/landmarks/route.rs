//! Turns a plan's legs back into moves.

use super::astar::Plan;
use super::dijkstra::{Dijkstra, Next};
use super::locks::Locks;
use super::maze::Maze;
use super::network::{Network, edges};
use crate::budget::{Meter, OutOfBudget};
use crate::model::{Action, Move, Route};

pub(super) fn spell_out(
    plan: &Plan,
    maze: &Maze,
    network: &Network,
    locks: &mut Locks,
    meter: &mut Meter,
) -> Result<Route, OutOfBudget> {
    let (mut dijkstra, mut moves) = (Dijkstra::new(&network.graph), Vec::new());
    for (before, after) in plan.states.iter().zip(&plan.states[1..]) {
        meter.check(network.bytes + size_of::<Move>() * moves.len())?;
        // No one moves if a walker is already on the goal when the last key is taken.
        let Some(walker) = before.sites.iter().zip(after.sites).position(|(&from, to)| from != to)
        else {
            continue;
        };
        let (start, end) = (before.site(walker), after.site(walker));
        dijkstra.run(start, |node, _, _| match network.landmark(node) {
            _ if node == end => Next::Stop,
            landmark if landmark.is_sealed || !locks.opens(landmark.lock, !before.missing) => {
                Next::Prune
            }
            _ => Next::Continue,
        });
        let earlier = |&node: &usize| (node != start).then(|| dijkstra.parent(node));
        let backwards: Vec<usize> = std::iter::successors(Some(end), earlier).collect();
        for pair in backwards.windows(2).rev() {
            let (to, from) = (pair[0], pair[1]);
            for (_, corridor) in edges(&network.graph, from).filter(|&(target, _)| target == to) {
                let note =
                    |_, way: usize| moves.push(Move::new(walker, Action::Go(maze.ways[way])));
                maze.follow(
                    (network.cells[from], corridor.way.into()),
                    |cell| cell == network.cells[to],
                    note,
                );
            }
        }
    }
    Ok(moves.into_iter().collect())
}
