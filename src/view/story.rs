//! What the solver and the check have to say of a level, in the form that every output takes.

use std::collections::BTreeSet;

use super::look::Looks;
use super::reel::Flag;
use super::scene::Show;
use super::words::capitalized;
use crate::budget::{Budget, OutOfBudget};
use crate::check::{self, Checker, Kind, Progression};
use crate::model::{Inventory, Position, Route};
use crate::rule::Role;
use crate::ruleset::Level;
use crate::search::{Solution, Solver, Status};
use crate::words::{counted, printable, some_of};

pub(super) struct Story {
    pub(super) solution: Solution,
    pub(super) rounds: Vec<Round>,
    pub(super) findings: Vec<Finding>,
    /// Why the rounds or the findings may be incomplete.
    gap: Option<OutOfBudget>,
}

pub(super) struct Round {
    pub(super) cells: Vec<Position>,
    pub(super) found: Vec<Position>,
    pub(super) opened: Vec<Position>,
    /// Only of the first rounds, as all doors may wait through all rounds.
    pub(super) waiting: Vec<Position>,
    /// All that was found up to the round's end, with nothing spent.
    pub(super) held: Inventory,
}

pub(super) struct Finding {
    pub(super) text: String,
    pub(super) flag: Flag,
    pub(super) is_fault: bool,
    /// Whether it bears on the answer: a fault, or an item out of reach.
    pub(super) matters: bool,
    /// The way into a soft-lock.
    pub(super) route: Option<Route>,
    cells: Vec<Position>,
    blamed: Vec<Position>,
}

/// How many rounds are told in full.
pub(super) const MAX_ROUNDS_TOLD: usize = 1000;

impl Story {
    /// Searches no more than `show` needs; [`Show::Findings`] needs everything.
    pub(super) fn new(level: &Level, budget: &Budget, show: Show) -> Self {
        let show =
            if show == Show::Auto && level.goal.most.is_some() { Show::Rounds } else { show };
        let budget = budget.started();
        let solution =
            Solver::new().with_budget(budget.clone()).with_route(show != Show::Rounds).solve(level);
        let checker = Checker::new().with_budget(budget);
        let (progression, findings, gap) = match show {
            Show::Route | Show::Rounds if solution.status != Status::Unsolvable => {
                match checker.progression(level) {
                    Ok(mut progression) => {
                        let findings = std::mem::take(&mut progression.out_of_reach);
                        (Some(progression), findings, None)
                    }
                    Err(cause) => (None, Vec::new(), Some(cause)),
                }
            }
            _ => {
                let report = checker.check(level);
                let gap = report
                    .out_of_budget
                    .filter(|_| !Kind::ALL.iter().all(|&kind| report.is_settled(kind)));
                (report.progression, report.findings, gap)
            }
        };
        let rounds = progression.map_or_else(Vec::new, |progression| rounds(level, &progression));
        Self { solution, rounds, findings: findings.into_iter().map(Finding::new).collect(), gap }
    }

    /// What `show` comes to on this level.
    pub(super) fn resolve(&self, level: &Level, show: Show) -> Show {
        match show {
            Show::Auto if self.findings.iter().any(|finding| finding.is_fault) => Show::Findings,
            Show::Auto if level.goal.most.is_some() || self.solution.route.is_none() => {
                Show::Rounds
            }
            Show::Auto => Show::Route,
            other => other,
        }
    }

