//! One frame of the map, or a part of it, as figures.

use std::collections::{BTreeMap, BTreeSet};

use super::color::Paint;
use super::drawing::{FigureGroup, Primitive, TextAnchor, TextRun};
use super::floor_plan::{Square, SquareRect, ruler_interval, widest};
use super::frame_state::FrameState;
use super::mark::CellMark;
use super::outline::{Outline, Point};
use super::wrap::shortened;
use super::{sprite, track};
use crate::collections::{IndexMap, Map};
use crate::model::{Direction, Position};
use crate::reach::components;

/// On a map of more cells, round corners and shadows would be too small to see.
const MAX_CELLS_IN_DETAIL: i32 = 2500;
/// Where cells have fewer pixels than this, only the first few marks of a finding are numbered.
const SMALLEST_CELL_ALWAYS_NUMBERED: f32 = 24.0;
const NUMBERS_ON_SMALL_CELLS: usize = 3;
const RULER_TEXT: f32 = 11.0;

/// A part of the map, and where it lies in a picture.
pub(super) struct Viewport {
    pub(super) area: SquareRect,
    /// The top left corner of `area`, in pixels.
    pub(super) corner: Point,
    /// The side of a square, in pixels.
    pub(super) cell_size: f32,
    pub(super) has_rulers: bool,
}

impl Viewport {
    /// The top left corner of a square, in pixels.
    pub(super) fn pixel(&self, (x, y): Square) -> Point {
        (
            self.corner.0 + (x - self.area.left) as f32 * self.cell_size,
            self.corner.1 + (y - self.area.top) as f32 * self.cell_size,
        )
    }
}

/// What fills a square under the things on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    /// The gap between floors.
    Nothing,
    Floor,
    /// Floor in the tint of this number.
    Round(u8),
    Wall,
}

/// What a picture adds to every frame of its map.
pub(super) struct Annotations {
    pub(super) marks: Vec<CellMark>,
    /// The cells that have each lowest cost, where the goal asks for that of each cell.
    pub(super) cell_costs: BTreeMap<u64, Vec<Position>>,
    /// The length of the whole track, over which its colour runs.
    pub(super) hop_count: usize,
}

pub(super) fn map_figures(
    state: &FrameState,
    annotations: &Annotations,
    viewport: &Viewport,
) -> Vec<FigureGroup> {
    let plan = &state.looks.plan;
    let area = viewport.area;
    let mut map = FigureGroup::new(viewport.pixel((0, 0)), viewport.cell_size);
    draw_ground(&mut map, state, area);

    draw_things(&mut map, state, annotations.hop_count, viewport);
    for (&cost, cells) in &annotations.cell_costs {
        let squares = cells.iter().map(|&cell| plan.square(cell));
        map.stamp(
            sprite::cost_tag(cost),
            squares.filter(|&it| area.contains(it)).map(point).collect(),
        );
    }

    let marks: Vec<(Square, &CellMark)> = annotations
        .marks
        .iter()
        .map(|mark| (plan.square(mark.cell), mark))
        .filter(|&(square, _)| area.contains(square))
        .collect();
    let mut frames: BTreeMap<_, BTreeSet<Square>> = BTreeMap::new();
    for &(square, mark) in &marks {
        frames.entry(mark.kind).or_default().insert(square);
    }
    for (kind, squares) in frames {
        map.stamp(sprite::mark_frame(kind), squares.into_iter().map(point).collect());
    }
    vec![map, margins(state, viewport), mark_numbers(&marks, viewport)]
}

