//! What the solver and the checker say of a level, in the form that every output takes.

use std::collections::BTreeSet;

use super::captions::{capitalized, goal_heading};
use super::floor_plan::{FloorPlan, SquareRect};
use super::look::Looks;
use super::mark::{CellMark, MarkKind};
use crate::budget::{Budget, OutOfBudget};
use crate::check::{Checker, Finding, Kind, Progression, Report};
use crate::collections::Set;
use crate::model::{Item, Position, Route};
use crate::rule::Role;
use crate::ruleset::{Level, Measure};
use crate::search::{Solution, Solver, Status};
use crate::words::{counted, printable, some_of};

/// How many rounds list their waiting doors. Every door may wait through every round.
pub(super) const MAX_ROUNDS_TOLD: usize = 1000;

/// What a picture draws on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Show {
    /// The rounds if the goal is a count, else the findings if the level is faulty, else the route.
    #[default]
    Auto,
    /// A best route.
    Route,
    /// The area that each round of keys reaches.
    Rounds,
    /// What the check finds, with the way into the first soft-lock.
    Findings,
    /// Nothing, so that no search runs.
    Map,
}

/// What a scene is to show, whatever the output.
#[derive(Clone, Debug)]
pub(super) struct SceneContent<'a> {
    pub(super) level: &'a Level,
    pub(super) title: String,
    pub(super) show: Show,
    pub(super) budget: Budget,
    /// Results that the caller has already. If there is either, no search runs.
    pub(super) solution: Option<&'a Solution>,
    pub(super) report: Option<&'a Report>,
    /// The moves of a game in progress.
    pub(super) played: Option<&'a Route>,
}

#[derive(Default)]
pub(super) struct Analysis {
    solution: Option<Solution>,
    pub(super) rounds: Vec<RoundSummary>,
    pub(super) findings: Vec<ShownFinding>,
    /// Why the rounds or the findings may be incomplete.
    incomplete: Option<OutOfBudget>,
}

pub(super) struct RoundSummary {
    /// The cells that it reaches first.
    pub(super) cells: Vec<Position>,
    pub(super) found: Vec<Position>,
    pub(super) opened: Vec<Position>,
    /// Empty after the first [`MAX_ROUNDS_TOLD`] rounds.
    pub(super) waiting: Vec<Position>,
    /// The items that it finds, each with the count found so far. Nothing is ever spent.
    pub(super) items: Vec<(Item, u32)>,
}

pub(super) struct ShownFinding {
    pub(super) kind: Kind,
    /// Its message, as a sentence that is safe to print.
    pub(super) text: String,
    /// The moves that lead into it.
    pub(super) route: Option<Route>,
    pub(super) cells: Vec<Position>,
    /// The other cells that it blames, with the culprit first.
    blamed: Vec<Position>,
}

impl Analysis {
    /// Searches no more than `show` needs. [`Show::Findings`] needs everything.
    pub(super) fn new(content: &SceneContent, show: Show) -> Self {
        let level = content.level;
        if content.solution.is_some() || content.report.is_some() {
            let given = content.report.map(|report| Self::of_report(level, report));
            return Self { solution: content.solution.cloned(), ..given.unwrap_or_default() };
        }
        let show = match show {
            Show::Map => return Self::default(),
            Show::Auto if level.goal.most.is_some() => Show::Rounds,
            other => other,
        };
        let budget = content.budget.started();
        let solver = Solver::new().with_budget(budget.clone()).with_route(show != Show::Rounds);
        let solution = solver.solve(level);
        let checker = Checker::new().with_budget(budget);
        let needs_only_rounds =
            matches!(show, Show::Route | Show::Rounds) && solution.status != Status::Unsolvable;
        let checked = if needs_only_rounds {
            match checker.progression(level) {
                Ok(progression) => Self {
                    rounds: summarize_rounds(level, &progression),
                    findings: progression.out_of_reach.iter().map(ShownFinding::new).collect(),
                    ..Self::default()
                },
                Err(cause) => Self { incomplete: Some(cause), ..Self::default() },
            }
        } else {
            Self::of_report(level, &checker.check(level))
        };
        Self { solution: Some(solution), ..checked }
    }

