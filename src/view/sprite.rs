//! The small picture of each role, in a square of 20 units. Shapes tell them apart without colour.

use super::color::{Paint, Rgb};
use super::drawing::Primitive::{Fill, Stroke};
use super::drawing::{Sprite, TextRun};
use super::look::Look;
use super::mark::MarkKind;
use super::outline::{Outline, Point, distance};
use crate::model::{Direction, Sides};
use crate::rule::Role;

const MIDDLE: Point = (10.0, 10.0);

/// A picture of a thing, and where its label goes: the middle, the size and the colour.
struct Pictogram {
    shapes: Sprite,
    label: Option<(Point, f32, Paint)>,
}

/// What is drawn on a cell. `is_open` is for doors and gates.
pub(super) fn thing(look: &Look, is_open: bool) -> Sprite {
    if look.is_ground {
        return Vec::new();
    }
    let Pictogram { mut shapes, label } = pictogram(look, is_open);
    if let Some((at, size, paint)) = label.filter(|_| !look.label.is_empty()) {
        shapes.push(TextRun::label(&look.label, at, size, paint));
    }
    shapes
}

fn pictogram(look: &Look, is_open: bool) -> Pictogram {
    let paint = Paint::from(look.color);
    // Text on `paint` is in `ink`, and text on the floor or on `faint` is `legible`.
    let ink = Paint::from(look.color.ink());
    let legible = paint.mixed(Paint::INK, 0.35);
    let faint = Paint::FLOOR.mixed(paint, 0.22);
    let shade = paint.mixed(Rgb::NIGHT, 0.38);
    let white = Paint::from(Rgb::WHITE);
    let labelled = |shapes, at, size, paint| Pictogram { shapes, label: Some((at, size, paint)) };
    let unlabelled = |shapes| Pictogram { shapes, label: None };
    let pointed = |outline| turned(outline, look.arrow.unwrap_or(Direction::RIGHT));
    if !look.sides.is_empty() {
        let is_plain_wall = look.role == Role::Wall && look.color == Rgb::PLAIN;
        let paint = if is_plain_wall { Paint::WALL } else { paint };
        let width = if is_open { 0.8 } else { 3.0 };
        return labelled(vec![Stroke(edges(look.sides), paint, width)], MIDDLE, 8.0, legible);
    }
    match look.role {
        Role::Key => labelled(key(paint, shade), (7.2, 7.6), 10.0, ink),
        Role::Door if is_open => {
            let frame = vec![Fill(arch(3.0), faint), Stroke(arch(3.0), paint, 1.3)];
            labelled(frame, (10.0, 11.0), 10.0, legible)
        }
        Role::Door => {
            labelled(vec![Fill(arch(0.8), shade), Fill(arch(2.2), paint)], (10.0, 10.8), 12.0, ink)
        }
        Role::Gate if is_open => {
            let stubs = bars(2.0, 4.0).and(bars(16.0, 18.0));
            labelled(vec![Stroke(stubs, paint, 1.6)], MIDDLE, 8.5, legible)
        }
        Role::Gate => {
            let grille = Stroke(bars(2.0, 18.0).and(tile(1.6, 1.5)), paint, 1.6);
            let boss = Fill(Outline::circle(MIDDLE, 5.0), paint);
            labelled(vec![Fill(tile(1.6, 1.5), faint), grille, boss], MIDDLE, 8.5, ink)
        }
        Role::Switch => {
            let button = Fill(Outline::circle(MIDDLE, 5.6), paint);
            labelled(vec![Fill(tile(2.0, 4.0), shade), button], MIDDLE, 8.5, ink)
        }
        Role::Treasure => labelled(gem(paint, shade), (10.0, 9.0), 7.0, ink),
        Role::Exit => {
            let flag = Outline::polygon(&[(7.0, 4.0), (16.0, 7.6), (7.0, 11.2)], 0.0);
            let pole = Outline::line(&[(7.0, 4.4), (7.0, 16.0)]);
            let sign =
                vec![Fill(tile(1.0, 4.0), paint), Fill(flag, white), Stroke(pole, white, 1.6)];
            labelled(sign, (13.5, 14.5), 6.0, white)
        }
        Role::OneWay => {
            let ledge = Outline::line(&[(17.5, 3.0), (17.5, 17.0)]);
            unlabelled(vec![Stroke(pointed(chevron(9.0).and(ledge)), legible, 2.0)])
        }
        Role::Conveyor => {
            let arrows = Stroke(pointed(chevron(7.0).and(chevron(13.0))), legible, 1.8);
            unlabelled(vec![Fill(tile(1.0, 3.0), faint), arrows])
        }
        Role::Ice => {
            let glint = |x: f32| Outline::line(&[(x, x + 6.0), (x + 6.0, x)]);
            let sheet = Fill(tile(0.5, 2.0), Paint::FLOOR.mixed(paint, 0.45));
            unlabelled(vec![sheet, Stroke(glint(5.0).and(glint(9.0)), white, 1.0)])
        }
        Role::Hazard => {
            let spike =
                |x: f32| Outline::polygon(&[(x - 2.4, 16.0), (x, 5.0), (x + 2.4, 16.0)], 0.0);
            let spikes = Fill(spike(5.4).and(spike(10.0)).and(spike(14.6)), paint);
            unlabelled(vec![Fill(tile(1.0, 3.0), paint.mixed(Rgb::NIGHT, 0.75)), spikes])
        }
        Role::Block if look.noun.split(' ').any(|word| word == "ball") => {
            let shadow = Fill(Outline::circle(MIDDLE, 8.0), shade);
            let gleam = Fill(Outline::circle((7.2, 7.0), 2.0), paint.mixed(white, 0.6));
            unlabelled(vec![shadow, Fill(Outline::circle((9.6, 9.5), 7.0), paint), gleam])
        }
        Role::Block => {
            let braces = if look.label.is_empty() { cross(5.0) } else { Outline::default() };
            let slats = Stroke(braces.and(tile(4.5, 0.0)), shade, 1.3);
            labelled(vec![Fill(tile(1.5, 2.5), paint), slats], MIDDLE, 9.0, ink)
        }
        Role::Teleporter => {
            let ring = Stroke(Outline::circle(MIDDLE, 8.2), paint, 1.1);
            labelled(vec![ring, Fill(Outline::circle(MIDDLE, 6.0), paint)], MIDDLE, 9.0, ink)
        }
        Role::Wall => labelled(vec![Fill(tile(0.0, 2.0), paint)], MIDDLE, 11.0, ink),
        Role::Floor => labelled(vec![Fill(tile(0.5, 2.0), faint)], MIDDLE, 9.0, Paint::MUTED),
        _ => labelled(vec![Fill(tile(1.5, 4.0), paint)], MIDDLE, 12.0, ink),
    }
}