/// Draws the tiles, the tracks, what moves by itself and the walkers, from back to front.
fn draw_things(map: &mut FigureGroup, state: &FrameState, hop_count: usize, viewport: &Viewport) {
    let looks = state.looks;
    let plan = &looks.plan;
    let area = viewport.area;
    let overlays = state.overlays();
    let mut things: BTreeMap<_, Vec<Point>> = BTreeMap::new();
    let mut covered_grounds: BTreeMap<_, Vec<Point>> = BTreeMap::new();
    let mut movers: IndexMap<_, Vec<Point>> = IndexMap::default();
    for square in area.squares() {
        let Some(cell) = plan.cell(square) else { continue };
        if !state.look(cell).is_ground {
            things.entry((state.tile(cell), state.is_open(cell))).or_default().push(point(square));
        }
        if let Some(ground) = looks.ground_under(cell, state.tile(cell)) {
            covered_grounds.entry(ground).or_default().push(point(square));
        }
        let overlay = overlays.at(cell);
        if !overlay.is_empty() {
            movers.entry(overlay).or_default().push(point(square));
        }
    }
    let (underfoot, upright): (Vec<_>, Vec<_>) =
        things.into_iter().partition(|((tile, _), _)| looks.of(*tile).is_underfoot());
    // A track runs over what is underfoot, but under its labels.
    let mut labels = Vec::new();
    for ((tile, is_open), points) in underfoot {
        let mut sprite = sprite::thing(looks.of(tile), is_open);
        if let Some(label) = sprite.pop_if(|last| matches!(last, Primitive::Text(_))) {
            labels.push((vec![label], points.clone()));
        }
        map.stamp(sprite, points);
    }
    for &(cell, block) in &state.final_blocks {
        if area.contains(plan.square(cell)) {
            map.stamp(sprite::ghost(looks.of(block)), vec![point(plan.square(cell))]);
        }
    }
    // The whole map has the outside round it, and a close-up ends at its edge.
    let visible = if area == plan.bounds() { area.grown(1) } else { area };
    for hops in &state.tracks {
        for line in track::lines(hops, hop_count, visible, viewport.cell_size) {
            map.add(line);
        }
    }
    for (label, points) in labels {
        map.stamp(label, points);
    }
    for ((tile, is_open), points) in upright {
        map.stamp(sprite::thing(looks.of(tile), is_open), points);
    }
    for (ground, points) in covered_grounds {
        map.stamp(sprite::covered_ground(looks.of(ground)), points);
    }
    for (overlay, points) in movers {
        map.stamp(sprite::overlay(looks, &overlay), points);
    }
    for (walker, square) in state.walkers.iter().enumerate() {
        if let Some(square) = square.filter(|&square| visible.contains(square)) {
            let heading = state.situation.heading.filter(|_| walker == 0);
            map.stamp(sprite::walker(state.walker_number(walker), heading), vec![point(square)]);
            if state.situation.is_lost {
                map.stamp(sprite::mover_ring(true), vec![point(square)]);
            }
        }
    }
}

fn point((x, y): Square) -> Point {
    (x as f32, y as f32)
}

/// Draws the floor, the tints of the rounds and the walls.
fn draw_ground(map: &mut FigureGroup, state: &FrameState, area: SquareRect) {
    let ground_at = |square| match state.looks.plan.cell(square) {
        None => Ground::Nothing,
        Some(cell) if state.look(cell).is_bare_wall() => Ground::Wall,
        Some(cell) => match state.round(cell) {
            Some(round) => Ground::Round((round % Paint::ROUND_TINTS) as u8),
            None => Ground::Floor,
        },
    };
    let ground: Vec<Ground> = area.squares().map(ground_at).collect();
    let is_detailed = area.width * area.height <= MAX_CELLS_IN_DETAIL;
    let radius = if is_detailed { 0.2 } else { 0.0 };
    let outline = |is_inside: &dyn Fn(Ground) -> bool, radius| {
        let size = (area.width as usize, area.height as usize);
        Outline::around(size, |index| is_inside(ground[index]), radius)
            .mapped(|(x, y)| (x + area.left as f32, y + area.top as f32))
    };
    map.add(Primitive::Fill(outline(&|kind| kind != Ground::Nothing, radius), Paint::FLOOR));
    for tint in 0..Paint::ROUND_TINTS as u8 {
        if !ground.contains(&Ground::Round(tint)) {
            continue;
        }
        let tinted = outline(&|kind| kind == Ground::Round(tint), 0.0);
        if is_detailed {
            // The tint must reach under the round corners of the walls.
            map.add(Primitive::Stroke(tinted.clone(), Paint::round(tint.into()), 0.14));
        }
        map.add(Primitive::Fill(tinted, Paint::round(tint.into())));
    }
    let walls = outline(&|kind| kind == Ground::Wall, radius);
    if is_detailed {
        map.add(Primitive::Fill(walls.clone().mapped(|(x, y)| (x, y + 0.14)), Paint::WALL_SIDE));
    }
    map.add(Primitive::Fill(walls, Paint::WALL));
    if is_detailed && area == state.looks.plan.bounds() {
        number_rounds(map, state);
    }
}

