//! The search a whole turn at a time, for levels on which things drift.
//!
//! Here a later visit may succeed where an earlier one failed, so nothing is marked. The *front* is
//! every visit that is possible at one time, as a bitmap of the map for each node. A turn shifts it
//! by each move, and removes the cells that the things then cover. Every move costs 1, so the first
//! turn that has a win gives the lowest cost.
//!
//! The schedule repeats. Each time that the clock is at the start of its period, the visits that
//! were made at that point of an earlier period are dropped, as they can find nothing sooner. So
//! the front of a level that cannot be won dies out.
//!
//! A turn takes O(cells / 64) for each kind of thing, and for each move of each node of the front.

mod bitmap;
mod drifts;

use bitmap::CellSet;
use drifts::DriftingSet;

use super::automaton::{Automaton, Edge, Visit, WON};
use super::class_grid::ClassGrid;
use super::frame::Displacement;
use super::table::{NodeId, RowId};
use crate::budget::Meter;
use crate::collections::{IndexMap, Map};
use crate::model::{Move, Route};
use crate::rule::Schedule;
use crate::search::{Found, Job, Stop};
use crate::simd::{Instructions, Kernel, Vectors};

type Front = IndexMap<NodeId, CellSet>;

/// Declines unless the things of `schedule` only drift, and it does not matter from which side a
/// walker meets one. Nobody can swap cells with a solid thing, since its cell cannot be entered.
pub(super) fn accepts(job: &Job, schedule: &Schedule) -> Result<(), Stop> {
    Job::require(job.level.start.phase.time == 0, "things have drifted already")?;
    Job::require(!schedule.has_actors(), "things patrol, blink or watch")?;
    Job::require(schedule.spreads.is_empty(), "some things spread and others drift")?;
    let allow_swaps = schedule.drifts.iter().all(|drift| drift.swaps || drift.is_solid);
    Job::require(allow_swaps, "a thing that drifts kills a walker who swaps cells with it")
}

pub(super) fn search(
    job: &Job,
    schedule: &Schedule,
    automaton: Automaton,
    meter: &mut Meter,
) -> Result<Found, Stop> {
    let frame = automaton.grid.frame;
    let mut drifts = Vec::new();
    for drift in &schedule.drifts {
        Job::require(frame.has_room_for(drift.direction), "a thing drifts faster than any move")?;
        drifts.push(DriftingSet::new(drift, job.level, &frame));
    }
    Vectors::chosen().run(TurnSearch {
        automaton,
        meter,
        drifts,
        targets: Map::default(),
        target_count: 0,
        seen: Front::default(),
        past: job.wants_route.then(Vec::new),
        past_count: 0,
        spare: Vec::new(),
    })
}

struct TurnSearch<'a, 'b, 'c> {
    automaton: Automaton<'a>,
    meter: &'b mut Meter<'c>,
    drifts: Vec<DriftingSet>,
    /// For each row, the nodes that it leads to and the cells on which it does.
    targets: Map<RowId, Front>,
    target_count: usize,
    /// The visits that were made at the start of a period.
    seen: Front,
    /// If a route is wanted, each earlier front, with the cells that solid things then covered.
    past: Option<Vec<(Front, Option<CellSet>)>>,
    past_count: usize,
    /// Bitmaps whose memory can be used again.
    spare: Vec<CellSet>,
}

impl Kernel for TurnSearch<'_, '_, '_> {
    type Output = Result<Found, Stop>;

    #[inline(always)]
    fn run(mut self, _: impl Instructions) -> Self::Output {
        let level = self.automaton.grid.level;
        let start = self.automaton.start();
        let mut front = Front::from_iter([(start.node, self.empty_set())]);
        front[0].insert(start.cell);
        let mut time = 0;
        for cost in 0..=level.limit.unwrap_or(u64::MAX) {
            if let Some(cell) = front.get(&WON).and_then(CellSet::first) {
                return Ok(Found::Solved(cost, self.route(Visit { cell, node: WON })));
            }
            if front.is_empty() {
                break;
            }
            let solid = self.solid_cells();
            let mut next = Front::default();
            for (&node, cells) in &front {
                self.step(node, cells, solid.as_ref(), &mut next)?;
            }
            time = level.board.clock.next(time);
            let visits = self.end_turn(&mut next, time == level.board.clock.lead_in);
            self.past_count += self.past.as_ref().map_or(0, |_| front.len() + 1);
            match &mut self.past {
                Some(past) => past.push((front, solid)),
                None => self.spare.extend(front.into_values().chain(solid)),
            }
            front = next;
            let bytes = self.bytes(&front);
            self.meter.spend(visits, || bytes)?;
        }
        Ok(Found::Unsolvable)
    }
}

