//! Builds a route one *leg* at a time: the fewest moves that take some walker to a wanted cell.
//!
//! Each leg is one breadth-first search from all the walkers at once. A place counts as seen only if
//! it bears the number of the current search, so that table is hardly ever cleared. A leg then costs
//! time in proportion to the places that are no farther than its end, however large the map is.

use crate::collections::{BranchlessVec, path_to};
use crate::model::{Action, Adjacency, Move, PlaceId, Position, Topology};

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

/// A place that the current search has reached.
#[derive(Clone, Copy, Default)]
struct Visit {
    place: PlaceId,
    /// An index into [`RoutePlanner::visits`]. The visit of a walker is its own parent.
    parent: u32,
}

/// The memory that the searches on one level share.
pub(crate) struct RoutePlanner<'a> {
    topology: &'a Topology,
    adjacency: Adjacency<'a>,
    /// By place, the number of the last search that saw it.
    seen: Vec<u16>,
    search: u16,
    /// The walkers, and then the passable places in the order of their distance.
    visits: BranchlessVec<Visit>,
    /// The places that the present round is the first to see.
    fresh: BranchlessVec<Visit>,
}

impl<'a> RoutePlanner<'a> {
    /// The most memory that it takes.
    pub(crate) fn bytes_for(topology: &Topology) -> usize {
        (size_of::<u16>() + size_of::<Visit>()).saturating_mul(topology.place_count())
    }

    pub(crate) fn new(topology: &'a Topology) -> Self {
        Self {
            topology,
            adjacency: Adjacency::new(topology),
            seen: vec![0; topology.place_count()],
            search: 0,
            visits: BranchlessVec::default(),
            fresh: BranchlessVec::default(),
        }
    }

    /// The shortest leg from any of `walkers` to a [`Terrain::Target`], if one can be reached.
    ///
    /// Ties go to the first walker, and then to the first step of the topology. A target must be
    /// entered, so a walker who stands on it steps off and comes back.
    pub(crate) fn nearest(
        &mut self,
        walkers: &[Position],
        terrain: impl Fn(PlaceId) -> Terrain,
    ) -> Option<Leg> {
        let outside = self.topology.outside();
        self.begin_search(walkers, |place| place != outside && terrain(place) == Terrain::Target);
        let (seen, search) = (&mut self.seen[..], self.search);
        let mut first = 0;
        while first < self.visits.len() {
            self.fresh.clear();
            let frontier = self.visits[first..].iter().map(|visit| visit.place);
            self.adjacency.expand(frontier, &mut self.fresh, |index, place| {
                let is_new = std::mem::replace(&mut seen[place.index()], search) != search;
                (Visit { place, parent: (first + index) as u32 }, is_new)
            });
            first = self.visits.len();
            let mut visits = self.visits.appender(self.fresh.len());
            for &visit in self.fresh.iter() {
                let terrain =
                    if visit.place == outside { Terrain::Passable } else { terrain(visit.place) };
                visits.push_if(visit, terrain != Terrain::Blocked);
                if terrain == Terrain::Target {
                    drop(visits);
                    return Some(self.leg_to_last_visit());
                }
            }
        }
        None
    }

    fn begin_search(&mut self, walkers: &[Position], is_target: impl Fn(PlaceId) -> bool) {
        if self.search == u16::MAX {
            self.seen.fill(0);
            self.search = 0;
        }
        self.search += 1;
        self.visits.clear();
        let mut visits = self.visits.appender(walkers.len());
        for (parent, &walker) in (0..).zip(walkers) {
            let place = self.topology.place(walker);
            visits.push_if(Visit { place, parent }, true);
            if !is_target(place) {
                self.seen[place.index()] = self.search;
            }
        }
    }

    fn leg_to_last_visit(&self) -> Leg {
        let path = path_to(self.visits.len() - 1, |&index| {
            Some(self.visits[index].parent as usize).filter(|&parent| parent != index)
        });
        let position = |index: usize| self.topology.position(self.visits[index].place);
        let step = |pair: &[usize]| self.first_step(position(pair[0]), position(pair[1]));
        let actions = path.windows(2).map(step).collect();
        Leg { walker: path[0], end: position(self.visits.len() - 1), actions }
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
        let terrain = |cell: PlaceId| match corridor.as_bytes()[cell.index()] {
            b'#' => Terrain::Blocked,
            b'$' => Terrain::Target,
            _ => Terrain::Passable,
        };
        let mut planner = RoutePlanner::new(&topology);
        let leg = planner.nearest(walkers, terrain);
        assert_eq!(planner.nearest(walkers, terrain), leg);
        planner.search = u16::MAX;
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
