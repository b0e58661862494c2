//! Scenes as the JSON that the page's board reads. `page/data.js` describes every field.

mod art;
mod timelines;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::analysis::{Analysis, SceneContent, Show};
use super::captions::unquoted;
use super::color::Rgb;
use super::legend;
use super::look::Looks;
use super::overlay::Overlay;
use super::sprite;
use super::timeline::Timeline;
use crate::model::Tile;
use crate::words::printable;
use art::SpriteSheet;
use timelines::{TimelineData, TimelineWriter};

/// Past this many cells, only those with something on them keep their place in an editor's terms.
const MAX_PLACES: usize = 40_000;
const MAX_ICONS_PER_WORD: usize = 52;

/// Which tiles get a look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TileSelection {
    /// Those that some frame shows.
    Used,
    /// Also every one that has a glyph.
    Palette,
}

#[derive(Serialize)]
struct BoardData {
    art: Value,
    levels: Vec<LevelData>,
}

/// The timelines are most of a page, so they skip the detour through [`Value`].
#[derive(Serialize)]
struct LevelData {
    #[serde(flatten)]
    fields: Value,
    timelines: Vec<TimelineData>,
}

pub(super) fn json<'a>(
    contents: impl IntoIterator<Item = &'a SceneContent<'a>>,
    selection: TileSelection,
) -> String {
    let mut sheet = SpriteSheet::default();
    let levels = contents.into_iter().map(|content| level(content, selection, &mut sheet));
    let levels = levels.collect();
    serde_json::to_string(&BoardData { art: sheet.into_art(), levels }).expect("plain data")
}

fn level(content: &SceneContent, selection: TileSelection, sheet: &mut SpriteSheet) -> LevelData {
    let level = content.level;
    let looks = Looks::new(level);
    let needed = if content.show == Show::Map { Show::Map } else { Show::Findings };
    let analysis = Analysis::new(content, needed);
    let mut writer = TimelineWriter::new(&looks, sheet);
    let first = writer.write_all(content, &analysis);
    let TimelineWriter { timelines, mut tiles, items, overlays, .. } = writer;

    let grid = level.grid();
    let ground = |(cell, _)| Some((grid.index(cell), looks.marked_ground(cell)?));
    let grounds: Vec<(usize, Tile)> = grid.iter().filter_map(ground).collect();
    tiles.extend(level.board.tiles_on_grid().chain(grounds.iter().map(|&(_, tile)| tile)));
    if selection == TileSelection::Palette {
        let with_glyphs = level.legend().bound().filter(|(_, info)| info.glyph().is_some());
        tiles.extend(with_glyphs.map(|(tile, _)| tile));
    }
    let mut item_looks = Vec::new();
    for item in items {
        let one = looks.held_item(item, 1).expect("only items that are shown get a number");
        item_looks.push(json!({
            "name": looks.item_name(item),
            "one": one.text,
            "color": one.color.to_string(),
            "ink": one.color.ink().to_string(),
        }));
    }
    let start = Timeline::still(&looks);
    let legend = legend::things(&looks, &start.situations[0], MAX_ICONS_PER_WORD);
    let by_index = |(cell, cost)| (grid.index(cell), cost);
    let cell_costs: BTreeMap<usize, u64> =
        analysis.cell_costs().into_iter().map(by_index).collect();
    let bounds = looks.plan.bounds();
    let fields = json!({
        "title": content.title,
        "headline": unquoted(&analysis.headline(level)),
        "width": level.grid().width(),
        "floorHeight": looks.plan.floor(0).height,
        "floors": floors(&looks),
        "planSize": [bounds.width, bounds.height],
        "hasOutside": level.topology().has_outside(),
        "cells": String::from_iter(level.grid().iter().map(|(_, tile)| letter(tile))),
        "tiles": tile_looks(&looks, &tiles, sheet),
        "grounds": BTreeMap::from_iter(grounds.iter().map(|&(cell, tile)| (cell, tile.0))),
        "overlays": Vec::from_iter(overlays.iter().map(|it| overlay_look(&looks, it, sheet))),
        "cellCosts": cell_costs,
        "items": item_looks,
        "places": places(&looks),
        "walkers": walkers(&looks, sheet),
        "legend": sheet.add_legend(legend),
        "first": first,
    });
    LevelData { fields, timelines }
}

fn floors(looks: &Looks) -> Vec<Value> {
    let plan = &looks.plan;
    let floor = |floor| {
        let area = plan.floor(floor);
        let corner = (area.left, area.top);
        json!({"name": plan.floor_name(floor), "corner": corner, "rulers": plan.rulers(area)})
    };
    (0..plan.floor_count()).map(floor).collect()
}

fn tile_looks(
    looks: &Looks,
    tiles: &BTreeSet<Tile>,
    sheet: &mut SpriteSheet,
) -> BTreeMap<usize, Value> {
    let mut tile_looks = BTreeMap::new();
    for &tile in tiles {
        let look = looks.of(tile);
        let ground = if look.is_bare_wall() { "wall" } else { "floor" };
        let fields = json!({
            "glyph": looks.level.legend().tile(tile).glyph(),
            "noun": look.noun,
            "details": unquoted(&look.details),
            "color": look.color.to_string(),
            "ground": look.is_ground.then_some(ground),
            "shut": sheet.add(&sprite::sample(look, false)),
            "open": look.is_barrier.then(|| sheet.add(&sprite::thing(look, true))),
            "rim": look.is_marked_ground().then(|| sheet.add(&sprite::covered_ground(look))),
            "isUnderfoot": look.is_underfoot(),
        });
        tile_looks.insert(tile.index(), fields);
    }
    tile_looks
}

fn overlay_look(looks: &Looks, overlay: &Overlay, sheet: &mut SpriteSheet) -> Value {
    let color = overlay.things.last().map(|&(tile, _)| looks.of(tile).color);
    let color = color.or(overlay.is_watched.then_some(Rgb::AMBER));
    json!({
        "sprite": sheet.add(&sprite::overlay(looks, overlay)),
        "details": unquoted(&overlay.in_words(looks)),
        "color": color.map(|color| color.to_string()),
    })
}

fn walkers(looks: &Looks, sheet: &mut SpriteSheet) -> Vec<Value> {
    let start = looks.level.start();
    let mut walkers = Vec::new();
    for (index, cell) in start.walkers().enumerate() {
        let number = (start.walkers().len() > 1).then_some(index + 1);
        let sprite = sheet.add(&sprite::walker(number, None));
        walkers.push(json!({"at": cell.map(|cell| looks.plan.square(cell)), "sprite": sprite}));
    }
    walkers
}

/// The names of cells, if the level's reader has names of its own for them.
fn places(looks: &Looks) -> BTreeMap<usize, String> {
    let Some(names) = looks.level.position_names() else { return BTreeMap::new() };
    let grid = looks.level.grid();
    let is_named = |&(_, tile): &(_, Tile)| grid.area() <= MAX_PLACES || !looks.of(tile).is_ground;
    let named = grid.iter().filter(is_named).take(MAX_PLACES);
    named.map(|(cell, _)| (grid.index(cell), printable(&names.describe(cell)).into())).collect()
}

/// A tile's number as one character, stepping over the surrogates.
fn letter(tile: Tile) -> char {
    let number = u32::from(tile.0);
    char::from_u32(if number < 0xd800 { number } else { number + 0x800 }).unwrap_or_default()
}
