//! Builds a route one *leg* at a time: the fewest moves that take some walker to a wanted cell.
//!
//! Each leg is one breadth-first search from all the walkers at once. The table of parents is never
//! cleared: an entry counts only if it bears the number of the current search. So a leg costs time
//! in proportion to the places that are no farther than its end, however large the map is.

use std::collections::VecDeque;

use crate::collections::path_to;
use crate::model::{Action, Move, PlaceId, Position, Topology};

/// What a cell is to one search. The outside is always passable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Blocked,
    Passable,
    /// The leg ends on entering this cell.
    Target,
}

/// The moves of one walker, of which there is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Leg {
    pub(crate) walker: usize,
    pub(crate) end: Position,
    actions: Vec<Action>,
}

impl Leg {
    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.actions.iter().map(|&action| Move::new(self.walker, action))
    }
}

/// How a place was last reached.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The number of the search that reached it, counting from 1.
    search: u32,
    /// The place of a walker is its own parent.
    parent: PlaceId,
}

/// The memory that the searches on one level share.
pub(crate) struct RoutePlanner<'a> {
    topology: &'a Topology,
    /// By place.
    visits: Vec<Visit>,
    search: u32,
    queue: VecDeque<Position>,
}

impl<'a> RoutePlanner<'a> {
    /// The memory that [`Self::new`] takes.
    pub(crate) fn bytes_for(topology: &Topology) -> usize {
        size_of::<Visit>().saturating_mul(topology.place_count())
    }

    pub(crate) fn new(topology: &'a Topology) -> Self {
        let visits = vec![Visit::default(); topology.place_count()];
        Self { topology, visits, search: 0, queue: VecDeque::new() }
    }

    /// The shortest leg from any of `walkers` to a [`Terrain::Target`], if one can be reached.
    ///
    /// Ties go to the first walker, and then to the first step of the topology. A target must be
    /// entered, so a walker who stands on it steps off and comes back.
    pub(crate) fn nearest(
        &mut self,
        walkers: &[Position],
        mut terrain: impl FnMut(Position) -> Terrain,
    ) -> Option<Leg> {
        let topology = self.topology;
        self.search += 1;
        self.queue.clear();
        for &walker in walkers {
            self.visit(walker, topology.place(walker));
        }
        while let Some(from) = self.queue.pop_front() {
            let parent = topology.place(from);
            let mut target = None;
            topology.for_each_step(from, |action, to| {
                if target.is_some() {
                    return;
                }
                match if to == Position::OUTSIDE { Terrain::Passable } else { terrain(to) } {
                    Terrain::Blocked => {}
                    Terrain::Passable => self.visit(to, parent),
                    Terrain::Target => target = Some((action, to)),
                }
            });
            if let Some((last_action, end)) = target {
                let (start, mut actions) = self.path_to(parent);
                actions.push(last_action);
                let walker = walkers.iter().position(|&walker| walker == start);
                return Some(Leg { walker: walker.expect("a walker at each root"), end, actions });
            }
        }
        None
    }

    /// Queues `position`, unless this search has reached it before.
    #[inline]
    fn visit(&mut self, position: Position, parent: PlaceId) {
        let visit = &mut self.visits[self.topology.place(position).index()];
        if visit.search != self.search {
            *visit = Visit { search: self.search, parent };
            self.queue.push_back(position);
        }
    }

    /// Where the path to a visited place starts, and its actions.
    fn path_to(&self, end: PlaceId) -> (Position, Vec<Action>) {
        let places = path_to(end, |&place| {
            let visit = self.visits[place.index()];
            debug_assert_eq!(visit.search, self.search);
            (visit.parent != place).then_some(visit.parent)
        });
        let start = self.topology.position(places[0]);
        let mut actions = Vec::with_capacity(places.len());
        let mut from = start;
        for &place in &places[1..] {
            let to = self.topology.position(place);
            actions.push(self.first_step(from, to));
            from = to;
        }
        (start, actions)
    }

    /// The step that the search took between two places. Finding it again keeps [`Visit`] small.
    fn first_step(&self, from: Position, to: Position) -> Action {
        let mut first = None;
        self.topology.for_each_step(from, |action, end| {
            if end == to && first.is_none() {
                first = Some(action);
            }
        });
        first.expect("a place adjoins its parent")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Border, Direction, Grid, Tile};

    const LEFT: Action = Action::Go(Direction::LEFT);
    const RIGHT: Action = Action::Go(Direction::RIGHT);

    fn at(column: u32) -> Position {
        Position::new(0, column)
    }

    /// The leg to the nearest `$` of a corridor, which a second search must find again.
    fn leg(corridor: &str, border: Border, walkers: &[Position]) -> Option<Leg> {
        let grid = Grid::filled(1, corridor.len() as u32, Tile(0));
        let topology = Topology::new(&grid, &[Direction::LEFT, Direction::RIGHT], border);
        let terrain = |cell: Position| match corridor.as_bytes()[cell.column as usize] {
            b'#' => Terrain::Blocked,
            b'$' => Terrain::Target,
            _ => Terrain::Passable,
        };
        let mut planner = RoutePlanner::new(&topology);
        let leg = planner.nearest(walkers, terrain);
        assert_eq!(planner.nearest(walkers, terrain), leg);
        leg
    }

    #[test]
    fn the_nearest_walker_goes_to_the_nearest_target() {
        let expected = Leg { walker: 1, end: at(4), actions: vec![LEFT, LEFT] };
        assert_eq!(leg("....$....$", Border::Closed, &[at(0), at(6)]), Some(expected));
    }

    #[test]
    fn a_walker_on_the_target_steps_off_and_back() {
        assert_eq!(leg("$.", Border::Closed, &[at(0)]).unwrap().actions, [RIGHT, LEFT]);
        assert_eq!(leg("$#", Border::Closed, &[at(0)]), None);
    }

    #[test]
    fn a_wall_is_passed_only_where_the_topology_has_a_way_round() {
        let actions = |border| leg(".#$.", border, &[at(0)]).map(|leg| leg.actions);
        assert_eq!(actions(Border::Closed), None);
        assert_eq!(actions(Border::Wrapping), Some(vec![LEFT, LEFT]));
        let enter = Action::Enter(Direction::LEFT, at(3));
        assert_eq!(actions(Border::Open), Some(vec![LEFT, enter, LEFT]));
    }
}
