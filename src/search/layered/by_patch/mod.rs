//! The search 16 x 16 cells at a time. It is the faster way where the front is wide and nearly all
//! steps cost 1.
//!
//! The visits of one node and one cost are a list of [`Patch`]es. Their attempts by one row are
//! that list shifted by each of the row's moves. The new ones are then split by class: steps of
//! cost 1 onto common classes are a few vector operations for each patch, and all others go through
//! the queue one by one. It makes the same attempts as the search by cell, at the same costs.

mod bitmaps;
mod dilation;
mod front;
mod marks;

use bitmaps::{Bitmaps, ClassSet, RARE};
use dilation::{Dilation, Stencil};
use front::{Front, PatchList};
use marks::PatchMarks;

use super::automaton::{Visit, WON};
use super::class_grid::ClassGrid;
use super::frontier::{Ending, Frontier};
use super::patch::{Patch, SIDE, Tiling};
use super::table::{EntryKind, NodeId, RowId};
use crate::budget::Meter;
use crate::collections::IndexMap;
use crate::search::Stop;
use crate::simd::{Instructions, Kernel, Vectors};

/// It takes over a front that has at least so many visits in a patch, on average.
const WIDE: usize = 4;

/// It hands back once the average over its whole run has fallen below this.
const NARROW: usize = 2;

/// How many visits of a front are looked at to judge its width.
const SAMPLE: usize = 512;

/// Whether `visits`, which are all of one cost, make a wide front.
pub(super) fn suits(grid: &ClassGrid, visits: &[Visit]) -> bool {
    let tiling = Tiling::new(grid.frame);
    // Patches know of no schedule, and those of a thin map would be mostly empty.
    if grid.level.board.schedule.is_some()
        || SIDE * SIDE * tiling.patch_count > 4 * grid.classes.len()
    {
        return false;
    }
    let sample = &visits[..visits.len().min(SAMPLE)];
    let mut patches: Vec<_> =
        sample.iter().map(|visit| (visit.node, tiling.locate(visit.cell).0)).collect();
    patches.sort_unstable();
    patches.dedup();
    sample.len() >= WIDE * patches.len()
}

/// Searches on from what is in the queue. `other_bytes` is the memory that is held elsewhere.
pub(super) fn run(
    frontier: &mut Frontier,
    other_bytes: usize,
    meter: &mut Meter,
) -> Result<Ending, Stop> {
    let grid = frontier.automaton.grid;
    let tiling = Tiling::new(grid.frame);
    meter.check(other_bytes + frontier.bytes() + Bitmaps::bytes_at_first(tiling))?;
    let search = PatchSearch {
        frontier,
        meter,
        other_bytes,
        tiling,
        bitmaps: Bitmaps::new(grid, tiling),
        dilation: Dilation::new(tiling, grid.frame.longest_displacement()),
        marks: PatchMarks::new(tiling.patch_count),
        rows: IndexMap::default(),
        plans: Vec::new(),
        front: Front::default(),
        ahead: Front::default(),
        fresh: Vec::new(),
        singles: PatchList::default(),
        visit_count: 0,
        patch_count: 0,
    };
    Vectors::chosen().run(search)
}

/// A row, in terms of bitmaps.
struct RowPlan {
    /// Its place in the marks.
    marks: usize,
    /// Each node that steps of cost 1 onto common classes lead to, and the bitmap of those classes.
    targets: Vec<(NodeId, usize)>,
    /// The bitmap of the cells that are followed one by one.
    singles: usize,
}

/// The edges of a node: each row, by its place in [`PatchSearch::rows`], with the moves that use it.
type NodePlan = Vec<(usize, Stencil)>;

struct PatchSearch<'a, 'b, 'c> {
    frontier: &'a mut Frontier<'b>,
    meter: &'a mut Meter<'c>,
    other_bytes: usize,
    tiling: Tiling,
    bitmaps: Bitmaps,
    dilation: Dilation,
    marks: PatchMarks,
    rows: IndexMap<RowId, RowPlan>,
    /// By node, from its first visit on.
    plans: Vec<Option<NodePlan>>,
    /// The visits of the present cost, and those of the next while they are found.
    front: Front,
    ahead: Front,
    /// Room for the new attempts by one row, in the order of [`Dilation::patches`].
    fresh: Vec<Patch>,
    /// Room for those of them that are followed one by one.
    singles: PatchList,
    visit_count: usize,
    /// The patches that those visits lay in. A visit that went through the queue counts as one.
    patch_count: usize,
}

impl Kernel for PatchSearch<'_, '_, '_> {
    type Output = Result<Ending, Stop>;

    #[inline(always)]
    fn run(mut self, _: impl Instructions) -> Result<Ending, Stop> {
        loop {
            self.patch_count += self.frontier.queue.now.len();
            for visit in self.frontier.queue.now.drain(..) {
                self.front.push(visit.node, self.tiling.locate(visit.cell));
            }
            // Where items are spent, earlier nodes hold more, and going first spares the others.
            self.front.nodes.sort_unstable();
            for place in 0..self.front.nodes.len() {
                match self.front.nodes[place] {
                    WON => return Ok(Ending::Won(self.visits(WON)[0])),
                    node => self.take(node)?,
                }
            }
            self.front.nodes.clear();
            if !self.frontier.queue.now.is_empty() {
                continue;
            }
            std::mem::swap(&mut self.front, &mut self.ahead);
            if !self.frontier.advance(!self.front.nodes.is_empty()) {
                return Ok(Ending::Exhausted);
            }
            if self.patch_count > SAMPLE && self.visit_count < NARROW * self.patch_count {
                return Ok(self.hand_back());
            }
        }
    }
}

