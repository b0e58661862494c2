//! Explores a model until the questions about it are answered.
//!
//! A win, a trap and a cell within reach each need only one example, so the search looks for those
//! first: it decides the start, then takes novel nodes, and then dives toward the worst choices.
//! Only to prove that there is none must it see every node. Once the answers are known, it goes on
//! for a fixed amount of work, so that a small level gets every finding.

use std::collections::VecDeque;

use super::graph::{Search, Verdict};
use super::model::{Model, WIN};
use crate::budget::{Meter, OutOfBudget};

/// The work that is spent on findings that no verdict needs. It takes some tens of milliseconds.
pub(in crate::check) const ALLOWANCE: u64 = 1 << 20;

/// How long to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum Effort {
    /// Stop after the allowance, even with questions open.
    Glance,
    /// Answer the questions, and list further findings within the allowance.
    Answer,
    /// List every finding.
    Thorough,
}

/// What a search must find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) struct Query {
    /// Whether the level can be won.
    pub(in crate::check) win: bool,
    /// A route that wins.
    pub(in crate::check) route: bool,
    /// Which cells can be entered.
    pub(in crate::check) reach: bool,
    /// The traps, and the treasure that can be lost.
    pub(in crate::check) traps: bool,
    pub(in crate::check) effort: Effort,
}

impl Query {
    pub(in crate::check) const WIN: Self =
        Self { win: true, route: false, reach: false, traps: false, effort: Effort::Answer };
    pub(in crate::check) const REACH: Self = Self { win: false, reach: true, ..Self::WIN };
}

/// How much of the graph a sweep has seen.
#[derive(Clone, Copy, Default)]
pub(in crate::check) struct Coverage {
    /// No other node can enter a new cell.
    pub(in crate::check) all_cells: bool,
    /// No other node is lost.
    pub(in crate::check) all_traps: bool,
    pub(in crate::check) all_nodes: bool,
}

/// A node that waits to be expanded.
#[derive(Clone, Copy)]
struct Task {
    node: u32,
    parent: u32,
    /// Whether the path to it is made of moves alone.
    is_playable: bool,
}

#[derive(Default)]
struct Agenda {
    is_listed: Vec<bool>,
    novel: VecDeque<Task>,
    others: Vec<Task>,
    /// Nodes after which no trap can follow. They wait until all others are done.
    safe: Vec<Task>,
}

impl<M: Model> Search<M> {
    /// Explores until `query` is answered, and notes in `coverage` how far it came.
    pub(in crate::check) fn sweep(
        &mut self,
        query: Query,
        coverage: &mut Coverage,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        let max_work = if query.effort == Effort::Glance { ALLOWANCE } else { u64::MAX };
        if query.win {
            self.decide(0, max_work, meter)?;
        }
        let seeks_traps = query.traps && self.verdict(0) == Verdict::Winning;
        let mut agenda = Agenda { is_listed: vec![true], ..Agenda::default() };
        agenda.others.push(Task { node: 0, parent: 0, is_playable: true });
        // The work at which to stop listing. It is set once it is known whether there is a trap.
        let mut listing_ends = None;
        loop {
            if agenda.novel.is_empty() && agenda.others.is_empty() {
                coverage.all_traps = true;
                coverage.all_nodes = agenda.safe.is_empty();
                std::mem::swap(&mut agenda.others, &mut agenda.safe);
                listing_ends.get_or_insert_with(|| self.end_of_listing(query));
            }
            coverage.all_cells = coverage.all_nodes || self.model.has_reached_all();
            let work_left = listing_ends.unwrap_or(max_work);
            let wants_traps = seeks_traps && self.model.work() <= work_left;
            let wants_cells = query.reach && !coverage.all_cells && self.model.work() <= max_work;
            if !wants_traps && !wants_cells {
                return Ok(());
            }
            let Some(task) = agenda.novel.pop_front().or_else(|| agenda.others.pop()) else {
                return Ok(());
            };
            if wants_traps && !coverage.all_traps && self.model.stays_winning(task.node) {
                agenda.safe.push(task);
                continue;
            }
            self.expand(task.node, meter)?;
            // Deciding every node in turn could take quadratic time, so some are left to the end.
            if wants_traps && self.revisits <= 2 * self.expansions + 1000 {
                let is_trap = self.decide(task.node, work_left, meter)? == Verdict::Lost
                    && self.verdict(task.parent) == Verdict::Winning;
                if is_trap && task.is_playable {
                    listing_ends.get_or_insert_with(|| self.end_of_listing(query));
                }
            }
            self.list_successors(task, &mut agenda, seeks_traps && listing_ends.is_none());
        }
    }

    fn end_of_listing(&self, query: Query) -> u64 {
        match query.effort {
            Effort::Glance => ALLOWANCE,
            Effort::Answer => self.model.work() + ALLOWANCE,
            Effort::Thorough => u64::MAX,
        }
    }

    /// Adds the new successors of a node to the agenda, with the worst or the best on top.
    fn list_successors(&self, task: Task, agenda: &mut Agenda, is_worst_first: bool) {
        agenda.is_listed.resize(self.node_count(), false);
        let first_new = agenda.others.len();
        let moves = self.moves(task.node).map(|node| (node, task.is_playable));
        for (node, is_playable) in moves.chain(self.escapes(task.node).map(|node| (node, false))) {
            if node == WIN || std::mem::replace(&mut agenda.is_listed[node as usize], true) {
                continue;
            }
            let next = Task { node, parent: task.node, is_playable };
            if self.model.is_novel(node) {
                agenda.novel.push_back(next);
            } else {
                agenda.others.push(next);
            }
        }
        let added = &mut agenda.others[first_new..];
        added.sort_by_key(|task| self.model.progress(task.node));
        if is_worst_first {
            added.reverse();
        }
    }
}
