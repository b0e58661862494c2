//! What stands on the cells of the grid.

use super::shapes::{MIDDLE, chevron, cross, tile, turned};
use crate::model::{Direction, Sides};
use crate::rule::Role;
use crate::view::color::{Paint, Rgb};
use crate::view::drawing::Primitive::{self, Fill, Stroke};
use crate::view::drawing::{Sprite, TextRun};
use crate::view::look::{Look, Mobility};
use crate::view::outline::{Outline, Point};

/// A picture of a thing, and where its label goes: the middle, the size and the colour.
struct Pictogram {
    shapes: Sprite,
    label: Option<(Point, f32, Paint)>,
}

/// What is drawn on a cell. `is_open` is for doors and gates.
pub(in crate::view) fn thing(look: &Look, is_open: bool) -> Sprite {
    if look.is_ground {
        return Vec::new();
    }
    let Pictogram { mut shapes, label } = pictogram(look, is_open);
    if let Some(key) = &look.key_within {
        shapes.extend(thing(key, false));
    } else if let Some((at, size, paint)) = label.filter(|_| !look.label.is_empty()) {
        shapes.push(TextRun::label(&look.label, at, size, paint));
    }
    // Doors and gates have an open picture of their own.
    if is_open && matches!(look.role, Role::Wall | Role::Hazard) { faded(shapes) } else { shapes }
}

/// `sprite` as if it were half dissolved in the floor.
fn faded(mut sprite: Sprite) -> Sprite {
    for primitive in &mut sprite {
        let (Fill(_, paint) | Stroke(_, paint, _) | Primitive::Text(TextRun { paint, .. })) =
            primitive;
        *paint = Paint::FLOOR.mixed(*paint, 0.35);
    }
    sprite
}

/// A dotted outline where a block will be.
pub(in crate::view) fn ghost(block: &Look) -> Sprite {
    let mut dots = Outline::default();
    for side in Direction::ORTHOGONAL {
        for y in [1.2, 5.6, 10.0, 14.4] {
            dots = dots.and(turned(Outline::line(&[(18.8, y), (18.8, y + 1.0)]), side));
        }
    }
    vec![Stroke(dots, block.color.into(), 1.6)]
}

/// The rim by which stairs, a plate or a target show round what stands on them.
pub(in crate::view) fn covered_ground(look: &Look) -> Sprite {
    vec![Stroke(tile(1.1, 3.0), look.color.into(), 2.2)]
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
    if let Some(share) = look.value_share {
        let tint = Paint::FLOOR.mixed(paint, 0.06 + 0.54 * share);
        let text = Paint::MUTED.mixed(Paint::INK, 0.3 + 0.7 * share);
        return labelled(vec![Fill(tile(0.4, 1.5), tint)], MIDDLE, 9.0, text);
    }
    match look.role {
        Role::Wall | Role::Floor | Role::Hazard if look.mobility == Some(Mobility::Watches) => {
            let housing = if look.role == Role::Wall { Paint::WALL } else { faint };
            let mut eye = Outline::line(&[(2.5, 10.0)]);
            eye.bend((2.5, 10.0), (10.0, 0.0), (17.5, 10.0));
            eye.bend((17.5, 10.0), (10.0, 20.0), (2.5, 10.0));
            let iris = Fill(Outline::circle(MIDDLE, 3.4), Rgb::DANGER.into());
            let pupil = Fill(Outline::circle(MIDDLE, 1.4), Rgb::NIGHT.into());
            unlabelled(vec![Fill(tile(0.0, 3.0), housing), Fill(eye, white), iris, pupil])
        }
        Role::Stairs => {
            let steps =
                [(3.5, 12.2), (7.8, 12.2), (7.8, 7.9), (12.2, 7.9), (12.2, 3.5), (16.5, 3.5)];
            let flight = [&steps[..], &[(16.5, 16.5), (3.5, 16.5)]].concat();
            let flight = Fill(Outline::polygon(&flight, 0.0), legible);
            unlabelled(vec![Fill(tile(0.5, 2.5), faint), flight])
        }
        Role::Plate => {
            let pad = vec![Fill(tile(2.5, 2.5), faint), Stroke(tile(2.5, 2.5), paint, 1.4)];
            labelled(pad, MIDDLE, 9.0, legible)
        }
        Role::Target => {
            let ring = Stroke(Outline::circle(MIDDLE, 5.8), paint, 1.5);
            unlabelled(vec![ring, Fill(Outline::circle(MIDDLE, 2.4), paint)])
        }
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
        Role::Wall if look.color == Rgb::PLAIN => {
            labelled(vec![Fill(tile(0.6, 2.5), Paint::WALL)], MIDDLE, 11.0, white)
        }
        Role::Wall => labelled(vec![Fill(tile(0.0, 2.0), paint)], MIDDLE, 11.0, ink),
        Role::Floor => labelled(vec![Fill(tile(0.5, 2.0), faint)], MIDDLE, 9.0, Paint::MUTED),
        _ => labelled(vec![Fill(tile(1.5, 4.0), paint)], MIDDLE, 12.0, ink),
    }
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

fn edges(sides: Sides) -> Outline {
    let ways = Direction::ORTHOGONAL.into_iter().filter(|way| sides.intersects(way.sides()));
    ways.map(|way| turned(Outline::line(&[(18.5, 1.5), (18.5, 18.5)]), way))
        .fold(Outline::default(), Outline::and)
}