    fn of_report(level: &Level, report: &Report) -> Self {
        let rounds = report.progression.as_ref().map(|rounds| summarize_rounds(level, rounds));
        Self {
            solution: None,
            rounds: rounds.unwrap_or_default(),
            findings: report.findings.iter().map(ShownFinding::new).collect(),
            incomplete: report.out_of_budget,
        }
    }

    /// A best route.
    pub(super) fn route(&self) -> Option<&Route> {
        self.solution.as_ref()?.route.as_ref()
    }

    /// The lowest cost of each cell that has one, where the goal asks for those.
    pub(super) fn cell_costs(&self) -> Vec<(Position, u64)> {
        let rows = self.solution.iter().flat_map(|solution| solution.cells.iter().flatten());
        let mut cell_costs = Vec::new();
        for (row, costs) in (0..).zip(rows) {
            for (column, cost) in (0..).zip(costs) {
                cell_costs.extend(cost.map(|cost| (Position::new(row, column), cost)));
            }
        }
        cell_costs
    }

    /// The first soft-lock.
    pub(super) fn soft_lock(&self) -> Option<&ShownFinding> {
        self.findings.iter().find(|finding| finding.kind == Kind::SoftLock)
    }

    /// What `show` comes to on this level.
    pub(super) fn resolve(&self, level: &Level, show: Show) -> Show {
        let has_fault = self.findings.iter().any(|finding| finding.kind.is_fault());
        let prefers_rounds = level.goal.most.is_some() && !self.rounds.is_empty();
        match show {
            Show::Auto if has_fault => Show::Findings,
            Show::Auto if prefers_rounds || self.route().is_none() => Show::Rounds,
            Show::Auto => Show::Route,
            other => other,
        }
    }

    /// The goal, and how it stands.
    pub(super) fn headline(&self, level: &Level) -> String {
        let Some(solution) = &self.solution else { return goal_heading(level) };
        let mut headline = format!("{}: {}.", goal_heading(level), self.answer(level, solution));
        if self.soft_lock().is_some() {
            headline += " The player can get stuck.";
        }
        if let Some(cause) = self.incomplete
            && !matches!(solution.status, Status::Unknown(_))
        {
            headline += &format!(" Other findings are unknown, as {cause}.");
        }
        headline
    }

    fn answer(&self, level: &Level, solution: &Solution) -> String {
        match solution.status {
            Status::Unknown(cause) => return format!("unknown, as {cause}"),
            Status::Unsolvable => return "it cannot be done".into(),
            Status::Solved => {}
        }
        if level.goal.measure == Measure::EachCell {
            let costs = self.cell_costs();
            let highest = costs.iter().map(|&(_, cost)| cost).max().unwrap_or(0);
            return format!("{}, at up to {highest}", counted(costs.len(), "cell"));
        }
        let Some(number) = solution.achieved(level) else { return "it can be done".into() };
        match level.goal.measure {
            Measure::Sum => {}
            Measure::Max => return format!("no move need cost more than {number}"),
            Measure::Keys => return counted(number, "key"),
            _ => return counted(number, "cell"),
        }
        if let Some(item) = level.goal.most {
            let mut answer = number.to_string();
            if number <= level.total_of(item) {
                answer += &format!(" of {}", level.total_of(item));
            }
            if !self.rounds.is_empty() {
                answer += &format!(", in {}", counted(self.rounds.len(), "round"));
            }
            return answer;
        }
        if self.route().is_some_and(|route| route.moves().len() as u64 == number) {
            format!("{} at best", counted(number, "move"))
        } else {
            format!("a cost of {number} at best")
        }
    }
}

