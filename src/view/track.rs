//! The line of a route. It keeps to the right, so that the way out and the way back both show.

use super::color::Paint;
use super::drawing::Primitive;
use super::floor_plan::{Square, SquareRect};
use super::outline::{Outline, PathSegment, Point, between, distance};
use super::timeline::{Hop, HopKind};
use crate::collections::Set;

/// A longer track is drawn as the steps that it uses, each once, in the middle of their cells.
const MAX_HOPS_IN_LANES: usize = 1500;
/// So is a track over cells of fewer pixels.
const SMALLEST_CELL_WITH_LANES: f32 = 12.0;
/// How many colours a track passes through.
const SHADES: usize = 16;
/// How far a lane lies from the middle of a cell.
const LANE: f32 = 0.17;

fn middle((x, y): Square) -> Point {
    (x as f32 + 0.5, y as f32 + 0.5)
}

/// The lines of those hops of `track` that lie in `visible`, coloured as a part of `total` hops.
/// A cell has `cell_size` pixels.
pub(super) fn lines(
    track: &[Hop],
    total: usize,
    visible: SquareRect,
    cell_size: f32,
) -> Vec<Primitive> {
    let mut shades = vec![Outline::default(); SHADES];
    let mut drawn: Set<(Square, Square)> = Set::default();
    let in_lanes = total <= MAX_HOPS_IN_LANES && cell_size >= SMALLEST_CELL_WITH_LANES;
    for index in 1..track.len() {
        let from = track[index - 1].to;
        let Hop { to, kind } = track[index];
        if kind == HopKind::Unseen || !visible.contains(from) || !visible.contains(to) {
            continue;
        }
        let line = &mut shades[(index * SHADES / (total + 1)).min(SHADES - 1)];
        if from == to {
            if kind == HopKind::Wait && drawn.insert((to, to)) {
                line.segments.extend(Outline::circle(middle(to), 0.3).segments);
            }
        } else if kind == HopKind::Step && in_lanes {
            lane(line, track, index);
        } else if drawn.insert((from.min(to), from.max(to))) {
            if kind == HopKind::Step {
                extend(line, middle(from), middle(to));
            } else {
                dots(line, middle(from), middle(to), in_lanes);
            }
        }
    }
    let width = if in_lanes { 0.11 } else { 0.28 };
    let stroke = |(shade, line)| {
        Primitive::Stroke(line, Paint::route(shade as f32 / (SHADES - 1) as f32), width)
    };
    shades.into_iter().enumerate().map(stroke).collect()
}

/// The step into `track[index]` from its halfway point on, the turn after it, and now and then an
/// arrowhead.
fn lane(path: &mut Outline, track: &[Hop], index: usize) {
    let from = middle(track[index - 1].to);
    let to = middle(track[index].to);
    let halfway = beside(from, to, 0.5, LANE);
    if track[index - 1].kind != HopKind::Step {
        extend(path, beside(from, to, 0.0, LANE), halfway);
    } else {
        extend(path, halfway, halfway);
    }
    let next_step = track.get(index + 1).filter(|next| next.kind == HopKind::Step);
    match next_step.map(|next| middle(next.to)).filter(|&next| next != to) {
        None => extend(path, halfway, beside(from, to, 1.0, LANE)),
        Some(next) if next == from => {
            let out = beside(from, to, 0.9, LANE);
            let tip = beside(from, to, 1.1, 0.0);
            let back = beside(from, to, 0.9, -LANE);
            extend(path, halfway, out);
            path.bend(out, beside(from, to, 1.1, LANE), tip);
            path.bend(tip, beside(from, to, 1.1, -LANE), back);
            path.segments.push(PathSegment::Line(beside(to, next, 0.5, LANE)));
        }
        Some(next) if between(from, next, 0.5) == to => {
            extend(path, halfway, beside(to, next, 0.5, LANE));
        }
        Some(next) => {
            let lane_end = beside(from, to, 1.0, LANE);
            let next_start = beside(to, next, 0.0, LANE);
            let corner = (lane_end.0 + next_start.0 - to.0, lane_end.1 + next_start.1 - to.1);
            path.bend(halfway, corner, beside(to, next, 0.5, LANE));
        }
    }
    if index % 5 == 2 {
        let back = 0.5 - 0.15 / distance(from, to);
        let left = beside(from, to, back, LANE - 0.13);
        let right = beside(from, to, back, LANE + 0.13);
        path.segments.extend(Outline::line(&[left, halfway, right]).segments);
    }
}

/// The point a `share` of the way along a step, and `right` of it.
fn beside(from: Point, to: Point, share: f32, right: f32) -> Point {
    let (x, y) = between(from, to, share);
    let scale = right / distance(from, to);
    (x - (to.1 - from.1) * scale, y + (to.0 - from.0) * scale)
}

/// Adds a line, as a part of the last one if it runs straight on.
fn extend(path: &mut Outline, from: Point, to: Point) {
    use PathSegment::{Curve, Line, Move};
    let runs_on =
        |start| (distance(start, from) + distance(from, to) - distance(start, to)).abs() < 1e-3;
    match &mut path.segments[..] {
        [.., Move(start) | Line(start) | Curve(_, _, start), Line(end)]
            if *end == from && runs_on(*start) =>
        {
            *end = to
        }
        [.., Line(end) | Curve(_, _, end)] if *end == from => path.segments.push(Line(to)),
        _ => path.segments.extend([Move(from), Line(to)]),
    }
}

/// Adds a dotted arc.
fn dots(path: &mut Outline, from: Point, to: Point, closely: bool) {
    let count = (distance(from, to) * 3.0).clamp(2.0, if closely { 150.0 } else { 8.0 }).floor();
    for share in (0..=count as usize).map(|dot| dot as f32 / count) {
        let at =
            beside(from, to, share, (distance(from, to) * 0.4).min(3.0) * share * (1.0 - share));
        path.segments.extend([PathSegment::Move(at), PathSegment::Line(at)]);
    }
}
