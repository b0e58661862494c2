//! A game in progress, given by its moves so far.

use keygrid::check::Checker;
use keygrid::view::{Scene, Show};
use keygrid::{Action, Error, Fate, Level, Move, Position, Route, Solver, Status, Walk};
use serde_json::{Value, json};

use crate::project::Project;
use crate::{send, send_json};

/// Sends the board after `route`, and the moves that can follow. A refused move is an error.
pub(crate) fn describe(level: &Level, route: &str) -> Result<(), Error> {
    let route = level.rules().parse_route(route)?;
    let walk = play(level, &route)?;
    let fate = match walk.state().fate() {
        Fate::Won => "won",
        Fate::Dead => "dead",
        _ => "playing",
    };
    let walkers = Vec::from_iter(walk.state().walkers().map(|cell| cell.map(pair)));
    let moves = Vec::from_iter(walk.moves().into_iter().map(|next| move_json(level, next)));
    send("game", &json!({"fate": fate, "cost": walk.cost(), "walkers": walkers, "moves": moves}));
    send_json("board", &Scene::new(level).with_show(Show::Map).with_moves(&route).board_json()?);
    Ok(())
}

/// Sends whether the game can still be won after `route`, and then the best move, as far as the
/// budget lets either be known.
pub(crate) fn look_ahead(project: &Project, route: &str) -> Result<(), Error> {
    let level = project.level()?;
    let walk = play(&level, &level.rules().parse_route(route)?)?;
    let rest = walk.remainder();
    let solve = |budget| Solver::new().with_budget(budget).with_route(true).solve(&rest);
    let mut solution = solve(project.short_budget());
    if matches!(solution.status, Status::Unknown(_)) {
        // Whether there is any route is often much sooner known than a best one.
        if let Ok(can_win) = Checker::new().with_budget(project.budget()).is_solvable(&rest) {
            send("canWin", &can_win);
            if !can_win {
                return Ok(());
            }
        }
        solution = solve(project.budget());
    }
    if matches!(solution.status, Status::Unknown(_)) {
        return Ok(());
    }
    send("canWin", &(solution.status == Status::Solved));
    let next = solution.route.as_ref().and_then(|route| route.moves().first());
    let hint = next.map(|&next| move_json(&level, next));
    send("best", &json!({"answer": solution.number(), "hint": hint}));
    Ok(())
}

fn play<'a>(level: &'a Level, route: &Route) -> Result<Walk<'a>, Error> {
    let mut walk = Walk::new(level);
    for &next in route.moves() {
        walk.step(next).map_err(|refusal| Error::new(refusal.reason))?;
    }
    Ok(walk)
}

fn move_json(level: &Level, Move { walker, action, .. }: Move) -> Value {
    let (kind, direction, cell) = match action {
        Action::Go(direction) => ("go", Some(direction), None),
        Action::Enter(direction, cell) => ("enter", Some(direction), Some(cell)),
        Action::Jump(cell) => ("jump", None, Some(cell)),
        Action::Own(name) => (name, None, None),
        Action::Named(name, direction) => (name, Some(direction), None),
        Action::Turn(direction) => ("turn", Some(direction), None),
        Action::Wait => ("wait", None, None),
        Action::Stop => ("stop", None, None),
        _ => ("act", None, None),
    };
    json!({
        "text": format!("{}:{action}", walker + 1),
        "walker": walker,
        "kind": kind,
        "offset": direction.map(|way| [way.rows(), way.columns(), way.floors()]),
        "cell": cell.map(pair),
        "place": cell.map(|cell| level.describe_position(cell)),
    })
}

fn pair(cell: Position) -> [u32; 2] {
    [cell.row, cell.column]
}
