//! The small picture of each role, in a square of 20 units. Shapes tell them apart without colour.

use super::color::{Paint, Rgb};
use super::drawing::Shape::{Fill, Stroke};
use super::drawing::{Sprite, Text};
use super::look::Look;
use super::path::{Path, Point, distance};
use super::reel::Flag;
use crate::model::{Direction, Sides};
use crate::rule::Role;

const MIDDLE: Point = (10.0, 10.0);

/// What is drawn on a cell. `open` is for doors and gates.
pub(super) fn thing(look: &Look, open: bool) -> Sprite {
    let (paint, ink) = (Paint::from(look.color), look.color.ink());
    let (faint, shade) = (Paint::FLOOR.mixed(paint, 0.22), paint.mixed(Rgb::NIGHT, 0.38));
    let legible = paint.mixed(Paint::INK, 0.35);
    let plate = |inset: f32, radius| {
        Path::rectangle((inset, inset), (20.0 - 2.0 * inset, 20.0 - 2.0 * inset), radius)
    };
    let label = |at, size, ink: Paint| Text::label(&look.label, at, size, ink);
    let tag = |at, size, ink| (!look.label.is_empty()).then(|| label(at, size, ink));
    let pointed = |path: Path| turned(path, look.arrow.unwrap_or(Direction::RIGHT));
    let chevron = |x: f32| Path::line(&[(x - 2.2, 5.5), (x + 2.2, 10.0), (x - 2.2, 14.5)]);
    let (mut shapes, tag) = match look.role {
        _ if look.is_ground => (Vec::new(), None),
        _ if !look.sides.is_empty() => {
            let paint = if look.role == Role::Wall && look.color == Rgb::PLAIN {
                Paint::WALL
            } else {
                paint
            };
            (
                vec![Stroke(edges(look.sides), paint, if open { 0.8 } else { 3.0 })],
                tag(MIDDLE, 8.0, legible),
            )
        }
        Role::Key => (key(paint, shade), tag((7.2, 7.6), 9.0, ink.into())),
        Role::Door if open => (
            vec![Fill(arch(3.0), faint), Stroke(arch(3.0), paint, 1.3)],
            tag((10.0, 11.0), 10.0, legible),
        ),
        Role::Door => (
            vec![Fill(arch(0.8), shade), Fill(arch(2.2), paint)],
            tag((10.0, 10.8), 12.0, ink.into()),
        ),
        Role::Gate if open => {
            let stubs = bars(2.0, 4.0).and(bars(16.0, 18.0));
            (vec![Stroke(stubs, paint, 1.6)], tag(MIDDLE, 8.5, legible))
        }
        Role::Gate => {
            let frame = Stroke(bars(2.0, 18.0).and(plate(1.6, 1.5)), paint, 1.6);
            (
                vec![Fill(plate(1.6, 1.5), faint), frame, Fill(Path::circle(MIDDLE, 5.0), paint)],
                tag(MIDDLE, 8.5, ink.into()),
            )
        }
        Role::Switch => {
            let button = Fill(Path::circle(MIDDLE, 5.6), paint);
            (vec![Fill(plate(2.0, 4.0), shade), button], tag(MIDDLE, 8.5, ink.into()))
        }
        Role::Treasure => (gem(paint, shade), tag((10.0, 9.0), 7.0, ink.into())),
        Role::Exit => {
            let flag = Path::polygon(&[(7.0, 4.0), (16.0, 7.6), (7.0, 11.2)], 0.0);
            let (pole, white) = (Path::line(&[(7.0, 4.4), (7.0, 16.0)]), Rgb::WHITE.into());
            (
                vec![Fill(plate(1.0, 4.0), paint), Fill(flag, white), Stroke(pole, white, 1.6)],
                tag((13.5, 14.5), 6.0, white),
            )
        }
        Role::OneWay => {
            let ledge = Path::line(&[(17.5, 3.0), (17.5, 17.0)]);
            (vec![Stroke(pointed(chevron(9.0).and(ledge)), legible, 2.0)], None)
        }
        Role::Conveyor => (
            vec![
                Fill(plate(1.0, 3.0), faint),
                Stroke(pointed(chevron(7.0).and(chevron(13.0))), legible, 1.8),
            ],
            None,
        ),
        Role::Ice => {
            let glints = Path::line(&[(5.0, 11.0), (11.0, 5.0)])
                .and(Path::line(&[(9.0, 15.0), (15.0, 9.0)]));
            (
                vec![
                    Fill(plate(0.5, 2.0), Paint::FLOOR.mixed(paint, 0.45)),
                    Stroke(glints, Rgb::WHITE.into(), 1.0),
                ],
                None,
            )
        }
        Role::Hazard => {
            let spike = |x: f32| Path::polygon(&[(x - 2.4, 16.0), (x, 5.0), (x + 2.4, 16.0)], 0.0);
            let spikes = spike(5.4).and(spike(10.0)).and(spike(14.6));
            (vec![Fill(plate(1.0, 3.0), paint.mixed(Rgb::NIGHT, 0.75)), Fill(spikes, paint)], None)
        }
        Role::Block => {
            let braces = if look.label.is_empty() { cross(5.0) } else { Path::default() };
            (
                vec![Fill(plate(1.5, 2.5), paint), Stroke(braces.and(plate(4.5, 0.0)), shade, 1.3)],
                tag(MIDDLE, 9.0, ink.into()),
            )
        }
        Role::Teleporter => {
            let ring = Stroke(Path::circle(MIDDLE, 8.2), paint, 1.1);
            (vec![ring, Fill(Path::circle(MIDDLE, 6.0), paint)], tag(MIDDLE, 9.0, ink.into()))
        }
        Role::Wall => (vec![Fill(plate(0.0, 2.0), paint)], tag(MIDDLE, 11.0, ink.into())),
        Role::Floor => (vec![Fill(plate(0.5, 2.0), faint)], tag(MIDDLE, 9.0, Paint::MUTED)),
        _ => (vec![Fill(plate(1.5, 4.0), paint)], tag(MIDDLE, 12.0, ink.into())),
    };
    shapes.extend(tag);
    shapes
}

