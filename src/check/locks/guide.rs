//! Turns a plan into moves, fetching keys only while the next aim cannot be reached.
//!
//! What it leaves lying changes no verdict, as the player could always go back for it. Each move is
//! made in a [`Walk`], so every route replays.

use std::collections::VecDeque;

use petgraph::algo::astar;
use petgraph::graph::NodeIndex;
use petgraph::visit::NodeFiltered;

use super::Locks;
use crate::graph::{Handling, Walk};
use crate::model::{Action, Fate, Move, Position, Route};
use crate::rule::{Outcome, Probe, Role};
use crate::ruleset::WinPlace;

bitflags::bitflags! {
    /// What a tile is to the walker now.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    struct Mark: u8 {
        const OPEN = 1;
        const GIFT = 2;
        const EXIT = 4;
        /// A lock that can be paid for. No path leads through it.
        const LOCK = 8;
    }
}

/// How a cell, or the outside, was reached on the current leg.
#[derive(Clone, Copy, Default)]
struct Trace {
    leg: u32,
    from: Position,
    direction: u16,
}

struct Guide<'a> {
    locks: &'a Locks<'a>,
    walk: Walk<'a>,
    moves: Vec<Move>,
    /// By tile number.
    marks: Vec<Mark>,
    /// By cell: whether it has become floor.
    cleared: Vec<bool>,
    traces: Vec<Trace>,
    leg: u32,
    /// Whether anything has opened since an aim was last found to be out of reach.
    has_news: bool,
}

/// A route that opens the locks of `plan` and ends in the last of them.
pub(super) fn through(locks: &Locks, plan: &[NodeIndex]) -> Option<Route> {
    let mut guide = Guide::new(locks);
    guide.open_all(plan)?;
    Some(guide.moves.into_iter().collect())
}

/// A route that wins, by a `plan` after which no choice can go wrong.
pub(super) fn to_win(locks: &Locks, plan: &[NodeIndex], bound: &[bool]) -> Option<Route> {
    let (mut guide, objective) = (Guide::new(locks), &locks.subject.level.goal);
    guide.open_all(plan)?;
    let on_the_way = locks_on_the_way(locks, bound);
    while guide.walk.state().fate() != Fate::Won {
        let is_ready = objective.has_required_items(guide.walk.state().inventory());
        let is_goal = |cell, mark: Mark| match objective.place {
            WinPlace::Exit => mark.contains(Mark::EXIT),
            place => place == WinPlace::Cell(cell) && !mark.is_empty(),
        };
        let is_next =
            |cell, mark: Mark| mark.contains(Mark::LOCK) && on_the_way.binary_search(&cell).is_ok();
        let _ = (is_ready && guide.try_for(is_goal)?)
            || guide.go(|_, mark| mark.contains(Mark::GIFT))?
            || (!on_the_way.is_empty() && guide.go(is_next)?)
            || guide.go(|_, mark| mark.contains(Mark::LOCK)).filter(|&went| went)?;
    }
    Some(guide.moves.into_iter().collect())
}

/// The locks on one short way from the start to the goal, sorted.
fn locks_on_the_way(locks: &Locks, bound: &[bool]) -> Vec<Position> {
    let (subject, graph) = (locks.subject, &locks.regions.graph);
    let is_goal = |node: NodeIndex| match subject.level.goal.place {
        WinPlace::Cell(cell) => graph[node].cell == cell,
        _ => graph[node].tile.is_some_and(|tile| subject.role(tile) == Role::Exit),
    };
    let start = locks.regions.starts(subject.level).next().filter(|_| !locks.prices.is_empty());
    let within = NodeFiltered::from_fn(graph, |node| bound[node.index()]);
    let path = start.and_then(|start| astar(&within, start, is_goal, |_| 1u32, |_| 0));
    let mut cells: Vec<Position> =
        path.into_iter().flat_map(|(_, path)| path).map(|node| graph[node].cell).collect();
    cells.sort_unstable();
    cells
}

impl<'a> Guide<'a> {
    fn new(locks: &'a Locks<'a>) -> Self {
        let level = locks.subject.level;
        let mut guide = Self {
            locks,
            walk: Walk::new(level),
            moves: Vec::new(),
            marks: vec![Mark::empty(); level.legend().tiles.len()],
            cleared: vec![false; level.grid().area()],
            traces: vec![Trace::default(); level.grid().area() + 1],
            leg: 0,
            has_news: true,
        };
        guide.mark_tiles();
        guide
    }

