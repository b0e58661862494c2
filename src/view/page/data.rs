//! Scenes as the JSON that the page's script reads. Its types are described in `reel.js`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::model::{Direction, Position, Route, Tile};
use crate::rule::Role;
use crate::ruleset::Level;
use crate::view::color::{Paint, Theme};
use crate::view::drawing::{Shape, Sprite};
use crate::view::look::Looks;
use crate::view::reel::{Flag, Frame, Reel, Status, spot};
use crate::view::scene::{Scene, Show};
use crate::view::sprite;
use crate::view::story::{Story, goal, goal_flag};
use crate::view::words::{capitalized, unquoted};
use crate::words::printable;

const MAX_FINDINGS: usize = 200;
/// Past this many cells, only those with something on them keep their place in an editor's terms.
const MAX_PLACES: usize = 40_000;

/// Values, such as sprites, each written once however often it is used.
#[derive(Default)]
struct Sheet(BTreeMap<String, usize>, Vec<Value>);

/// The move, its walker, the status, then the hops, the changed cells and the flooded cells.
type FrameData = (String, usize, usize, Vec<i32>, Vec<usize>, Vec<usize>);

/// Frames are most of a page, so they skip the detour through [`Value`].
#[derive(Serialize)]
struct ReelData {
    name: String,
    note: String,
    flags: Vec<(usize, usize)>,
    statuses: Vec<[usize; 5]>,
    /// The parts of statuses, which mostly repeat.
    parts: Vec<Value>,
    frames: Vec<FrameData>,
}

#[derive(Serialize)]
struct CaseData {
    #[serde(flatten)]
    facts: Value,
    reels: Vec<ReelData>,
}

pub(super) fn json(scenes: &[Scene]) -> String {
    let mut sheet = Sheet::default();
    let cases: Vec<CaseData> = scenes.iter().map(|scene| case(scene, &mut sheet)).collect();
    let art = json!({
        "sprites": sheet.1,
        "floor": paint(Paint::FLOOR),
        "wall": paint(Paint::WALL),
        "wallSide": paint(Paint::WALL_SIDE),
        "route": paint(Paint::route(0.0)),
        "trodden": paint(Paint::FLOOR.mixed(Paint::route(0.0), 0.16)),
        "rounds": Vec::from_iter((0..Paint::ROUNDS).map(|round| paint(Paint::round(round as usize)))),
    });
    serde_json::to_string(&(art, cases)).expect("plain data")
}

fn case(scene: &Scene, sheet: &mut Sheet) -> CaseData {
    let (level, looks) = (scene.level, Looks::new(scene.level));
    let story = (scene.show != Show::Map).then(|| Story::new(level, &scene.budget, Show::Findings));
    let (reels, first) = reels(scene, &looks, story.as_ref(), sheet);
    let changed = reels
        .iter()
        .flat_map(|reel| &reel.frames)
        .flat_map(|frame| frame.4.iter().skip(1).step_by(2));
    let tiles: BTreeSet<Tile> =
        level.board.tiles_on_grid().chain(changed.map(|&tile| Tile(tile as u16))).collect();
    let tile = |tile: Tile| {
        let look = looks.of(tile);
        let sprites = [false, true].map(|open| sheet.add(sprite::thing(look, open)));
        let ground =
            look.is_ground.then_some(if look.role == Role::Wall { "wall" } else { "floor" });
        let (noun, details, color) = (&look.noun, unquoted(&look.details), look.color.to_string());
        (
            tile.index(),
            json!({"noun": noun, "details": details, "color": color, "ground": ground, "sprites": sprites}),
        )
    };
    let tiles: BTreeMap<_, _> = tiles.into_iter().map(tile).collect();
    let count = level.start().walkers().len();
    let walker = |(index, at): (usize, Option<Position>)| {
        let number = (count > 1).then_some(index + 1);
        json!({"at": at.map(spot), "sprite": sheet.add(sprite::walker(number, None))})
    };
    let facts = json!({
        "title": scene.title,
        "headline": unquoted(&story.map_or_else(|| goal(level), |story| story.headline(level))),
        "width": level.grid().width(),
        "height": level.grid().height(),
        "ring": u8::from(level.topology().has_outside()),
        "cells": String::from_iter(level.grid().iter().map(|(_, tile)| letter(tile))),
        "tiles": tiles,
        "places": places(level, &looks),
        "walkers": Vec::from_iter(level.start().walkers().enumerate().map(walker)),
        "first": first,
    });
    CaseData { facts, reels }
}