    /// The goal, and how it stands.
    pub(super) fn headline(&self, level: &Level) -> String {
        let number = self.solution.achieved(level);
        let moves = self.solution.route.as_ref().map(|route| route.moves().len() as u64);
        let answer = match (self.solution.status, level.goal.most, number) {
            (Status::Unknown(cause), ..) => format!("unknown, as {cause}"),
            (Status::Unsolvable, ..) => "it cannot be done".into(),
            (_, Some(item), Some(most)) => {
                let all = level.total_of(item);
                let of_all = if most <= all { format!(" of {all}") } else { String::new() };
                let rounds = (!self.rounds.is_empty())
                    .then(|| format!(", in {}", counted(self.rounds.len(), "round")));
                format!("{most}{of_all}{}", rounds.unwrap_or_default())
            }
            (_, _, Some(cost)) if moves == Some(cost) => {
                format!("{} at best", counted(cost, "move"))
            }
            (_, _, Some(cost)) => format!("a cost of {cost} at best"),
            _ => "it can be done".into(),
        };
        let has_trap = self.findings.iter().any(|finding| finding.route.is_some());
        let trap = if has_trap { " The player can get stuck." } else { "" };
        let gap = self.gap.filter(|_| !matches!(self.solution.status, Status::Unknown(_)));
        let gap = gap
            .map_or_else(String::new, |cause| format!(" Other findings are unknown, as {cause}."));
        format!("{}: {answer}.{trap}{gap}", goal(level))
    }
}

/// The goal as a heading.
pub(crate) fn goal(level: &Level) -> String {
    capitalized(&printable(&level.goal_in_words()))
}

/// The cell to reach, if the goal is a place that no tile shows.
pub(super) fn goal_flag(level: &Level) -> Option<(Position, Flag)> {
    level.goal.cell().map(|cell| (cell, Flag::Goal))
}

fn rounds(level: &Level, progression: &Progression) -> Vec<Round> {
    let (grid, legend, mut held) = (level.grid(), level.legend(), level.start.inventory.clone());
    let round = |(index, round): (usize, &check::Round)| {
        for (item, amount) in
            round.found.iter().flat_map(|&at| level.board.gifts(grid.tile(grid.index(at))))
        {
            held.set(item, held.count(item).saturating_add(amount).min(legend.item(item).max));
        }
        let waiting =
            if index < MAX_ROUNDS_TOLD { progression.waiting(index).collect() } else { Vec::new() };
        Round {
            cells: Vec::new(),
            found: round.found.clone(),
            opened: round.opened.clone(),
            waiting,
            held: held.clone(),
        }
    };
    let mut rounds: Vec<Round> = progression.rounds.iter().enumerate().map(round).collect();
    for (at, _) in grid.iter() {
        progression.round_of(at).into_iter().for_each(|index| rounds[index].cells.push(at));
    }
    rounds
}

impl Round {
    /// The keys and switches that it finds, by name.
    pub(super) fn keys(&self, looks: &Looks) -> String {
        let (grid, legend) = (looks.level.grid(), looks.level.legend());
        let found =
            self.found.iter().map(|&at| &legend.tile(grid.tile(grid.index(at))).description);
        let gifts =
            found.filter(|found| found.role != Role::Treasure).flat_map(|found| &found.gives);
        let names: BTreeSet<String> = gifts.map(|&(item, _)| looks.item_name(item)).collect();
        some_of(names.into_iter(), 4)
    }
}

impl Finding {
    fn new(found: check::Finding) -> Self {
        let flag = match found.kind {
            Kind::SoftLock => Flag::Fatal,
            Kind::Unsolvable | Kind::ItemOutOfReach | Kind::RoomOutOfReach => Flag::Unreached,
            _ => Flag::Blamed,
        };
        let lead = if found.kind == Kind::SoftLock { "soft-lock: " } else { "" };
        let text = capitalized(&printable(&format!("{lead}{}", found.message)));
        // One flag is enough for a whole room.
        let cells = found.cells.into_iter().take(if found.kind == Kind::RoomOutOfReach {
            1
        } else {
            usize::MAX
        });
        Self {
            text,
            flag,
            is_fault: found.kind.is_fault(),
            matters: found.kind.is_fault() || found.kind == Kind::ItemOutOfReach,
            route: found.route,
            cells: cells.collect(),
            blamed: found.blamed,
        }
    }

    /// Its own cells, then those that it blames.
    pub(super) fn flags(&self) -> impl Iterator<Item = (Position, Flag)> {
        self.cells
            .iter()
            .map(|&at| (at, self.flag))
            .chain(self.blamed.iter().map(|&at| (at, Flag::Blamed)))
    }
}
