//! What the search needs of a graph of states.

use crate::budget::{Meter, OutOfBudget};
use crate::model::{Action, Move, Position};

/// The end of every edge that wins the game.
pub(in crate::check) const WIN: u32 = u32::MAX;

/// The ends of the edges out of one node.
#[derive(Default)]
pub(in crate::check) struct Successors {
    /// By a move. An edge is known by its node and its index here.
    pub(in crate::check) moves: Vec<u32>,
    /// By a respawn or a reset, which can rescue a player but is no part of any route.
    pub(in crate::check) escapes: Vec<u32>,
}

/// Two moves with equal keys are the same move to a designer, whatever the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) struct MoveKey {
    /// The cell that the move sets out for.
    pub(in crate::check) cell: Position,
    /// Only for a move that does more than enter that cell, such as a push.
    pub(in crate::check) action: Option<Action>,
}

/// A path from the start, to be turned into moves.
pub(in crate::check) struct Plan<'a> {
    /// Each edge as its node and its index there.
    pub(in crate::check) edges: Vec<(u32, usize)>,
    /// The node that the edges lead to, if the route is to go on and win within it.
    pub(in crate::check) wins_in: Option<u32>,
    /// Cells that the route should not enter if it need not, sorted.
    pub(in crate::check) avoided: &'a [Position],
}

/// A graph whose nodes are numbered in the order of their discovery. The start is node 0.
pub(in crate::check) trait Model {
    /// How many nodes have been discovered.
    fn node_count(&self) -> usize;

    /// Lists the edges out of `node`, always in the same order.
    fn expand(
        &mut self,
        node: u32,
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget>;

    /// The key and the cost of each of the [`Successors::moves`] of an expanded node.
    fn describe_moves(&mut self, node: u32) -> Vec<(MoveKey, u64)>;

    /// Whether the game can be won without leaving `node`.
    fn wins_within(&self, node: u32) -> bool;

    /// Whether some state of `node` has a walker on `cell`.
    fn covers(&self, node: u32, cell: Position) -> bool;

    /// Whether a route cannot pass `node` without entering one of `cells`, which are sorted.
    fn forces(&self, _node: u32, _cells: &[Position]) -> bool {
        false
    }

    /// The moves that carry out `plan`; `None` if the game would end too soon.
    fn route(&mut self, plan: &Plan) -> Option<Vec<Move>>;

    /// Nodes of easier games, each of which is winning if `node` is. They have no relaxations of
    /// their own, and no edge of the real game leads to them.
    fn relaxations(&mut self, _node: u32) -> Vec<u32> {
        Vec::new()
    }

    /// A guess at how well the player stands in `node`. It only orders the search.
    fn progress(&self, _node: u32) -> u32 {
        0
    }

    /// Whether `node` was the first to enter some region or to put some tile in some cell. It only
    /// orders the search.
    fn is_novel(&self, _node: u32) -> bool {
        false
    }

    /// Whether it is proved without a search that the start is lost.
    fn is_hopeless(&self) -> bool {
        false
    }

    /// Whether it is proved that no further node could enter a new cell.
    fn has_reached_all(&self) -> bool {
        false
    }

    /// Whether it is proved that every node after `node` is winning.
    fn stays_winning(&mut self, _node: u32) -> bool {
        false
    }

    /// The work done so far, in units of about one step of a flood fill.
    fn work(&self) -> u64;

    fn bytes(&self) -> usize;
}
