//! The line of a route. It keeps to the right, so that the way out and the way back both show.

use super::color::Paint;
use super::drawing::Shape;
use super::path::{Path, Point, Segment, between, distance};
use super::reel::{Link, Spot};
use crate::collections::Map;

/// A longer track is drawn as the steps that it uses, each once, in the middle of their cells.
const MAX_HOPS_IN_LANES: usize = 1500;
const SHADES: usize = 16;
const LANE: f32 = 0.17;

fn middle((x, y): Spot) -> Point {
    (x as f32 + 0.5, y as f32 + 0.5)
}

/// The lines of `track`, coloured as a part of `total` hops.
pub(super) fn shapes(track: &[(Spot, Link)], total: usize) -> Vec<Shape> {
    let (mut lines, mut leaps) = (vec![Path::default(); SHADES], vec![Path::default(); SHADES]);
    let mut drawn: Map<(Spot, Spot), ()> = Map::default();
    let in_lanes = total <= MAX_HOPS_IN_LANES;
    for index in 1..track.len() {
        let ((from, _), (to, link)) = (track[index - 1], track[index]);
        let shade = (index * SHADES / (total + 1)).min(SHADES - 1);
        match link {
            Link::Unseen => {}
            _ if from == to => {}
            Link::Step if in_lanes => lane(&mut lines[shade], track, index),
            _ if drawn.insert((from.min(to), from.max(to)), ()).is_some() => {}
            Link::Step => extend(&mut lines[shade], middle(from), middle(to)),
            Link::Leap => dots(&mut leaps[shade], middle(from), middle(to), in_lanes),
        }
    }
    let width = if in_lanes { 0.11 } else { 0.28 };
    let stroke = |(shade, path)| {
        Shape::Stroke(path, Paint::route(shade as f32 / (SHADES - 1) as f32), width)
    };
    lines.into_iter().enumerate().chain(leaps.into_iter().enumerate()).map(stroke).collect()
}

/// The step into `track[index]`, the turn after it, and now and then an arrowhead.
fn lane(path: &mut Path, track: &[(Spot, Link)], index: usize) {
    let (from, to) = (middle(track[index - 1].0), middle(track[index].0));
    let next =
        track.get(index + 1).filter(|&&(next, link)| link == Link::Step && next != track[index].0);
    let begins = track[index - 1].1 != Link::Step;
    let start = beside(from, to, if begins { 0.0 } else { 0.5 }, LANE);
    let halfway = beside(from, to, 0.5, LANE);
    extend(path, start, halfway);
    match next.map(|&(next, _)| middle(next)) {
        None => extend(path, halfway, beside(from, to, 1.0, LANE)),
        Some(next) if next == from => {
            let (out, tip, back) = (
                beside(from, to, 0.9, LANE),
                beside(from, to, 1.1, 0.0),
                beside(from, to, 0.9, -LANE),
            );
            extend(path, halfway, out);
            path.bend(out, beside(from, to, 1.1, LANE), tip);
            path.bend(tip, beside(from, to, 1.1, -LANE), back);
            path.0.push(Segment::Line(beside(to, next, 0.5, LANE)));
        }
        Some(next) if between(from, next, 0.5) == to => {
            extend(path, halfway, beside(to, next, 0.5, LANE))
        }
        Some(next) => {
            let (first, second) = (beside(from, to, 1.0, LANE), beside(to, next, 0.0, LANE));
            path.bend(
                halfway,
                (first.0 + second.0 - to.0, first.1 + second.1 - to.1),
                beside(to, next, 0.5, LANE),
            );
        }
    }
    if index % 5 == 2 {
        let back = 0.5 - 0.15 / distance(from, to);
        path.0.extend(
            Path::line(&[
                beside(from, to, back, LANE - 0.13),
                halfway,
                beside(from, to, back, LANE + 0.13),
            ])
            .0,
        );
    }
}

/// The point a `share` of the way along a step, and `right` of it.
fn beside(from: Point, to: Point, share: f32, right: f32) -> Point {
    let ((x, y), scale) = (between(from, to, share), right / distance(from, to));
    (x - (to.1 - from.1) * scale, y + (to.0 - from.0) * scale)
}

/// Adds a line, as a part of the last one if it runs straight on.
fn extend(path: &mut Path, from: Point, to: Point) {
    use Segment::{Curve, Line, Move};
    let runs_on =
        |start| (distance(start, from) + distance(from, to) - distance(start, to)).abs() < 1e-3;
    match &mut path.0[..] {
        [.., Move(start) | Line(start) | Curve(_, _, start), Line(end)]
            if *end == from && runs_on(*start) =>
        {
            *end = to
        }
        [.., Line(end) | Curve(_, _, end)] if *end == from => path.0.push(Line(to)),
        _ => path.0.extend([Move(from), Line(to)]),
    }
}

fn dots(path: &mut Path, from: Point, to: Point, closely: bool) {
    let count = (distance(from, to) * 3.0).clamp(2.0, if closely { 150.0 } else { 8.0 }).floor();
    for share in (0..=count as usize).map(|dot| dot as f32 / count) {
        let at =
            beside(from, to, share, (distance(from, to) * 0.4).min(3.0) * share * (1.0 - share));
        path.0.extend([Segment::Move(at), Segment::Line(at)]);
    }
}
