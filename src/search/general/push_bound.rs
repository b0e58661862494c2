//! A lower bound for a goal that says where the blocks must be, as in Sokoban.
//!
//! The *push distance* of a cell is the least that it costs to push a lone block from there onto a
//! target, if the walker could always get behind it. One backward Dijkstra search finds them all.
//! The bound is the sum over the blocks. A move pushes at most one block by one cell, at no less
//! than the cost of that edge, so the bound is consistent. A block on a cell that has no push
//! distance, such as a corner, proves that the game is lost.

use super::astar::LowerBound;
use crate::collections::Dijkstra;
use crate::graph::{Node, Space};
use crate::model::{Direction, PlaceId, Position, Tile};
use crate::rule::{Probe, Properties};
use crate::ruleset::{Level, Mechanics};
use crate::search::Job;

/// The mechanics under which a move is one step, and only the handlers of its cells price it.
const SUPPORTED: Mechanics = Mechanics::WALKING
    .union(Mechanics::LOWEST_COST)
    .union(Mechanics::GOAL_OUTSIDE)
    .union(Mechanics::GOAL_BLOCKS)
    .union(Mechanics::GOAL_CONDITION)
    .union(Mechanics::FLOORS);

/// The bound of a world in which some block cannot get to a target.
const LOST: u64 = u64::MAX;

pub(super) struct PushBound<'a> {
    level: &'a Level,
    blocks: &'a [Tile],
    /// By cell.
    distances: Vec<u64>,
    at_start: u64,
    /// By world, up to the newest that was asked about.
    bounds: Vec<u64>,
}

impl<'a> PushBound<'a> {
    /// The memory that [`Self::new`] takes.
    pub(super) fn bytes_for(level: &Level) -> usize {
        level.grid().area().saturating_mul(28)
    }

    /// Whether the level has such a goal, and nothing but a push moves a block or takes it away.
    pub(super) fn holds_for(job: &Job) -> bool {
        let legend = job.level.legend();
        let Some(targets) = &job.level.goal.block_targets else { return false };
        let is_floor = |&tile: &Tile| legend.tile(tile).properties.contains(Properties::FLOOR);
        let is_harmless = |tile: &Tile| {
            let info = legend.tile(*tile);
            if info.properties.contains(Properties::PUSHABLE | Properties::STEADY) {
                // A block that is pushed off what lay under it becomes its bare twin.
                info.tiles.iter().all(|named| is_floor(named) || info.bare == Some(*named))
            } else {
                info.properties.contains(Properties::LOCAL | Properties::UNDIRECTED)
                    && !targets.blocks.contains(tile)
            }
        };
        SUPPORTED.contains(job.mechanics) && job.profile().tiles.iter().all(is_harmless)
    }

    /// The bound of a level for which it [holds](Self::holds_for).
    pub(super) fn new(job: &Job<'a>) -> Self {
        let level = job.level;
        let targets = level.goal.block_targets.as_ref().expect("the goal is about blocks");
        let grid = level.grid();
        let topology = level.topology();
        let present: Vec<Tile> = targets
            .blocks
            .iter()
            .copied()
            .filter(|tile| job.profile().tiles.contains(tile))
            .collect();
        let pushes: Vec<(Direction, u64)> = (topology.directions().iter())
            .map(|&direction| (direction.reversed(), push_cost(level, &present, direction)))
            .collect();
        let is_wall = |cell: Position| {
            let tile = grid.tile(grid.index(cell));
            level.legend().tile(tile).properties.contains(Properties::WALL)
        };
        // A walker may start in a wall.
        let can_stand = |place| {
            place == Position::OUTSIDE || !is_wall(place) || level.start.walkers.contains(&place)
        };

        let mut distances = vec![LOST; grid.area()];
        let mut search = Dijkstra::<u64>::new(grid.area());
        for target in targets.places.ones().filter(|&place| place < grid.area()) {
            search.add_source(target, 0);
        }
        while let Some((cell, distance)) = search.settle_next() {
            distances[cell] = distance;
            for &(backward, cost) in &pushes {
                if let Some(before) =
                    topology.neighbor(topology.position(PlaceId(cell as u32)), backward)
                    && !is_wall(before)
                    && topology.step(before, backward).is_some_and(can_stand)
                {
                    search.relax(cell, grid.index(before), distance + cost);
                }
            }
        }
        let first_cells = present.iter().flat_map(|&tile| level.board.cells_of(tile));
        let at_start =
            first_cells.fold(0u64, |sum, &cell| sum.saturating_add(distances[grid.index(cell)]));
        Self { level, blocks: &targets.blocks, distances, at_start, bounds: Vec::new() }
    }

    /// Works out the bound of every world up to that of `node`.
    #[cold]
    fn learn(&mut self, space: &Space, node: Node) {
        let grid = self.level.grid();
        for world in self.bounds.len() as u32..=node.world {
            let state = space.state(Node { world, ..node }).expect("no cell offers a jump");
            let mut left = 0;
            let mut entered = 0u64;
            for (position, tile) in state.changed_cells() {
                let cell = grid.index(position);
                if self.blocks.contains(&grid.tile(cell)) {
                    left += self.distances[cell];
                }
                if self.blocks.contains(&tile) {
                    entered = entered.saturating_add(self.distances[cell]);
                }
            }
            // If the start is lost, it is the only world that is asked about.
            self.bounds.push((self.at_start - left).saturating_add(entered));
        }
    }
}

impl LowerBound for PushBound<'_> {
    fn forget_worlds(&mut self) {
        self.bounds.clear();
    }

    #[inline]
    fn cost_to_win(&mut self, space: &Space, node: Node) -> Option<u64> {
        if node.world as usize >= self.bounds.len() {
            self.learn(space, node);
        }
        Some(self.bounds[node.world as usize]).filter(|&bound| bound != LOST)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + size_of_val(&self.bounds[..])
    }
}

/// The least that a push of one of `blocks` in `direction` costs. It is 0 if the map as it begins
/// has no room to try one.
fn push_cost(level: &Level, blocks: &[Tile], direction: Direction) -> u64 {
    let grid = level.grid();
    let is_floor = |cell| {
        level.legend().tile(grid.tile(grid.index(cell))).properties.contains(Properties::FLOOR)
    };
    let has_room =
        |&cell: &Position| level.topology().neighbor(cell, direction).is_some_and(is_floor);
    let Some(cell) = (0..grid.area()).map(|index| grid.position(index)).find(has_room) else {
        return 0;
    };
    let mut probe = Probe::new(&level.board, level.start.inventory.clone());
    probe.stand_at(cell);
    probe.cost = level.movement().cost(direction);
    let cost_of = |&block: &Tile| {
        probe.undo();
        let reply = probe.enter(block, Some(direction));
        if reply.gets_through() { reply.cost.into() } else { 0 }
    };
    blocks.iter().map(cost_of).min().unwrap_or(0)
}