/// All that the picker offers, and which of it comes first.
fn reels(
    scene: &Scene,
    looks: &Looks,
    story: Option<&Story>,
    sheet: &mut Sheet,
) -> (Vec<ReelData>, usize) {
    let (level, mut reels, mut first) = (scene.level, Vec::new(), None);
    let mut add = |kind: Show, name: &str, note: &str, reel: Reel, flags: Vec<(Position, Flag)>| {
        if story.is_some_and(|story| story.resolve(level, scene.show) == kind) {
            first.get_or_insert(reels.len());
        }
        let marks = [Flag::Goal, Flag::Blamed, Flag::Unreached, Flag::Fatal]
            .map(|flag| sheet.add(sprite::flag(flag)));
        let flag = |(at, flag)| (level.grid().index(at), marks[flag as usize]);
        let (flags, mut parts) =
            (flags.into_iter().chain(goal_flag(level)).map(flag).collect(), Sheet::default());
        let statuses = reel.statuses.iter().map(|one| status(one, sheet, &mut parts)).collect();
        let frames = reel.frames.iter().map(|one| frame(level, one)).collect();
        reels.push(ReelData {
            name: unquoted(name),
            note: unquoted(note),
            flags,
            statuses,
            parts: parts.1,
            frames,
        });
    };
    let or_still = |reel: Result<Reel, Error>| match reel {
        Ok(reel) => (reel, String::new()),
        Err(error) => (Reel::still(looks), capitalized(error.message())),
    };
    let walk = |route: &Route| or_still(Reel::walk(looks, route));
    if let Some(story) = story {
        let unreached = || {
            story
                .findings
                .iter()
                .filter(|found| found.matters && !found.is_fault)
                .flat_map(|found| found.flags())
        };
        if let Some((reel, note)) = story.solution.route.as_ref().map(walk) {
            add(Show::Route, "Route", &note, reel, unreached().collect());
        }
        if !story.rounds.is_empty() {
            let (reel, note) = or_still(Reel::flood(looks, &story.rounds));
            add(Show::Rounds, "Rounds", &note, reel, unreached().collect());
        }
        for finding in story.findings.iter().take(MAX_FINDINGS) {
            let reel =
                finding.route.as_ref().map_or_else(|| Reel::still(looks), |route| walk(route).0);
            add(Show::Findings, &finding.text, &finding.text, reel, finding.flags().collect());
        }
    }
    let more = story.map_or(0, |story| story.findings.len().saturating_sub(MAX_FINDINGS));
    let name = if more == 0 {
        "Map".into()
    } else {
        format!("Map (`keygrid check` lists {more} more findings)")
    };
    add(Show::Map, &name, "", Reel::still(looks), Vec::new());
    (reels, first.unwrap_or(0))
}

fn frame(level: &Level, frame: &Frame) -> FrameData {
    let grid = level.grid();
    (
        frame.by.map_or_else(String::new, |by| by.action.to_string()),
        frame.by.map_or(0, |by| by.walker),
        frame.status,
        frame.hops.iter().flat_map(|&((x, y), link)| [x, y, link as i32]).collect(),
        frame.changes.iter().flat_map(|&(at, tile)| [grid.index(at), tile.index()]).collect(),
        frame.flooded.iter().map(|&at| grid.index(at)).collect(),
    )
}

fn status(status: &Status, sheet: &mut Sheet, parts: &mut Sheet) -> [usize; 5] {
    let held = status
        .held
        .iter()
        .map(|held| json!([held.text, held.color.to_string(), held.color.ink().to_string()]));
    let held = Value::from_iter(held.map(|chip| parts.intern(chip)));
    let facing = |way: Direction| sheet.add(sprite::walker(None, Some(way)));
    let open = Value::from_iter(status.open.iter().map(|tile| tile.index()));
    [held, json!(status.notes), open, json!(status.round), json!(status.heading.map(facing))]
        .map(|part| parts.intern(part))
}

/// The places that the script cannot make up from a row and a column.
fn places(level: &Level, looks: &Looks) -> BTreeMap<usize, String> {
    let grid = level.grid();
    let named =
        grid.iter().filter(|&(_, tile)| grid.area() <= MAX_PLACES || !looks.of(tile).is_ground);
    let own = named
        .take(MAX_PLACES)
        .map(|(at, _)| (at, level.describe_position(at)))
        .filter(|(at, place)| *place != at.to_string());
    own.map(|(at, place)| (grid.index(at), printable(&place).into())).collect()
}

/// A tile's number as one character, stepping over the surrogates.
fn letter(tile: Tile) -> char {
    let number = u32::from(tile.0);
    char::from_u32(if number < 0xd800 { number } else { number + 0x800 }).unwrap_or_default()
}

fn paint(paint: Paint) -> [String; 2] {
    [Theme::Light, Theme::Dark].map(|theme| paint.under(theme).to_string())
}

impl Sheet {
    fn add(&mut self, sprite: Sprite) -> usize {
        let shape = |shape: &Shape| match shape {
            Shape::Fill(path, color) => json!({"path": path.to_string(), "paint": paint(*color)}),
            Shape::Stroke(path, color, width) => {
                json!({"path": path.to_string(), "paint": paint(*color), "width": width})
            }
            Shape::Text(text) => {
                json!({"text": text.words, "paint": paint(text.paint), "at": text.at, "size": text.size})
            }
        };
        self.intern(sprite.iter().map(shape).collect())
    }

    fn intern(&mut self, value: Value) -> usize {
        *self.0.entry(value.to_string()).or_insert_with(|| {
            self.1.push(value);
            self.1.len() - 1
        })
    }
}