/// A walker, with its number if there are several.
pub(super) fn walker(number: Option<usize>, heading: Option<Direction>) -> Sprite {
    let mut shapes = vec![Fill(Path::circle(MIDDLE, 8.4), Paint::PAPER)];
    shapes.push(match heading {
        Some(way) => {
            let dart = Path::polygon(&[(18.5, 10.0), (4.0, 17.0), (7.0, 10.0), (4.0, 3.0)], 1.0);
            Fill(turned(dart, way), Paint::INK)
        }
        None => Fill(Path::circle(MIDDLE, 7.0), Paint::INK),
    });
    let eyes = Path::line(&[(7.6, 7.8), (7.6, 10.2)]).and(Path::line(&[(12.4, 7.8), (12.4, 10.2)]));
    match (number, heading) {
        (Some(number), _) => {
            shapes.push(Text::label(&number.to_string(), MIDDLE, 10.0, Paint::PAPER))
        }
        (None, None) => shapes.push(Stroke(eyes, Paint::PAPER, 1.8)),
        (None, Some(_)) => {}
    }
    shapes
}

/// A mark that leaves the cell's own picture in sight.
pub(super) fn flag(flag: Flag) -> Sprite {
    let frame =
        |color: Rgb| Stroke(Path::rectangle((0.8, 0.8), (18.4, 18.4), 4.0), color.into(), 1.6);
    match flag {
        Flag::Goal => {
            vec![frame(Rgb::GOOD), Stroke(Path::circle(MIDDLE, 4.0), Rgb::GOOD.into(), 1.6)]
        }
        Flag::Fatal => [vec![frame(Rgb::ALARM)], badge(flag, (15.6, 4.4), 4.2)].concat(),
        Flag::Blamed | Flag::Unreached => badge(flag, (15.6, 4.4), 4.2),
    }
}

/// A flag on its own, for the legend.
pub(super) fn sign(of: Flag) -> Sprite {
    if matches!(of, Flag::Goal | Flag::Fatal) { flag(of) } else { badge(of, MIDDLE, 7.5) }
}

fn badge(flag: Flag, (left, top): Point, radius: f32) -> Sprite {
    let bang =
        Path::line(&[(10.0, 3.0), (10.0, 11.0)]).and(Path::line(&[(10.0, 17.0), (10.0, 17.2)]));
    let sign = if flag == Flag::Unreached { cross(5.0) } else { bang };
    let sign =
        sign.mapped(|(x, y)| (left + (x - 10.0) * radius / 14.0, top + (y - 10.0) * radius / 14.0));
    let color = if flag == Flag::Blamed { Rgb(0xe07800) } else { Rgb::ALARM };
    vec![
        Fill(Path::circle((left, top), radius), color.into()),
        Stroke(sign, Rgb::WHITE.into(), radius / 3.5),
    ]
}

