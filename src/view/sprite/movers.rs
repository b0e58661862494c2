//! What moves by itself, and the cells that it watches.

use super::shapes::{MIDDLE, chevron, tile, turned};
use super::things::thing;
use crate::model::Direction;
use crate::rule::Role;
use crate::view::color::{Paint, Rgb};
use crate::view::drawing::Primitive::{Fill, Stroke};
use crate::view::drawing::Sprite;
use crate::view::look::{Look, Looks, Mobility};
use crate::view::outline::{Outline, PathSegment};
use crate::view::overlay::Overlay;

/// All that `overlay` has, from back to front.
pub(in crate::view) fn overlay(looks: &Looks, overlay: &Overlay) -> Sprite {
    let mut sprite = Sprite::new();
    if overlay.is_visited {
        sprite.extend(visited());
    }
    if overlay.is_watched {
        sprite.extend(watched());
    }
    for &(tile, heading) in &overlay.things {
        sprite.extend(mover(looks.of(tile), heading));
    }
    sprite
}

/// A cell to which something that patrols or blinks comes.
pub(in crate::view) fn visited() -> Sprite {
    vec![Fill(Outline::circle(MIDDLE, 1.5), Paint::FLOOR.mixed(Rgb::ALARM, 0.6))]
}

/// Hatching, through which the cell's own picture shows.
pub(in crate::view) fn watched() -> Sprite {
    let mut hatching = Outline::default();
    for reach in [5.0, 15.0] {
        let upper = Outline::line(&[(0.0, reach), (reach, 0.0)]);
        let lower = upper.clone().mapped(|(x, y)| (20.0 - x, 20.0 - y));
        hatching = hatching.and(upper).and(lower);
    }
    vec![Stroke(hatching, Paint::FLOOR.mixed(Rgb::AMBER, 0.7), 1.2)]
}

/// A tile for a legend or a palette, whether it stands on the grid or moves over it.
pub(in crate::view) fn sample(look: &Look, is_open: bool) -> Sprite {
    match look.mobility {
        None | Some(Mobility::Watches) => thing(look, is_open),
        Some(_) => mover(look, look.arrow),
    }
}

/// A thing of the level's schedule.
fn mover(look: &Look, heading: Option<Direction>) -> Sprite {
    let paint = Paint::from(look.color);
    let ink = Paint::from(look.color.ink());
    let is_solid = look.role == Role::Wall;
    let pointed = |outline| heading.map_or_else(Outline::default, |way| turned(outline, way));
    match look.mobility {
        Some(Mobility::Spreads) if !is_solid => spreading(look.color),
        Some(Mobility::Drifts) if !is_solid => {
            // It keeps to the front of its cell, so that several in one cell all show.
            let gust =
                Outline::polygon(&[(19.0, 10.0), (8.0, 15.5), (10.5, 10.0), (8.0, 4.5)], 0.8);
            vec![Fill(pointed(gust), paint)]
        }
        Some(Mobility::Patrols) if !is_solid => {
            let nose = Outline::polygon(&[(20.0, 10.0), (13.0, 15.5), (13.0, 4.5)], 0.6);
            let visor = Outline::line(&[(12.6, 7.0), (12.6, 13.0)]);
            let body = Fill(Outline::circle(MIDDLE, 7.0), paint);
            vec![Fill(pointed(nose), paint), body, Stroke(pointed(visor), ink, 2.4)]
        }
        Some(Mobility::Drifts | Mobility::Patrols) => {
            let mut block = thing(look, false);
            block.push(Stroke(pointed(chevron(10.0)), Rgb::WHITE.into(), 1.8));
            block
        }
        // The grid has the thing itself, so this adds only the way that it looks.
        Some(Mobility::Watches) => {
            let wedge = Outline::polygon(&[(20.0, 10.0), (16.0, 13.5), (16.0, 6.5)], 0.0);
            vec![Fill(pointed(wedge), Rgb::AMBER.into())]
        }
        _ => thing(look, false),
    }
}

/// A flame, or waves if the colour is a cold one.
fn spreading(color: Rgb) -> Sprite {
    let paint = Paint::from(color);
    let pool = Fill(tile(0.0, 0.0), Paint::FLOOR.mixed(paint, 0.38));
    let [red, green, blue] = color.channels();
    if red < green.max(blue) {
        let wave = |y: f32| {
            let swell = PathSegment::Curve((9.0, y - 6.0), (11.0, y + 6.0), (16.5, y));
            Outline { segments: vec![PathSegment::Move((3.5, y)), swell] }
        };
        return vec![pool, Stroke(wave(6.5).and(wave(13.5)), paint, 1.6)];
    }
    let flame = Outline {
        segments: vec![
            PathSegment::Move((10.5, 2.0)),
            PathSegment::Curve((11.0, 7.0), (16.0, 8.0), (16.0, 12.5)),
            PathSegment::Curve((16.0, 19.5), (4.0, 19.5), (4.0, 12.5)),
            PathSegment::Curve((4.0, 10.5), (5.0, 9.0), (6.2, 7.5)),
            PathSegment::Line((7.6, 9.4)),
            PathSegment::Curve((7.4, 6.5), (8.4, 4.0), (10.5, 2.0)),
            PathSegment::Close,
        ],
    };
    let core = flame.clone().mapped(|(x, y)| (5.0 + x / 2.0, 8.4 + y / 2.0));
    vec![pool, Fill(flame, paint), Fill(core, paint.mixed(Rgb(0xffe066), 0.85))]
}
