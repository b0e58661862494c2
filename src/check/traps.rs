//! Puts a soft-lock into words: what its last move did, and why no win is left.

use super::survey::Trap;
use super::{Ask, Cause, Finding, Kind, Subject, Survey, unreached};
use crate::budget::Meter;
use crate::collections::Map;
use crate::graph::Walk;
use crate::model::{Action, Move, Position, State};
use crate::rule::{ItemKind, Role};

/// Saying why no win is left takes a search of its own, so only the first few soft-locks get one.
const MAX_EXPLAINED: usize = 5;

pub(super) fn findings(subject: &Subject, traps: &[Trap], meter: &mut Meter) -> Vec<Finding> {
    let mut traps: Vec<&Trap> = traps.iter().collect();
    traps.sort_by_key(|trap| trap.route.moves().len());
    let word =
        |(index, trap)| finding(subject, trap, (index < MAX_EXPLAINED).then_some(&mut *meter));
    let (mut findings, mut seen): (Vec<Finding>, _) =
        (traps.into_iter().enumerate().map(word).collect(), Map::default());
    // An action on one cell is one fatal move, from whichever side it is done.
    findings.retain(|finding| match finding.fatal_move().map(|last| last.action) {
        Some(Action::Own(name)) => seen.insert((name, finding.cells[0]), ()).is_none(),
        _ => true,
    });
    findings
}

fn finding(subject: &Subject, trap: &Trap, meter: Option<&mut Meter>) -> Finding {
    let (&last, earlier) =
        trap.route.moves().split_last().expect("a level that can be won is not lost at the start");
    let mut walk = Walk::new(subject.level);
    earlier.iter().for_each(|&next| drop(walk.step(next)));
    let before = walk.state().clone();
    let trail = walk.step(last).unwrap_or_default();
    let stand = Some(before.walkers[last.walker]).filter(|&at| at != Position::OUTSIDE);
    let changed = walk
        .state()
        .changed_cells()
        .find(|&(cell, tile)| before.tile_at(subject.level.grid(), cell) != tile);
    let cell =
        trail.first().copied().or(changed.map(|(cell, _)| cell)).or(stand).unwrap_or_default();
    let deed = deed(subject, (&before, walk.state()), last, cell);
    let mut finding = Finding::new(Kind::SoftLock, deed, vec![cell]);
    finding.route = Some(trap.route.clone());
    if !trap.is_last_move_fatal {
        finding.message += " (all is lost by then, perhaps sooner)";
    }
    if let Some(meter) = meter {
        let mut rest = walk.remainder();
        rest.limit = None;
        let mut rest = Subject::new(&rest);
        rest.is_mid_game = true;
        let why = unreached::goal(&rest, &Survey::new(&rest, Ask::Reach, meter));
        if why.cause != Some(Cause::GoalNeverMet) {
            finding.message += &format!("; now {}", why.message);
            finding.blamed =
                why.cells.into_iter().chain(why.blamed).filter(|&other| other != cell).collect();
        }
    }
    finding
}

/// What the move `last`, which met `cell` first, did.
fn deed(
    subject: &Subject,
    (before, after): (&State, &State),
    last: Move,
    cell: Position,
) -> String {
    let (level, legend) = (subject.level, subject.level.legend());
    let tile = before.tile_at(level.grid(), cell);
    let thing = format!("the {} at {}", subject.info(tile).noun(), level.describe_position(cell));
    let is_spent = |&(item, held): &(_, u32)| {
        legend.item(item).kind != ItemKind::Slot && after.inventory.count(item) < held
    };
    if let Some((item, held)) = before.inventory.iter().find(is_spent) {
        let name = subject.name(item);
        let name = if name.chars().count() == 1 { format!("`{name}`") } else { name.into() };
        return match (held - after.inventory.count(item), held, subject.supply().count(item)) {
            (1, 1, 1) => format!("spent the only {name} on {thing}"),
            (1, 1, _) => format!("spent the last {name} in hand on {thing}"),
            (1, ..) => format!("spent one {name} on {thing}"),
            (count, ..) => format!("spent {count} of {name} on {thing}"),
        };
    }
    match (last.action, subject.role(tile)) {
        (Action::Own(name), _) => format!("did `{name}` on {thing}"),
        (Action::Jump(_), _) => format!("jumped to {thing}"),
        (Action::Go(way), Role::Block) => format!("pushed {thing} {}", way.in_words()),
        (_, Role::OneWay) => format!("went over {thing}"),
        (_, Role::Switch) => format!("flipped {thing}"),
        (_, Role::Key | Role::Treasure) if before.inventory != after.inventory => {
            format!("took {thing}")
        }
        (_, Role::Door | Role::Gate | Role::Teleporter) => format!("went through {thing}"),
        (Action::Go(way), _) => {
            let from = before.walkers[last.walker];
            let left = subject.info(before.tile_at(level.grid(), from));
            match left.description.role {
                Role::Floor => format!("stepped {} onto {thing}", way.in_words()),
                _ => format!("stepped {} off the {} onto {thing}", way.in_words(), left.noun()),
            }
        }
        _ => format!("stepped onto {thing}"),
    }
}
