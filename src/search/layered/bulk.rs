//! Ordinary steps, made for a patch of cells at once.
//!
//! An ordinary step costs 1 and ends at rest on a cell that needs no second look.
//! Those onto a common class are a few vector operations; those onto a rare one are
//! made one by one.

use smallvec::SmallVec;

use super::automaton::{Automaton, EVERY_WAY, Entry, Ways};
use super::boards::{Boards, RARE};
use super::front::{Front, Parts, Spot};
use super::patch::Patch;
use super::plan::Plan;
use super::reach::Reach;
use super::visited::Visited;
use crate::budget::{Meter, OutOfBudget};
use crate::model::Direction;
use crate::simd::{Instructions, Kernel, Vectors};

/// Where the steps from one layer lead, by the numbers of boards.
struct Steps {
    /// Each layer that ordinary steps onto common classes lead to, by which ways, and the board of those classes.
    common: SmallVec<[(u32, Ways, u8); 2]>,
    /// The cells to look at one by one.
    other: u8,
}

pub(super) struct Bulk<'a> {
    plan: &'a Plan<'a>,
    boards: Boards,
    reach: Reach,
    /// By layer, once it has had a front.
    steps: Vec<Option<Steps>>,
    /// The visited spots of the current cost, and those of the next while they are found.
    front: Front,
    ahead: Front,
    /// What one layer's front reaches; of that, what needs a look of its own; and of that, what takes
    /// an unusual step.
    reached: Vec<Patch>,
    others: Parts,
    awkward: Vec<u32>,
}

/// One call of [`Bulk::advance`].
struct Advance<'a, 'b, 'c, 'd> {
    bulk: &'a mut Bulk<'b>,
    automaton: &'a mut Automaton<'c>,
    visited: &'a mut Visited,
    unusual: &'a mut Vec<(Spot, Direction)>,
    meter: &'a mut Meter<'d>,
}

impl Kernel for Advance<'_, '_, '_, '_> {
    type Output = Result<usize, OutOfBudget>;

    #[inline(always)]
    fn run(self, _: impl Instructions) -> Self::Output {
        let Self { bulk, automaton, visited, unusual, meter } = self;
        // Where items are spent, earlier layers are the better ones, and going first spares the others.
        bulk.front.layers.sort_unstable();
        for place in 0..bulk.front.layers.len() {
            let layer = bulk.front.layers[place];
            if bulk.steps.get(layer as usize).is_none_or(Option::is_none) {
                bulk.learn(layer, automaton);
                visited.admit(&automaton.layers, meter)?;
            }
            bulk.step_onto_common(layer, visited);
            if bulk.others.iter().next().is_some() {
                bulk.step_onto_others(layer, automaton, visited, meter)?;
                bulk.trace_back(layer, unusual);
            }
            if bulk.plan.level.movement().wraps() {
                bulk.step_off_the_edge(layer, unusual);
            }
            bulk.front.parts[layer as usize].clear();
        }
        bulk.front.layers.clear();
        std::mem::swap(&mut bulk.front, &mut bulk.ahead);
        Ok(bulk.front.count())
    }
}

impl<'a> Bulk<'a> {
    pub(super) fn new(plan: &'a Plan, meter: &mut Meter) -> Result<Self, OutOfBudget> {
        meter.check(Boards::bytes_at_first(plan) + Reach::bytes(plan))?;
        let (steps, front, ahead, reached, others, awkward) = Default::default();
        let (boards, reach) = (Boards::new(plan), Reach::new(plan));
        Ok(Self { plan, boards, reach, steps, front, ahead, reached, others, awkward })
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = size_of_val(&self.steps[..]) + 2 * size_of::<Patch>() * self.reached.capacity();
        self.boards.bytes()
            + Reach::bytes(self.plan)
            + self.front.bytes()
            + self.ahead.bytes()
            + lists
    }

    pub(super) fn is_idle(&self) -> bool {
        self.front.layers.is_empty()
    }

    /// Adds a visited spot to the front.
    pub(super) fn push(&mut self, spot: Spot) {
        self.front.push(spot);
    }

    /// Moves the front on by one, and returns how many new spots it has. Each step that is not
    /// ordinary is left in `unusual`.
    pub(super) fn advance(
        &mut self,
        automaton: &mut Automaton,
        visited: &mut Visited,
        unusual: &mut Vec<(Spot, Direction)>,
        meter: &mut Meter,
    ) -> Result<usize, OutOfBudget> {
        Vectors::chosen().run(Advance { bulk: self, automaton, visited, unusual, meter })
    }