    fn open_all(&mut self, plan: &[NodeIndex]) -> Option<()> {
        for &lock in plan {
            let aim = self.locks.regions.graph[lock].cell;
            let tile = self.locks.subject.tile_at(aim).index();
            while !(self.marks[tile] == Mark::LOCK && self.try_for(|cell, _| cell == aim)?) {
                if self.walk.state().fate() == Fate::Won {
                    return Some(());
                }
                self.go(|_, mark| mark.contains(Mark::GIFT)).filter(|&went| went)?;
            }
        }
        Some(())
    }

    fn mark_tiles(&mut self) {
        let subject = self.locks.subject;
        let mut probe = Probe::new(&subject.level.board, self.walk.state().inventory().clone());
        for &tile in &subject.profile.tiles {
            let reply = probe.enter(tile, None);
            probe.undo();
            let is_ignored = subject.profile.handling[tile.index()] == Handling::Ignored;
            let mut mark = Mark::OPEN;
            mark.set(Mark::GIFT, reply.changed_inventory && !is_ignored);
            mark.set(Mark::EXIT, reply.outcome == Outcome::Exit);
            mark = if self.locks.price(tile).is_some() { Mark::LOCK } else { mark };
            mark = if reply.gets_through() { mark } else { Mark::empty() };
            self.has_news |= std::mem::replace(&mut self.marks[tile.index()], mark).is_empty()
                && !mark.is_empty();
        }
    }

    /// As [`Self::go`], but it does not flood the map again for an aim that cannot have come nearer.
    fn try_for(&mut self, wanted: impl Fn(Position, Mark) -> bool) -> Option<bool> {
        let went = self.has_news && self.go(wanted)?;
        self.has_news = went;
        Some(went)
    }

    /// Walks into the nearest `wanted` cell, and says whether there was one. `None` if a move is
    /// refused, which takes a handler that breaks its promises.
    fn go(&mut self, wanted: impl Fn(Position, Mark) -> bool) -> Option<bool> {
        let Some(moves) = self.path(wanted) else { return Some(false) };
        let (subject, grid) = (self.locks.subject, self.locks.subject.level.grid());
        for next in moves {
            if self.walk.state().fate() == Fate::Won {
                break;
            }
            let entered = self.walk.step(next).ok()?;
            self.moves.push(next);
            for cell in entered {
                self.has_news |= self.locks.price(subject.tile_at(cell)).is_some();
                self.cleared[grid.index(cell)] =
                    self.walk.state().tile_at(grid, cell) != subject.tile_at(cell);
            }
        }
        self.mark_tiles();
        Some(true)
    }

    fn path(&mut self, wanted: impl Fn(Position, Mark) -> bool) -> Option<Vec<Move>> {
        let level = self.locks.subject.level;
        let (grid, directions) = (level.grid(), level.movement().directions());
        let index = |at| if at == Position::OUTSIDE { grid.area() } else { grid.index(at) };
        let (walkers, leg) = (&self.walk.state().walkers, self.leg + 1);
        self.leg = leg;
        walkers.iter().for_each(|&at| self.traces[index(at)].leg = leg);
        let mut queue: VecDeque<Position> = walkers.iter().copied().collect();
        let (mut to, mut trace) = 'search: loop {
            let from = queue.pop_front()?;
            for (direction, &way) in directions.iter().enumerate() {
                let trace = Trace { leg, from, direction: direction as u16 };
                let mut is_found = |&to: &Position| {
                    let place = index(to);
                    let is_clear = self.cleared.get(place).is_none_or(|&cleared| cleared);
                    let mark =
                        if is_clear { Mark::OPEN } else { self.marks[grid.tile(place).index()] };
                    if mark.contains(Mark::OPEN) && self.traces[place].leg != leg {
                        self.traces[place] = trace;
                        queue.push_back(to);
                    }
                    wanted(to, mark)
                };
                let found = match from {
                    Position::OUTSIDE => level.topology().entrances(way).find(&mut is_found),
                    _ => {
                        let outside = level.topology().has_outside().then_some(Position::OUTSIDE);
                        level.topology().neighbor(from, way).or(outside).filter(&mut is_found)
                    }
                };
                if let Some(to) = found {
                    break 'search (to, trace);
                }
            }
        };
        let mut actions = Vec::new();
        loop {
            let way = directions[usize::from(trace.direction)];
            actions.push(if trace.from == Position::OUTSIDE {
                Action::Enter(way, to)
            } else {
                Action::Go(way)
            });
            if let Some(walker) = walkers.iter().position(|&at| at == trace.from) {
                return Some(
                    actions.into_iter().rev().map(|action| Move::new(walker, action)).collect(),
                );
            }
            (to, trace) = (trace.from, self.traces[index(trace.from)]);
        }
    }
}