impl TurnSearch<'_, '_, '_> {
    fn bytes(&self, front: &Front) -> usize {
        let sets =
            front.len() + self.target_count + self.seen.len() + self.past_count + self.spare.len();
        let drifts: usize = self.drifts.iter().map(DriftingSet::bytes).sum();
        self.automaton.bytes() + drifts + sets * self.drifts[0].covered.bytes()
    }

    #[inline(always)]
    fn empty_set(&mut self) -> CellSet {
        let Some(mut set) = self.spare.pop() else {
            return CellSet::empty(&self.automaton.grid.frame);
        };
        set.words_mut().fill(0);
        set
    }

    /// The cells that cannot be entered now, if any things are solid.
    #[inline(always)]
    fn solid_cells(&mut self) -> Option<CellSet> {
        if !self.drifts.iter().any(|drift| drift.is_solid) {
            return None;
        }
        let mut solid = self.empty_set();
        for drift in self.drifts.iter().filter(|drift| drift.is_solid) {
            for (word, covered) in solid.words_mut().iter_mut().zip(drift.covered.words()) {
                *word |= covered;
            }
        }
        Some(solid)
    }

    /// Adds to `next` where the moves from the visits of `node` on `cells` lead.
    #[inline(always)]
    fn step(
        &mut self,
        node: NodeId,
        cells: &CellSet,
        solid: Option<&CellSet>,
        next: &mut Front,
    ) -> Result<(), Stop> {
        if self.automaton.expansion(node).is_none() {
            self.expand(node)?;
        }
        let frame = self.automaton.grid.frame;
        let edges = self.automaton.expansion(node).map_or(Vec::new(), |it| it.edges.clone());
        for group in edges.chunk_by(|one, other| one.row == other.row && stays(one) == stays(other))
        {
            let mut reached = self.empty_set();
            for edge in group {
                let moved = cells.moved(frame.offset(edge.displacement) as i32);
                for (word, moved) in reached.words_mut().iter_mut().zip(moved) {
                    *word |= moved;
                }
            }
            if let Some(solid) = solid.filter(|_| !stays(&group[0])) {
                remove(&mut reached, solid);
            }
            for place in 0..self.targets[&group[0].row].len() {
                let target = self.targets[&group[0].row].keys()[place];
                if !next.contains_key(&target) {
                    next.insert(target, self.empty_set());
                }
                let allowed =
                    reached.words().iter().zip(self.targets[&group[0].row][place].words());
                for (word, (reached, allowed)) in next[&target].words_mut().iter_mut().zip(allowed)
                {
                    *word |= reached & allowed;
                }
            }
            self.spare.push(reached);
        }
        Ok(())
    }

    #[cold]
    fn expand(&mut self, node: NodeId) -> Result<(), Stop> {
        self.automaton.expand(node)?;
        for edge in self.automaton.expansion(node).iter().flat_map(|it| &it.edges) {
            if !self.targets.contains_key(&edge.row) {
                let targets = targets_of(&self.automaton, edge.row);
                self.target_count += targets.len();
                self.targets.insert(edge.row, targets);
            }
        }
        Ok(())
    }

    /// Moves the things, and drops the visits that they kill or that are repeats. Returns how many
    /// are left.
    #[inline(always)]
    fn end_turn(&mut self, front: &mut Front, starts_period: bool) -> usize {
        for drift in &mut self.drifts {
            drift.advance();
        }
        let mut visits = 0;
        for place in (0..front.len()).rev() {
            let node = front.keys()[place];
            let cells = &mut front[place];
            for drift in &self.drifts {
                remove(cells, &drift.covered);
            }
            if starts_period {
                let frame = &self.automaton.grid.frame;
                let seen = self.seen.entry(node).or_insert_with(|| CellSet::empty(frame));
                remove(cells, seen);
                for (word, new) in seen.words_mut().iter_mut().zip(cells.words()) {
                    *word |= new;
                }
            }
            let count: usize = cells.words().iter().map(|word| word.count_ones() as usize).sum();
            visits += count;
            if count == 0 {
                self.spare.extend(front.swap_remove(&node));
            }
        }
        visits
    }

    /// Walks back from `end` through the earlier fronts, if they were kept.
    fn route(&self, end: Visit) -> Option<Route> {
        let automaton = &self.automaton;
        let mut actions = Vec::new();
        let mut child = end;
        for (front, solid) in self.past.as_ref()?.iter().rev() {
            let is_blocked = solid.as_ref().is_some_and(|solid| solid.contains(child.cell));
            let link = front.iter().find_map(|(&node, cells)| {
                automaton.expansion(node)?.edges.iter().find_map(|edge| {
                    let cell =
                        child.cell.wrapping_sub(automaton.grid.frame.offset(edge.displacement));
                    let leads_there = cells.contains(cell)
                        && (stays(edge) || !is_blocked)
                        && automaton.resolve(edge.row, child.cell) == Some((1, child));
                    leads_there.then_some((edge.action, Visit { cell, node }))
                })
            });
            let (action, parent) = link.expect("every visit has a parent in the front before it");
            actions.extend(action);
            child = parent;
        }
        Some(actions.into_iter().rev().map(|action| Move::new(0, action)).collect())
    }
}

/// Whether `edge` is a wait or a turn.
fn stays(edge: &Edge) -> bool {
    edge.displacement == Displacement::default()
}

#[inline(always)]
fn remove(cells: &mut CellSet, unwanted: &CellSet) {
    for (word, unwanted) in cells.words_mut().iter_mut().zip(unwanted.words()) {
        *word &= !unwanted;
    }
}

/// The nodes that `row` leads to, each with the cells on which it does.
fn targets_of(automaton: &Automaton, row: RowId) -> Front {
    let grid: &ClassGrid = automaton.grid;
    let row = automaton.table.row(row);
    let mut targets = Front::default();
    for entry in row.iter().filter(|entry| entry.has_target()) {
        targets.entry(entry.node).or_insert_with(|| {
            let mut leads_there = [false; 256];
            for (leads_there, other) in leads_there.iter_mut().zip(row) {
                *leads_there = other == entry;
            }
            let mut cells = CellSet::empty(&grid.frame);
            for (word, classes) in cells.words_mut().iter_mut().zip(grid.classes.chunks(64)) {
                for (bit, &class) in classes.iter().enumerate() {
                    *word |= u64::from(leads_there[usize::from(class)]) << bit;
                }
            }
            cells
        });
    }
    targets
}