fn summarize_rounds(level: &Level, progression: &Progression) -> Vec<RoundSummary> {
    let grid = level.grid();
    let mut held = level.start().inventory().clone();
    let mut summaries = Vec::new();
    for (index, round) in progression.rounds.iter().enumerate() {
        let mut gained = BTreeSet::new();
        for &cell in &round.found {
            for (item, amount) in level.board.gifts(grid.tile(grid.index(cell))) {
                let count = held.count(item).saturating_add(amount);
                held.set(item, count.min(level.board.capacity(item)));
                gained.insert(item);
            }
        }
        let is_told = index < MAX_ROUNDS_TOLD;
        summaries.push(RoundSummary {
            cells: Vec::new(),
            found: round.found.clone(),
            opened: round.opened.clone(),
            waiting: if is_told { progression.waiting(index).collect() } else { Vec::new() },
            items: gained.into_iter().map(|item| (item, held.count(item))).collect(),
        });
    }
    for (cell, _) in grid.iter() {
        if let Some(index) = progression.round_of(cell) {
            summaries[index].cells.push(cell);
        }
    }
    summaries
}

impl RoundSummary {
    /// The keys and switches that it finds, by name.
    pub(super) fn keys(&self, looks: &Looks) -> String {
        let grid = looks.level.grid();
        let mut names = BTreeSet::new();
        for &cell in &self.found {
            let found = &looks.level.legend().tile(grid.tile(grid.index(cell))).description;
            if found.role != Role::Treasure {
                names.extend(found.gives.iter().map(|&(item, _)| looks.item_name(item)));
            }
        }
        some_of(names.into_iter(), 4)
    }
}

impl ShownFinding {
    fn new(finding: &Finding) -> Self {
        let lead = if finding.kind == Kind::SoftLock { "soft-lock: " } else { "" };
        // One mark is enough for a whole room.
        let marked = if finding.kind == Kind::RoomOutOfReach { 1 } else { usize::MAX };
        let cells: Vec<Position> = finding.cells.iter().copied().take(marked).collect();
        let others = finding.blamed.iter().copied().filter(|&cell| Some(cell) != finding.culprit);
        let blamed = finding.culprit.into_iter().chain(others);
        let is_own: Set<Position> = cells.iter().copied().collect();
        Self {
            kind: finding.kind,
            text: capitalized(&printable(&format!("{lead}{}", finding.message))),
            route: finding.route.clone(),
            blamed: blamed.filter(|cell| !is_own.contains(cell)).collect(),
            cells,
        }
    }

    /// Whether it explains the answer, as a fault or an item out of reach does.
    pub(super) fn bears_on_answer(&self) -> bool {
        self.kind.is_fault() || self.kind == Kind::ItemOutOfReach
    }

    /// How its own cells are marked.
    pub(super) fn mark_kind(&self) -> MarkKind {
        match self.kind {
            Kind::SoftLock => MarkKind::Fatal,
            Kind::Unsolvable | Kind::ItemOutOfReach | Kind::RoomOutOfReach => MarkKind::Unreached,
            _ => MarkKind::Warning,
        }
    }

    /// Its own cells, and then those that it blames.
    pub(super) fn marks(&self, number: Option<usize>) -> impl Iterator<Item = CellMark> {
        let own = self.cells.iter().map(|&cell| (cell, self.mark_kind()));
        let blamed = self.blamed.iter().map(|&cell| (cell, MarkKind::Blamed));
        own.chain(blamed).map(move |(cell, kind)| CellMark { cell, kind, number })
    }
}

/// At most `most` parts of the map, of `size` rows and columns, that show what `findings` are
/// about. Each comes with the index of the first finding that needs it.
pub(super) fn close_ups(
    plan: &FloorPlan,
    findings: &[&ShownFinding],
    size: (u32, u32),
    most: usize,
) -> Vec<(usize, SquareRect)> {
    let mut parts: Vec<(usize, SquareRect)> = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        let mut unseen: Vec<Position> =
            finding.cells.iter().take(1).chain(&finding.blamed).copied().collect();
        loop {
            unseen.retain(|&cell| !parts.iter().any(|(_, part)| part.contains(plan.square(cell))));
            if unseen.is_empty() || parts.len() == most {
                break;
            }
            parts.push((index, plan.around(size, &unseen)));
        }
    }
    parts
}