/// A walker, with its number if there are several.
pub(super) fn walker(number: Option<usize>, heading: Option<Direction>) -> Sprite {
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
pub(super) fn mover_ring(is_lost: bool) -> Sprite {
    let paint = if is_lost { Rgb::ALARM.into() } else { Paint::route(0.0) };
    vec![Stroke(Outline::circle(MIDDLE, 8.7), paint, 2.4)]
}

/// A frame that points at a cell, and leaves its picture in sight.
pub(super) fn mark_frame(kind: MarkKind) -> Sprite {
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
pub(super) fn mark_number(kind: MarkKind, number: usize) -> Sprite {
    let color = if kind >= MarkKind::Unreached { Rgb::DANGER } else { Rgb::AMBER };
    vec![
        Fill(Outline::circle(MIDDLE, 10.0), Paint::PAPER),
        Fill(Outline::circle(MIDDLE, 8.8), color.into()),
        TextRun::label(&number.to_string(), MIDDLE, 14.0, color.ink()),
    ]
}

/// A patch of floor with a number on it, for the legend.
pub(super) fn swatch(paint: Paint, label: &str) -> Sprite {
    vec![
        Fill(Outline::rectangle((0.5, 0.5), (19.0, 19.0), 5.0), paint),
        TextRun::label(label, MIDDLE, 11.0, Paint::INK),
    ]
}

/// A piece of route, for the legend.
pub(super) fn track_sample() -> Sprite {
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
pub(super) fn tail_sample() -> Sprite {
    let tail = Outline::polygon(&[(1.0, 10.0), (19.0, 7.8), (19.0, 12.2)], 1.0);
    vec![Fill(tail, Paint::route(0.0))]
}

/// A square that leaves `inset` free on each side.
fn tile(inset: f32, radius: f32) -> Outline {
    Outline::rectangle((inset, inset), (20.0 - 2.0 * inset, 20.0 - 2.0 * inset), radius)
}

fn chevron(x: f32) -> Outline {
    Outline::line(&[(x - 2.2, 5.5), (x + 2.2, 10.0), (x - 2.2, 14.5)])
}

fn key(paint: Paint, shade: Paint) -> Sprite {
    let teeth = Outline::line(&[(17.0, 17.2), (14.8, 19.0)])
        .and(Outline::line(&[(14.2, 14.4), (12.2, 16.2)]));
    let blade =
        Outline::line(&[(10.0, 10.2), (17.6, 17.8)]).and(teeth).mapped(|(x, y)| (x, y - 0.6));
    let bow = Outline::circle((7.2, 7.6), 6.0);
    vec![
        Stroke(blade.clone(), shade, 3.2),
        Stroke(bow.clone(), shade, 1.0),
        Stroke(blade, paint, 2.2),
        Fill(bow, paint),
    ]
}

fn gem(paint: Paint, shade: Paint) -> Sprite {
    let body =
        Outline::polygon(&[(6.2, 4.2), (13.8, 4.2), (17.2, 8.6), (10.0, 16.8), (2.8, 8.6)], 0.0);
    let crown = Outline::polygon(&[(6.2, 4.2), (13.8, 4.2), (17.2, 8.6), (2.8, 8.6)], 0.0);
    let facet = Outline::polygon(&[(13.0, 8.6), (17.2, 8.6), (10.0, 16.8)], 0.0);
    let light = paint.mixed(Rgb::WHITE, 0.5);
    let dark = paint.mixed(Rgb(0xb05a00), 0.4);
    vec![Stroke(body.clone(), shade, 1.2), Fill(body, paint), Fill(crown, light), Fill(facet, dark)]
}

fn arch(inset: f32) -> Outline {
    let left = inset + 0.4;
    let right = 20.0 - left;
    let top = inset;
    let bottom = 20.0 - inset / 2.0;
    let mut path = Outline::line(&[(right, 9.0), (right, bottom), (left, bottom), (left, 9.0)]);
    path.bend((left, 9.0), (left, top), (10.0, top));
    path.bend((10.0, top), (right, top), (right, 9.0));
    path
}

fn bars(top: f32, bottom: f32) -> Outline {
    [5.8, 10.0, 14.2]
        .into_iter()
        .map(|x| Outline::line(&[(x, top), (x, bottom)]))
        .fold(Outline::default(), Outline::and)
}

fn cross(inset: f32) -> Outline {
    let far = 20.0 - inset;
    Outline::line(&[(inset, inset), (far, far)]).and(Outline::line(&[(far, inset), (inset, far)]))
}

fn edges(sides: Sides) -> Outline {
    let ways = Direction::ORTHOGONAL.into_iter().filter(|way| sides.intersects(way.sides()));
    ways.map(|way| turned(Outline::line(&[(18.5, 1.5), (18.5, 18.5)]), way))
        .fold(Outline::default(), Outline::and)
}

/// `path`, which points right, pointing `way`.
fn turned(path: Outline, way: Direction) -> Outline {
    let offset = (way.columns() as f32, way.rows() as f32);
    let length = distance((0.0, 0.0), offset);
    let cos = offset.0 / length;
    let sin = offset.1 / length;
    path.mapped(|(x, y)| {
        (10.0 + (x - 10.0) * cos - (y - 10.0) * sin, 10.0 + (x - 10.0) * sin + (y - 10.0) * cos)
    })
}