    #[cold]
    fn learn(&mut self, layer: u32, automaton: &mut Automaton) {
        let (mut common, mut other) = (SmallVec::<[(u32, Ways, u8); 2]>::new(), RARE);
        for (place, &class) in self.boards.common.iter().enumerate() {
            match automaton.entry(layer, class) {
                Entry::Refused => {}
                Entry::Unusual(_) => other |= 1 << place,
                Entry::Ordinary(to, ways) => {
                    match common.iter_mut().find(|known| (known.0, known.1) == (to, ways)) {
                        Some((.., set)) => *set |= 1 << place,
                        None => common.push((to, ways, 1 << place)),
                    }
                }
            }
        }
        common.iter_mut().for_each(|(.., set)| *set = self.boards.join(*set));
        self.steps.resize_with(self.steps.len().max(layer as usize + 1), || None);
        self.steps[layer as usize] = Some(Steps { common, other: self.boards.join(other) });
    }

    /// Leaves the other cells that are reached in `self.others`.
    #[inline(always)]
    fn step_onto_common(&mut self, layer: u32, visited: &Visited) {
        let Some(steps) = &self.steps[layer as usize] else { return };
        self.reach.start_from(&self.front.parts[layer as usize]);
        let indices = self.reach.patches();
        if self.reached.len() < indices.len() {
            self.reached.resize(indices.len(), Patch::default());
        }
        let (reached, board) = (&mut self.reached[..indices.len()], self.boards.get(steps.other));
        let mut others = Patch::default();
        for (cells, &index) in reached.iter_mut().zip(indices) {
            *cells = self.reach.cells(index as usize);
            others = others | (*cells & board[index as usize]);
        }
        self.others.clear();
        if others.has_any() {
            self.others.extend(indices, |place, index| reached[place] & board[index]);
        }
        for &(to, ways, board) in &steps.common {
            let (board, visits) = (self.boards.get(board), visited.of(to));
            if ways == EVERY_WAY {
                self.ahead.extend(
                    to,
                    indices,
                    #[inline(always)]
                    |place, index| visits.insert(index, reached[place] & board[index]),
                );
            } else {
                self.ahead.extend(
                    to,
                    indices,
                    #[inline(always)]
                    |_, index| {
                        visits.insert(index, self.reach.cells_by(index, ways) & board[index])
                    },
                );
            }
        }
    }

    /// Leaves the cells whose step is not ordinary in `self.awkward`.
    fn step_onto_others(
        &mut self,
        layer: u32,
        automaton: &mut Automaton,
        visited: &mut Visited,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        for cell in self.others.iter().flat_map(|(index, cells)| cells.cells(index)) {
            let entry = automaton.entry(layer, self.plan.class(self.plan.position(cell)));
            visited.admit(&automaton.layers, meter)?;
            match entry {
                Entry::Refused => {}
                Entry::Ordinary(layer, EVERY_WAY) => {
                    if visited.insert(cell, layer) {
                        self.ahead.push(Spot { cell, layer });
                    }
                }
                Entry::Ordinary(layer, _) | Entry::Unusual(Some(layer))
                    if visited.contains(cell, layer) => {}
                Entry::Ordinary(..) | Entry::Unusual(_) => self.awkward.push(cell),
            }
        }
        Ok(())
    }

    /// Finds the steps that lead from the front onto the awkward cells.
    fn trace_back(&mut self, layer: u32, unusual: &mut Vec<(Spot, Direction)>) {
        let plan = self.plan;
        for to in self.awkward.drain(..).map(|cell| plan.position(cell)) {
            for &way in plan.level.movement().directions() {
                let from = Some(to.offset(way.reversed()))
                    .filter(|&from| plan.level.grid().contains(from))
                    .map(|from| plan.cell(from));
                unusual.extend(
                    from.filter(|&cell| self.reach.is_source(cell))
                        .map(|cell| (Spot { cell, layer }, way)),
                );
            }
        }
    }

    /// Finds the steps that lead from the front round the map's edge.
    fn step_off_the_edge(&self, layer: u32, unusual: &mut Vec<(Spot, Direction)>) {
        let (plan, ways) = (self.plan, self.plan.level.movement().directions());
        for (index, patch) in
            self.front.parts[layer as usize].iter().filter(|&(index, _)| plan.is_near_edge(index))
        {
            for cell in patch.cells(index) {
                let leaves = |&&way: &&Direction| {
                    !plan.level.grid().contains(plan.position(cell).offset(way))
                };
                unusual.extend(ways.iter().filter(leaves).map(|&way| (Spot { cell, layer }, way)));
            }
        }
    }
}