/// A patch of floor with a number on it, for the legend.
pub(super) fn swatch(paint: Paint, label: &str) -> Sprite {
    vec![
        Fill(Path::rectangle((0.5, 0.5), (19.0, 19.0), 5.0), paint),
        Text::label(label, MIDDLE, 11.0, Paint::INK),
    ]
}

/// A piece of route, for the legend.
pub(super) fn stretch() -> Sprite {
    let tip = Path::line(&[(10.0, 10.0), (18.0, 10.0)]).and(Path::line(&[
        (14.0, 6.0),
        (18.0, 10.0),
        (14.0, 14.0),
    ]));
    vec![
        Stroke(Path::line(&[(2.0, 10.0), (10.0, 10.0)]), Paint::route(0.0), 2.2),
        Stroke(tip, Paint::route(1.0), 2.2),
    ]
}

fn key(paint: Paint, shade: Paint) -> Sprite {
    let teeth =
        Path::line(&[(17.0, 17.2), (14.8, 19.0)]).and(Path::line(&[(14.2, 14.4), (12.2, 16.2)]));
    let blade = Path::line(&[(10.0, 10.2), (17.6, 17.8)]).and(teeth).mapped(|(x, y)| (x, y - 0.6));
    let bow = Path::circle((7.2, 7.6), 6.0);
    vec![
        Stroke(blade.clone(), shade, 3.2),
        Stroke(bow.clone(), shade, 1.0),
        Stroke(blade, paint, 2.2),
        Fill(bow, paint),
    ]
}

fn gem(paint: Paint, shade: Paint) -> Sprite {
    let body =
        Path::polygon(&[(6.2, 4.2), (13.8, 4.2), (17.2, 8.6), (10.0, 16.8), (2.8, 8.6)], 0.0);
    let crown = Path::polygon(&[(6.2, 4.2), (13.8, 4.2), (17.2, 8.6), (2.8, 8.6)], 0.0);
    let facet = Path::polygon(&[(13.0, 8.6), (17.2, 8.6), (10.0, 16.8)], 0.0);
    let (light, dark) = (paint.mixed(Rgb::WHITE, 0.5), paint.mixed(Rgb(0xb05a00), 0.4));
    vec![Stroke(body.clone(), shade, 1.2), Fill(body, paint), Fill(crown, light), Fill(facet, dark)]
}

fn arch(inset: f32) -> Path {
    let (left, right, top, bottom) = (inset + 0.4, 19.6 - inset, inset, 20.0 - inset / 2.0);
    let mut path = Path::line(&[(right, 9.0), (right, bottom), (left, bottom), (left, 9.0)]);
    path.bend((left, 9.0), (left, top), (10.0, top));
    path.bend((10.0, top), (right, top), (right, 9.0));
    path
}

fn bars(top: f32, bottom: f32) -> Path {
    [5.8, 10.0, 14.2]
        .into_iter()
        .map(|x| Path::line(&[(x, top), (x, bottom)]))
        .fold(Path::default(), Path::and)
}

fn cross(inset: f32) -> Path {
    let far = 20.0 - inset;
    Path::line(&[(inset, inset), (far, far)]).and(Path::line(&[(far, inset), (inset, far)]))
}

fn edges(sides: Sides) -> Path {
    let ways = Direction::ORTHOGONAL.into_iter().filter(|way| sides.intersects(way.sides()));
    ways.map(|way| turned(Path::line(&[(18.5, 1.5), (18.5, 18.5)]), way))
        .fold(Path::default(), Path::and)
}

/// `path`, which points right, pointing `way`.
fn turned(path: Path, way: Direction) -> Path {
    let (x, y) = (way.columns() as f32, way.rows() as f32);
    let (cos, sin) = (x / distance((0.0, 0.0), (x, y)), y / distance((0.0, 0.0), (x, y)));
    path.mapped(|(x, y)| {
        (10.0 + (x - 10.0) * cos - (y - 10.0) * sin, 10.0 + (x - 10.0) * sin + (y - 10.0) * cos)
    })
}
