//! A route in *legs*, each of which ends where something happens.

use super::writer::{ExplanationWriter, MAX_MAPS};
use crate::collections::Map;
use crate::model::{Action, Direction, Position, Route};
use crate::view::color::Paint;
use crate::view::floor_plan::Square;
use crate::view::frame_state::FrameState;
use crate::view::look::{Looks, arrow_symbol};
use crate::view::terminal::TerminalCell;
use crate::view::timeline::{FrameDelta, Hop, HopKind, Timeline};
use crate::view::wrap::shortened;
use crate::words::counted;

const MAX_LEGS: usize = 1000;

pub(super) fn write(out: &mut ExplanationWriter, timeline: &Timeline) {
    let looks = out.looks;
    let mut state = FrameState::new(looks, timeline);
    let frames = &timeline.frames[1..];
    let mut told = 0;
    out.paragraph("Marks: @ where the leg starts  → its way  + where it ends  / open");
    if looks.level.schedule().is_some() {
        out.paragraph("Things that move are shown as the leg starts: ░ watched  * several");
    }
    let has_costs = timeline.has_costs();
    for (index, leg) in frames.chunk_by(|one, next| is_one_leg(looks, one, next)).enumerate() {
        if index == MAX_LEGS {
            out.heading(&format!("And {} more, to the end.", counted(frames.len() - told, "move")));
            break;
        }
        told += leg.len();
        out.heading(&format!("Leg {}: {}, {told} in all", index + 1, counted(leg.len(), "move")));
        write_leg(out, &state, leg, index < MAX_MAPS);
        for frame in leg {
            state.advance(frame);
        }
        if has_costs {
            out.fact("cost", &format!("{} in all", leg[leg.len() - 1].cost));
        }
        out.inventory("holding", &state.inventory);
        let mut notes = state.situation.notes.clone();
        notes.retain(|note| note != "won");
        out.fact("state", &notes.join(", "));
    }
    if let Some(why) = &timeline.cut_short {
        out.heading(why);
    }
}

/// Whether the leg goes on after `frame`.
fn is_one_leg(looks: &Looks, frame: &FrameDelta, next: &FrameDelta) -> bool {
    let is_same_walker = frame.by.map(|by| by.walker) == next.by.map(|by| by.walker);
    let changes_held = frame.items.iter().any(|&(item, _)| looks.held_item(item, 1).is_some());
    // A block pushed along is one leg, not one for each push.
    let pushes_on = frame.tiles.len() > 1 && next.tiles.len() > 1;
    // A leg ends on reaching another floor.
    let climbs = |frame: &FrameDelta| match frame.by.map(|by| by.action) {
        Some(Action::Go(direction)) => direction.floors() != 0,
        _ => false,
    };
    let ends_climb = climbs(frame) && !climbs(next);
    is_same_walker && !changes_held && !ends_climb && (frame.tiles.is_empty() || pushes_on)
}

/// Tells `leg`, on the map as it is in the `state` before it.
fn write_leg(out: &mut ExplanationWriter, state: &FrameState, leg: &[FrameDelta], has_map: bool) {
    let looks = out.looks;
    let route: Route = leg.iter().filter_map(|frame| frame.by).collect();
    let hops: Vec<Hop> = leg.iter().flat_map(|frame| &frame.hops).copied().collect();
    let start = state.walkers[route.moves()[0].walker];
    let arrivals = hops.iter().filter(|hop| hop.kind != HopKind::Wait);
    let entered: Vec<Position> = arrivals.filter_map(|hop| looks.plan.cell(hop.to)).collect();
    let start_cell = start.and_then(|square| looks.plan.cell(square));
    if has_map {
        let marks = way_marks(start, &hops);
        let overlays = state.overlays();
        let focus: Vec<Position> = entered.iter().rev().copied().chain(start_cell).collect();
        out.map_around(&focus, |cell| {
            let square = looks.plan.square(cell);
            if let Some(walker) = state.walkers.iter().position(|&at| at == Some(square)) {
                return TerminalCell::walker(state.walker_number(walker), state.situation.heading);
            }
            let mark = marks.get(&square).copied();
            let floor = if mark.is_some() { Paint::NEW_GROUND } else { Paint::FLOOR };
            let held = (cell, state.tile(cell));
            let mark = mark.unwrap_or(' ');
            TerminalCell::on_map(looks, held, &overlays.at(cell), state.is_open(cell), floor, mark)
        });
    }
    out.fact("moves", &shortened(&route.to_string(), 68));
    let passed = &entered[..entered.len().saturating_sub(1)];
    let doors: Vec<Position> =
        passed.iter().copied().filter(|&cell| state.look(cell).is_barrier).collect();
    out.things("through", &doors);

    // A leg leads to what the walker ends on, or else to what its last move changes.
    let end = entered.last().copied().or(start_cell);
    let changed = leg[leg.len() - 1].tiles.iter().map(|&(cell, _)| cell);
    let is_thing = |cell: &Position| {
        let look = state.look(*cell);
        !look.is_ground && look.value_share.is_none()
    };
    let thing = end.into_iter().chain(changed).find(is_thing);
    if let Some(cell) = thing.or(end) {
        out.fact("to", &looks.name(state.tile(cell), cell));
    }
}

/// An arrow on each square that `hops` leave, and a plus on the last.
fn way_marks(start: Option<Square>, hops: &[Hop]) -> Map<Square, char> {
    let mut marks = Map::default();
    let mut at = start;
    for hop in hops {
        if let Some(from) = at {
            let direction = Direction::new(hop.to.1 - from.1, hop.to.0 - from.0);
            let step = direction.filter(|_| hop.kind == HopKind::Step);
            marks.insert(from, step.map_or('•', arrow_symbol));
        }
        at = Some(hop.to);
    }
    marks.extend(at.map(|end| (end, '+')));
    marks
}