impl PatchSearch<'_, '_, '_> {
    fn bytes(&self) -> usize {
        let bitmaps = self.bitmaps.bytes() + self.marks.bytes() + self.dilation.bytes();
        let fronts = self.front.bytes() + self.ahead.bytes() + 2 * size_of_val(&self.fresh[..]);
        let plans = size_of_val(&self.plans[..]) + size_of::<RowPlan>() * self.rows.len();
        self.other_bytes + self.frontier.bytes() + bitmaps + fronts + plans
    }

    /// Makes the attempts of the front's visits of `node`, and drops those visits.
    #[inline(always)]
    fn take(&mut self, node: NodeId) -> Result<(), Stop> {
        if self.plans.get(node as usize).is_none_or(Option::is_none) {
            self.plan(node)?;
        }
        let list = &self.front.lists[node as usize];
        if let Some(history) = &mut self.frontier.history {
            history.record_patches(self.frontier.queue.cost(), node, list.len(), list.iter());
        }
        self.dilation.start_from(list);
        let mut visits = 0;
        for (_, cells) in list.iter() {
            visits += cells.count();
        }
        self.visit_count += visits;
        self.patch_count += list.len();
        for edge in 0..self.plans[node as usize].as_ref().map_or(0, Vec::len) {
            self.attempt(node, edge);
        }
        self.front.lists[node as usize].clear();
        let bytes = self.bytes();
        Ok(self.meter.spend(visits, || bytes)?)
    }

    /// Marks and follows the attempts by one entry of the plan of `node`.
    #[inline(always)]
    fn attempt(&mut self, node: NodeId, edge: usize) {
        let Some(plan) = &self.plans[node as usize] else { return };
        let (place, stencil) = &plan[edge];
        let row = &self.rows[*place];
        let indices = self.dilation.patches();
        if self.fresh.len() < indices.len() {
            self.fresh.resize(indices.len(), Patch::default());
        }
        let fresh = &mut self.fresh[..indices.len()];
        let marks = self.marks.get(row.marks);
        let singles = self.bitmaps.get(row.singles);
        let mut any_single = Patch::default();
        for (cells, &index) in fresh.iter_mut().zip(indices) {
            *cells = marks.mark(index as usize, self.dilation.reached(index as usize, stencil));
            any_single = any_single | (*cells & singles[index as usize]);
        }
        for &(target, bitmap) in &row.targets {
            let bitmap = self.bitmaps.get(bitmap);
            self.ahead.add(
                target,
                #[inline(always)]
                |list| list.extend(indices, fresh, bitmap),
            );
        }
        if any_single.has_any() {
            self.singles.clear();
            self.singles.extend(indices, fresh, singles);
            self.follow_singles(self.rows.keys()[*place]);
        }
    }

    fn follow_singles(&mut self, row: RowId) {
        let automaton = &self.frontier.automaton;
        for (index, cells) in self.singles.iter() {
            for cell in self.tiling.cells(index, cells) {
                if let Some((cost, visit)) = automaton.resolve(row, cell) {
                    self.frontier.queue.push(cost.into(), visit);
                }
            }
        }
    }

    /// The front's visits of `node`, one by one.
    #[cold]
    fn visits(&self, node: NodeId) -> Vec<Visit> {
        let patches = self.front.lists[node as usize].iter();
        let cells = patches.flat_map(|(index, cells)| self.tiling.cells(index, cells));
        cells.map(|cell| Visit { cell, node }).collect()
    }

    fn hand_back(&mut self) -> Ending {
        for node in std::mem::take(&mut self.front.nodes) {
            let visits = self.visits(node);
            self.frontier.queue.now.extend(visits);
        }
        Ending::HandsOver
    }

    #[cold]
    fn plan(&mut self, node: NodeId) -> Result<(), Stop> {
        let mut moves_by_row = IndexMap::<RowId, Vec<_>>::default();
        self.frontier.open(node)?;
        let expansion = self.frontier.automaton.expansion(node).expect("an open node is expanded");
        for edge in &expansion.edges {
            moves_by_row.entry(edge.row).or_default().push(edge.displacement);
        }
        let mut plan = Vec::new();
        for (row, moves) in moves_by_row {
            let place = self.rows.get_index_of(&row).unwrap_or_else(|| self.plan_row(row));
            plan.push((place, self.dilation.stencil(&moves)));
            self.meter.check(self.bytes())?;
        }
        if self.plans.len() <= node as usize {
            self.plans.resize_with(node as usize + 1, || None);
        }
        self.plans[node as usize] = Some(plan);
        Ok(())
    }

    /// Returns the place of the new plan in `self.rows`.
    fn plan_row(&mut self, row: RowId) -> usize {
        let automaton = &self.frontier.automaton;
        let mut targets = IndexMap::<NodeId, ClassSet>::default();
        let mut singles = RARE;
        for (place, &class) in self.bitmaps.common.iter().enumerate() {
            let entry = automaton.table.entry(row, class);
            match entry.kind {
                EntryKind::DeadEnd => {}
                EntryKind::Unit => *targets.entry(entry.node).or_default() |= 1 << place,
                EntryKind::Free | EntryKind::Weighted | EntryKind::Wraps => singles |= 1 << place,
            }
        }
        let plan = RowPlan {
            marks: self.marks.add(row, automaton),
            targets: targets.iter().map(|(&node, &set)| (node, self.bitmaps.union(set))).collect(),
            singles: self.bitmaps.union(singles),
        };
        self.rows.insert_full(row, plan).0
    }
}
