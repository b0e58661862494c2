use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::options::{BudgetArgs, JobsArg};
use super::output::{Exit, Failure, print, tell};
use super::progress::Spinner;
use super::source::{SourceArgs, tell_warnings};
use crate::error::printable;
use crate::machine::in_order;
use crate::{Action, Answer, Error, Level, Levels, Registry, RuleSet, Solution, Solver, Status, Strategy};

/// Answers are written in blocks, but none is held back for longer than this.
const LONGEST_HOLD: Duration = Duration::from_millis(20);

/// Print the answer to each case, as the puzzle's judge expects it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  keygrid solve < input.txt\n  keygrid solve --rules dungeon --route level.txt")]
pub(super) struct Args {
    /// Files to read [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    /// Also print a route, on the line below its answer
    #[arg(long)]
    route: bool,
    /// Print one JSON object a line for each case
    #[arg(long)]
    json: bool,
    /// Force a strategy: closure, landmarks, layered or general
    #[arg(long, value_name = "NAME")]
    strategy: Option<Strategy>,
    /// Show the strategy, states and time of each case on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// A case on its way to be solved, and whether the input had run dry after it.
struct Case<'a> {
    file: &'a Path,
    number: usize,
    level: Result<Level, Error>,
    is_last_for_now: bool,
}

/// What a case has to say on each stream.
#[derive(Default)]
struct Reply {
    answer: String,
    remarks: Vec<String>,
    exit: Exit,
    is_last_for_now: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Exit, Failure> {
    let (source, spinner) = (args.source.source(registry), Spinner::new());
    let solver = Solver::new().with_route(args.route).with_budget(args.budget.budget(&spinner));
    let (mut files, mut current) = (args.files.iter(), None::<(&Path, usize, Levels)>);
    let mut next_case = || loop {
        if let Some((file, number, levels)) = &mut current
            && let Some(level) = levels.next()
        {
            *number += 1;
            level.iter().for_each(tell_warnings);
            return Some(Case { file, number: *number, level, is_last_for_now: levels.is_starved() });
        }
        let file = files.next()?;
        match source.open(file) {
            Ok(levels) => current = Some((file, 0, levels)),
            Err(error) => {
                if source.rules().is_err() {
                    files = [].iter();
                }
                return Some(Case { file, number: 0, level: Err(error), is_last_for_now: true });
            }
        }
    };
    let draw = |most| {
        let (mut batch, mut cells) = (Vec::<Case>::new(), 0);
        while batch.len() < most && cells < 1 << 17 && batch.last().is_none_or(|case| !case.is_last_for_now) {
            let Some(case) = next_case() else { break };
            cells += case.level.as_ref().map_or(0, |level| level.grid().area());
            batch.push(case);
        }
        batch
    };
    let mut printer =
        Printer { spinner: &spinner, held: String::new(), written: Instant::now(), cases: 0, exit: Ok(Exit::Answered) };
    in_order(args.jobs.jobs, draw, |case| args.reply(case, &solver), |replies| printer.take(replies));
    printer.finish()
}

impl Args {
    fn reply(&self, case: Case, solver: &Solver) -> Reply {
        let mut reply = Reply { is_last_for_now: case.is_last_for_now, ..Reply::default() };
        let place = || match &*case.file.to_string_lossy() {
            "-" => format!("case {}", case.number),
            name => format!("{}, case {}", printable(name), case.number),
        };
        let began = self.stats.then(Instant::now);
        let solved = case.level.and_then(|level| {
            let solution =
                self.strategy.map_or_else(|| Ok(solver.solve(&level)), |strategy| solver.solve_by(strategy, &level));
            Ok((solution.map_err(|error| error.in_case(case.number))?, level))
        });
        let (solution, level) = match solved {
            Ok(solved) => solved,
            Err(error) => return Reply { remarks: vec![format!("error: {error}")], exit: Exit::BadInput, ..reply },
        };
        if let Some(began) = began {
            let (Solution { strategy, states, .. }, time) = (&solution, began.elapsed());
            reply.remarks.push(format!("{}: strategy {strategy}, {states} states, {time:.2?}", place()));
        }
        if let Status::Unknown(cause) = solution.status {
            reply.remarks.push(format!("{}: {cause}; see --max-states, --max-memory and --timeout", place()));
            reply.exit = Exit::OutOfBudget;
        }
        reply.answer = match self.json {
            true => json(case.file, case.number, &solution, level.rules()),
            false => solution.text(level.rules(), case.number),
        };
        if let Some(route) = solution.route.filter(|_| !self.json) {
            let _ = write!(reply.answer, "\n{route}");
        }
        reply.answer.push('\n');
        reply
    }
}

fn json(file: &Path, case: usize, solution: &Solution, rules: &RuleSet) -> String {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        case: usize,
        status: &'a str,
        answer: serde_json::Value,
        strategy: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        route: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        actions: Option<Vec<usize>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<&'a str>,
    }
    let (own, name) = (rules.0.movement.actions(), file.to_string_lossy());
    let number = |action| own.iter().position(|&name| action == Action::Own(name));
    let route = solution.route.as_ref();
    let line = Line {
        case,
        status: match solution.status {
            Status::Solved => "solved",
            Status::Unsolvable => "unsolvable",
            Status::Unknown(_) => "unknown",
        },
        answer: match solution.answer {
            Some(Answer::Number(number)) => number.into(),
            Some(Answer::YesNo(yes)) => yes.into(),
            None => serde_json::Value::Null,
        },
        strategy: solution.strategy.name(),
        route: route.map(ToString::to_string),
        actions: route
            .filter(|_| !own.is_empty())
            .and_then(|route| route.moves().iter().map(|next| number(next.action)).collect()),
        file: (name != "-").then_some(&name),
    };
    serde_json::to_string(&line).unwrap_or_default()
}

struct Printer<'a> {
    spinner: &'a Spinner,
    held: String,
    written: Instant,
    cases: usize,
    exit: Result<Exit, Failure>,
}

impl Printer<'_> {
    fn take(&mut self, replies: Vec<Reply>) -> ControlFlow<()> {
        for reply in replies {
            self.held.push_str(&reply.answer);
            self.cases += 1;
            self.exit.iter_mut().for_each(|exit| *exit = reply.exit.max(*exit));
            if reply.is_last_for_now || !reply.remarks.is_empty() {
                self.flush();
                self.spinner.aside(|| reply.remarks.iter().for_each(tell));
            }
        }
        if self.held.len() > 1 << 16 || self.written.elapsed() > LONGEST_HOLD {
            self.flush();
            self.spinner.show(|| format!("{} cases answered", self.cases));
        }
        if self.exit.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn flush(&mut self) {
        if let Err(error) = self.spinner.aside(|| print(&self.held)) {
            self.exit = Err(error.into());
        }
        self.held.clear();
        self.written = Instant::now();
    }

    fn finish(mut self) -> Result<Exit, Failure> {
        self.spinner.clear();
        self.flush();
        self.exit
    }
}