/// Writes its round on each patch of floor, for those who cannot tell the tints apart.
fn number_rounds(map: &mut FigureGroup, state: &FrameState) {
    let looks = state.looks;
    let adjacency = looks.level.topology().with_directions(&Direction::ORTHOGONAL);
    let is_free = |cell: &&Position| {
        looks.at_start(**cell).is_ground
            && !state.walkers.contains(&Some(looks.plan.square(**cell)))
    };
    let number_patch = |round: u32, patch: &[Position]| {
        // A number waits for its round to end, or it would move as the round spreads.
        if state.situation.round != Some(round as usize)
            && let Some(&cell) = patch.iter().find(is_free)
        {
            let paint = Paint::round(round as usize).mixed(Paint::INK, 0.7);
            let number = TextRun::label(&(round + 1).to_string(), (10.0, 10.8), 10.0, paint);
            map.stamp(vec![number], vec![point(looks.plan.square(cell))]);
        }
    };
    components(&adjacency, |index| state.rounds[index], number_patch);
}

/// The names and the rulers of the floors in view.
fn margins(state: &FrameState, viewport: &Viewport) -> FigureGroup {
    let plan = &state.looks.plan;
    let mut group = FigureGroup::new((0.0, 0.0), 1.0);
    if viewport.area != plan.bounds() {
        draw_rulers(&mut group, state, viewport, viewport.area);
        return group;
    }
    for floor in 0..plan.floor_count() {
        let area = plan.floor(floor);
        if viewport.has_rulers {
            draw_rulers(&mut group, state, viewport, area);
        }
        if let Some(name) = plan.floor_name(floor) {
            let (x, y) = viewport.pixel((area.left, area.top));
            let above = if viewport.has_rulers { 21.0 } else { 7.0 };
            let room = (area.width + 2) as f32 * viewport.cell_size / 8.0;
            let name = TextRun::new(shortened(&name, room as usize), (x, y - above), 13.0);
            group.add(name.bold().into());
        }
    }
    group
}

/// Numbers the columns above `area`, and the rows to its left.
fn draw_rulers(group: &mut FigureGroup, state: &FrameState, viewport: &Viewport, area: SquareRect) {
    let Some(rulers) = state.looks.plan.rulers(area) else { return };
    let (left, top) = viewport.pixel((area.left, area.top));
    let middle = |index: usize| (index as f32 + 0.5) * viewport.cell_size;
    let mut write = |number: i64, at, anchor| {
        let text = TextRun::new(number.to_string(), at, RULER_TEXT);
        group.add(TextRun { paint: Paint::MUTED, anchor, ..text }.into());
    };
    let room = TextRun::room(&widest(&rulers.columns), RULER_TEXT) + 8.0;
    let interval = ruler_interval(room / viewport.cell_size);
    for (index, &column) in rulers.columns.iter().enumerate() {
        if column % interval == 0 {
            write(column, (left + middle(index), top - 6.0), TextAnchor::Middle);
        }
    }
    let interval = ruler_interval((RULER_TEXT + 5.0) / viewport.cell_size);
    for (index, &row) in rulers.rows.iter().enumerate() {
        if row % interval == 0 {
            write(row, (left - 6.0, top + middle(index) + 4.0), TextAnchor::End);
        }
    }
}

/// The numbers of `marks`, at their top right corners. They stay legible however small a cell is.
fn mark_numbers(marks: &[(Square, &CellMark)], viewport: &Viewport) -> FigureGroup {
    let size = (0.45 * viewport.cell_size).clamp(16.0, 20.0).floor();
    let has_room = viewport.cell_size >= SMALLEST_CELL_ALWAYS_NUMBERED;
    let mut numbers_at: Map<Square, Vec<usize>> = Map::default();
    let mut stamps: BTreeMap<_, Vec<Point>> = BTreeMap::new();
    for &(square, mark) in marks {
        let Some(number) = mark.number else { continue };
        let points = stamps.entry((number, mark.kind)).or_default();
        let numbers = numbers_at.entry(square).or_default();
        if numbers.contains(&number) || !has_room && points.len() >= NUMBERS_ON_SMALL_CELLS {
            continue;
        }
        // Further numbers of one cell line up to the left of the first.
        let (right, top) = viewport.pixel((square.0 + 1, square.1));
        let left = right - (0.6 + 0.9 * numbers.len() as f32) * size;
        points.push((left / size, top / size - 0.4));
        numbers.push(number);
    }
    let mut group = FigureGroup::new((0.0, 0.0), size);
    for ((number, kind), points) in stamps {
        group.stamp(sprite::mark_number(kind, number), points);
    }
    group
}
