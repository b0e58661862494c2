//! All that is said of a level, the cheapest part first.

use keygrid::check::{Checker, Report};
use keygrid::report::Reporter;
use keygrid::view::{Scene, Show};
use keygrid::{Error, Level, Sketch, Solution, Solver, Status};
use serde_json::json;

use crate::project::Project;
use crate::{send, send_error, send_json};

pub(crate) fn analyze(project: &Project) -> Result<(), Error> {
    let rules = project.rules()?;
    let mut names = Vec::new();
    let mut shown = None;
    let mut first_error = None;
    for (index, level) in rules.read(project.input()?).enumerate() {
        names.push(level.as_ref().ok().and_then(|level| level.name().map(str::to_owned)));
        if let Err(error) = &level {
            first_error.get_or_insert_with(|| error.clone());
        }
        // An edit may have taken away the case that was shown. The last one stands in for it.
        if index <= project.case {
            shown = Some((index, level));
        }
    }
    let (case, level) = shown.ok_or_else(|| Error::new("the file holds no level"))?;
    send("cases", &json!({"names": names, "shown": case}));
    if let Ok(sketch) = Sketch::read(&rules, project.input()?, case) {
        let grid = sketch.grid();
        let glyphs = String::from_iter(grid.iter().map(|(at, _)| sketch.glyph(at).unwrap_or('\0')));
        send("sketch", &json!({"width": grid.width(), "height": grid.height(), "glyphs": glyphs}));
    }
    let level = level?;
    if let Some(error) = &first_error {
        send_error(error);
    }
    send("warnings", &level.warnings());
    send_map(&level)?;

    // The best route can be far harder to find than the check, or far easier. So each search has a
    // short try before either has a long one.
    let reporter = Reporter::new(&level).with_file(&project.level_file).with_case(case + 1);
    let solve = |budget| Solver::new().with_budget(budget).with_route(true).solve(&level);
    let check = |budget| Checker::new().with_budget(budget).check(&level);
    let mut solution = solve(project.short_budget());
    let mut early_report = None;
    if matches!(solution.status, Status::Unknown(_)) {
        early_report = Some(check(project.short_budget())).filter(Report::is_complete);
        if let Some(report) = &early_report {
            send_board(&level, &solution, Some(report))?;
            send_json("report", &reporter.check_json(report));
        }
        solution = solve(project.budget());
    }
    send_board(&level, &solution, early_report.as_ref())?;
    send_json("solution", &reporter.solution_json(&solution));

    let mut output = String::new();
    for (index, other) in rules.read(project.input()?).enumerate() {
        let Ok(other) = other else { continue };
        let solved = if index == case { solution.clone() } else { project.solver().solve(&other) };
        output += &solved.text(other.rules(), index + 1);
        output.push('\n');
    }
    send("output", &output);

    if early_report.is_none() {
        let report = check(project.budget());
        send_board(&level, &solution, Some(&report))?;
        send_json("report", &reporter.check_json(&report));
    }
    Ok(())
}

/// Where no best route is known, the board gets the winning route of the check.
fn send_board(level: &Level, solution: &Solution, report: Option<&Report>) -> Result<(), Error> {
    let mut solution = solution.clone();
    if matches!(solution.status, Status::Unknown(_)) {
        solution.route = report.and_then(|report| report.route.clone());
    }
    let mut scene = Scene::new(level).with_solution(&solution);
    if let Some(report) = report {
        scene = scene.with_report(report);
    }
    send_json("board", &scene.board_json()?);
    Ok(())
}

pub(crate) fn send_map(level: &Level) -> Result<(), Error> {
    send_json("board", &Scene::new(level).with_show(Show::Map).board_json()?);
    Ok(())
}
