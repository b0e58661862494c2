//! Walkers, the marks that point at cells, and the samples of a legend.

use super::shapes::{MIDDLE, cross, tile, turned};
use crate::model::Direction;
use crate::view::color::{Paint, Rgb};
use crate::view::drawing::Primitive::{Fill, Stroke};
use crate::view::drawing::{Sprite, TextRun};
use crate::view::mark::MarkKind;
use crate::view::outline::Outline;

/// A walker, with its number if there are several.
pub(in crate::view) fn walker(number: Option<usize>, heading: Option<Direction>) -> Sprite {
    let mut shapes = vec![Fill(Outline::circle(MIDDLE, 8.4), Paint::PAPER)];
    shapes.push(match heading {
        Some(way) => {
            let dart = Outline::polygon(&[(18.5, 10.0), (4.0, 17.0), (7.0, 10.0), (4.0, 3.0)], 1.0);
            Fill(turned(dart, way), Paint::INK)
        }
        None => Fill(Outline::circle(MIDDLE, 7.0), Paint::INK),
    });
    let eyes =
        Outline::line(&[(7.6, 7.8), (7.6, 10.2)]).and(Outline::line(&[(12.4, 7.8), (12.4, 10.2)]));
    match (number, heading) {
        (Some(number), _) => {
            shapes.push(TextRun::label(&number.to_string(), MIDDLE, 10.0, Paint::PAPER))
        }
        (None, None) => shapes.push(Stroke(eyes, Paint::PAPER, 1.8)),
        (None, Some(_)) => {}
    }
    shapes
}

/// The ring round the walker who moves, or who `is_lost`.
pub(in crate::view) fn mover_ring(is_lost: bool) -> Sprite {
    let paint = if is_lost { Rgb::ALARM.into() } else { Paint::route(0.0) };
    vec![Stroke(Outline::circle(MIDDLE, 8.7), paint, 2.4)]
}

/// A frame that points at a cell, and leaves its picture in sight.
pub(in crate::view) fn mark_frame(kind: MarkKind) -> Sprite {
    let frame = |color: Rgb| Stroke(tile(0.9, 4.0), color.into(), 1.7);
    let corners = |color: Rgb| {
        let corner = Outline::line(&[(14.0, 1.0), (19.0, 1.0), (19.0, 6.0)]);
        let all = Direction::ORTHOGONAL.map(|direction| turned(corner.clone(), direction));
        Stroke(all.into_iter().fold(Outline::default(), Outline::and), color.into(), 1.7)
    };
    match kind {
        MarkKind::Goal => {
            vec![frame(Rgb::GOOD), Stroke(Outline::circle(MIDDLE, 4.0), Rgb::GOOD.into(), 1.6)]
        }
        MarkKind::Warning => vec![frame(Rgb::AMBER)],
        MarkKind::Blamed => vec![corners(Rgb::AMBER)],
        MarkKind::Unreached => {
            let small_cross = cross(0.0).mapped(|(x, y)| (2.6 + x / 6.0, 14.1 + y / 6.0));
            let disc = Fill(Outline::circle((4.3, 15.8), 3.7), Rgb::DANGER.into());
            vec![corners(Rgb::ALARM), disc, Stroke(small_cross, Rgb::WHITE.into(), 1.1)]
        }
        MarkKind::Fatal => {
            let bang = TextRun::label("!", (4.3, 15.8), 7.0, Rgb::WHITE);
            let disc = Fill(Outline::circle((4.3, 15.8), 3.7), Rgb::DANGER.into());
            vec![frame(Rgb::ALARM), disc, bang]
        }
    }
}

/// The number that ties a mark to its caption.
pub(in crate::view) fn mark_number(kind: MarkKind, number: usize) -> Sprite {
    let color = if kind >= MarkKind::Unreached { Rgb::DANGER } else { Rgb::AMBER };
    vec![
        Fill(Outline::circle(MIDDLE, 10.0), Paint::PAPER),
        Fill(Outline::circle(MIDDLE, 8.8), color.into()),
        TextRun::label(&number.to_string(), MIDDLE, 14.0, color.ink()),
    ]
}

/// A patch of floor with a number on it, for the legend.
pub(in crate::view) fn swatch(paint: Paint, label: &str) -> Sprite {
    vec![
        Fill(Outline::rectangle((0.5, 0.5), (19.0, 19.0), 5.0), paint),
        TextRun::label(label, MIDDLE, 11.0, Paint::INK),
    ]
}

/// A piece of route, for the legend.
pub(in crate::view) fn track_sample() -> Sprite {
    let tip = Outline::line(&[(10.0, 10.0), (18.0, 10.0)]).and(Outline::line(&[
        (14.0, 6.0),
        (18.0, 10.0),
        (14.0, 14.0),
    ]));
    vec![
        Stroke(Outline::line(&[(2.0, 10.0), (10.0, 10.0)]), Paint::route(0.0), 2.2),
        Stroke(tip, Paint::route(1.0), 2.2),
    ]
}

/// A piece of the line that follows a walker on a page, for the legend.
pub(in crate::view) fn tail_sample() -> Sprite {
    let tail = Outline::polygon(&[(1.0, 10.0), (19.0, 7.8), (19.0, 12.2)], 1.0);
    vec![Fill(tail, Paint::route(0.0))]
}

/// The ring that a track has where its walker waits, for the legend.
pub(in crate::view) fn wait_sample() -> Sprite {
    vec![Stroke(Outline::circle(MIDDLE, 6.0), Paint::route(0.5), 2.2)]
}

/// The lowest cost of a cell, along its lower edge.
pub(in crate::view) fn cost_tag(cost: u64) -> Sprite {
    let tag = Outline::rectangle((8.5, 14.0), (11.0, 5.8), 2.0);
    vec![Fill(tag, Paint::PAPER), TextRun::label(&cost.to_string(), (14.0, 16.9), 6.4, Paint::INK)]
}
