//! A route as a timeline, with a frame for each move.
//!
//! Each move takes time for what it changes, and never for what earlier moves changed.

use smallvec::SmallVec;

use super::analysis::ShownFinding;
use super::floor_plan::FloorPlan;
use super::look::Looks;
use super::timeline::{FrameDelta, Hop, HopKind, Situation, Timeline};
use crate::budget::Meter;
use crate::check::Kind;
use crate::collections::Map;
use crate::error::{Error, Setting};
use crate::graph::Walk;
use crate::model::{Action, Inventory, Item, Position, Route};
use crate::words::counted;

const MAX_MOVES: usize = 1_000_000;
/// Each situation lists its open doors, so the lists can grow as the square of the kinds of key.
const MAX_DOORS_LISTED: usize = 5_000_000;
const MOVES_BETWEEN_LOOKS_AT_THE_CLOCK: usize = 1024;

/// The timeline of `route`. It is cut short if `meter`'s time runs out, or a move is refused.
pub(super) fn replay(looks: &Looks, route: &Route, meter: &mut Meter) -> Result<Timeline, Error> {
    let length = route.moves().len();
    if length > MAX_MOVES {
        let message =
            format!("a route of {length} moves is too long to show: the most is {MAX_MOVES}");
        let advice = "show the rounds or the map instead";
        return Err(Error::new(message).mended_by(Setting::Show, advice));
    }
    let level = looks.level;
    let mut timeline = Timeline::still(looks);
    let mut walk = Walk::new(level);
    // What the frames so far have shown.
    let mut inventory = level.start().inventory().clone();
    let mut changed_tiles = Map::default();
    let mut situation = 0;
    let mut doors_listed = 0;
    for (made, &by) in route.moves().iter().enumerate() {
        let cut_short = |cause: String| {
            Some(format!("Only {} of {length} can be shown: {cause}.", counted(made, "move")))
        };
        if (made + 1) % MOVES_BETWEEN_LOOKS_AT_THE_CLOCK == 0
            && let Err(cause) = meter.check(0)
        {
            timeline.cut_short = cut_short(cause.to_string());
            break;
        }
        let from = walk.state().walkers.get(by.walker).copied().unwrap_or_default();
        let (trail, written) = match walk.step_noting_changes(by) {
            Ok(effects) => effects,
            Err(_) => {
                timeline.cut_short = cut_short("the next is refused".into());
                break;
            }
        };
        let state = walk.state();
        let hops = hops(&looks.plan, by.action, from, &trail, state.walkers[by.walker]);
        let mut tiles = Vec::new();
        for cell in written {
            let tile = state.tile_at(level.grid(), cell);
            let before = changed_tiles.insert(cell, tile).or(level.grid().get(cell));
            if before != Some(tile) {
                tiles.push((cell, tile));
            }
        }
        let items = catch_up(&mut inventory, state.inventory());

        let before = &timeline.situations[situation];
        let mut now = Situation::without_doors(looks, &mut walk);
        let may_open_doors = looks.has_other_barriers()
            || items.iter().any(|&(item, _)| level.legend().item(item).watched);
        if may_open_doors || (&now.notes, now.heading) != (&before.notes, before.heading) {
            now.open =
                if may_open_doors { looks.open_tiles(&mut walk) } else { before.open.clone() };
            let open_count = now.open.len();
            let (index, is_new) = timeline.situations.insert_full(now);
            situation = index;
            doors_listed += if is_new { open_count } else { 0 };
        }
        if doors_listed > MAX_DOORS_LISTED {
            let message = format!(
                "the level is too long to show: its frames would list more than \
                 {MAX_DOORS_LISTED} open doors in all"
            );
            return Err(Error::new(message).mended_by(Setting::Show, "show the map instead"));
        }
        timeline.frames.push(FrameDelta {
            by: Some(by),
            hops,
            tiles,
            items,
            reached: Vec::new(),
            situation,
            time: walk.state().time(),
            cost: walk.cost(),
        });
    }
    Ok(timeline)
}

/// The timeline of the way into `finding`, or the start alone if it has no route.
pub(super) fn replay_finding(
    looks: &Looks,
    finding: &ShownFinding,
    meter: &mut Meter,
) -> Result<Timeline, Error> {
    let Some(route) = &finding.route else { return Ok(Timeline::still(looks)) };
    let mut timeline = replay(looks, route, meter)?;
    match finding.kind {
        Kind::SoftLock => timeline.end_with("stuck: the level can no longer be won", true),
        Kind::Missable => timeline.end_with("missed for good", false),
        _ => {}
    }
    Ok(timeline)
}

/// Makes `shown` equal to `now`, and returns the counts that this changed.
fn catch_up(shown: &mut Inventory, now: &Inventory) -> Vec<(Item, u32)> {
    if shown == now {
        return Vec::new();
    }
    let held = now.iter().filter(|&(item, count)| shown.count(item) != count);
    let gone = shown.iter().filter(|&(item, _)| now.count(item) == 0).map(|(item, _)| (item, 0));
    let changes = held.chain(gone).collect();
    shown.clone_from(now);
    changes
}

/// The hops of an `action` that starts at `from`, enters the cells of `trail` and rests at `end`.
fn hops(
    plan: &FloorPlan,
    action: Action,
    from: Position,
    trail: &[Position],
    end: Position,
) -> SmallVec<[Hop; 1]> {
    let mut hops = SmallVec::new();
    // The offset of the last step. One like it is a step too, however long it is.
    let mut stride = match action {
        Action::Go(direction) | Action::Named(_, direction) | Action::Enter(direction, _) => {
            (direction.columns(), direction.rows())
        }
        _ => (0, 0),
    };
    let mut last = if let Action::Enter(_, cell) = action {
        let (x, y) = plan.square(cell);
        let outside = plan.clamp_to_ring((x - stride.0, y - stride.1));
        hops.push(Hop { to: outside, kind: HopKind::Unseen });
        outside
    } else if from == Position::OUTSIDE {
        return hops;
    } else {
        plan.square(from)
    };
    if action == Action::Wait {
        hops.push(Hop { to: last, kind: HopKind::Wait });
    }
    for &cell in trail {
        let to = plan.square(cell);
        let offset = (to.0 - last.0, to.1 - last.1);
        let is_adjacent = offset.0.abs() <= 1 && offset.1.abs() <= 1;
        if !matches!(action, Action::Jump(_)) && (offset == stride || is_adjacent) {
            hops.push(Hop { to, kind: HopKind::Step });
            stride = offset;
        } else {
            hops.push(Hop { to, kind: HopKind::Leap });
        }
        last = to;
    }
    if end == Position::OUTSIDE {
        let outside = plan.clamp_to_ring((last.0 + stride.0, last.1 + stride.1));
        hops.push(Hop { to: outside, kind: HopKind::Step });
    }
    hops
}
