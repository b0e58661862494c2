//! The map at one moment of a reel, as figures one unit to the cell.

use std::collections::{BTreeMap, BTreeSet};

use super::color::Paint;
use super::drawing::{Layer, Shape, Text};
use super::look::Looks;
use super::path::{Path, Point};
use super::reel::{Flag, Frame, Link, Spot, Status, spot};
use super::story::goal_flag;
use super::{sprite, track};
use crate::model::{Direction, Grid, Position, Tile};
use crate::rule::Role;

/// On a map of more cells, round corners and shadows would be too small to see.
const MAX_CELLS_IN_DETAIL: usize = 2500;

pub(super) struct Stage<'a> {
    looks: &'a Looks<'a>,
    pub(super) grid: Grid,
    pub(super) walkers: Vec<Option<Spot>>,
    /// For each walker, the way it came.
    tracks: Vec<Vec<(Spot, Link)>>,
    /// By cell: the round that reached it.
    rounds: Vec<Option<u32>>,
    pub(super) status: &'a Status,
    pub(super) flags: BTreeMap<Position, Flag>,
}

fn corner((x, y): Spot) -> Point {
    (x as f32, y as f32)
}

impl<'a> Stage<'a> {
    pub(super) fn new(looks: &'a Looks, status: &'a Status) -> Self {
        let grid = looks.level.grid().clone();
        let walkers: Vec<_> = looks.level.start().walkers().map(|at| at.map(spot)).collect();
        let tracks =
            walkers.iter().map(|at| at.iter().map(|&at| (at, Link::Unseen)).collect()).collect();
        Self {
            looks,
            rounds: vec![None; grid.area()],
            grid,
            walkers,
            tracks,
            status,
            flags: BTreeMap::new(),
        }
    }

    /// Adds the track and the flood of `frame`, and leaves everything where it was.
    pub(super) fn trace(&mut self, frame: &Frame, status: &Status) {
        frame.by.iter().for_each(|by| self.tracks[by.walker].extend(&frame.hops));
        frame.flooded.iter().for_each(|&at| {
            self.rounds[self.grid.index(at)] = status.round.map(|round| round as u32)
        });
    }

    pub(super) fn advance(&mut self, frame: &Frame, status: &'a Status) {
        self.trace(frame, status);
        self.status = status;
        frame.changes.iter().for_each(|&(at, tile)| self.grid.set(at, tile));
        frame
            .by
            .iter()
            .zip(frame.hops.last())
            .for_each(|(by, &(at, _))| self.walkers[by.walker] = Some(at));
    }

    /// `hops` is the length of the whole track, over which its colour runs.
    pub(super) fn draw(&self, layer: &mut Layer, hops: usize) {
        let (width, height) = (self.grid.width() as usize, self.grid.height() as usize);
        let is_detailed = self.grid.area() <= MAX_CELLS_IN_DETAIL;
        let radius = if is_detailed { 0.2 } else { 0.0 };
        layer.add(Shape::Fill(
            Path::rectangle((0.0, 0.0), (width as f32, height as f32), radius),
            Paint::FLOOR,
        ));
        for hue in
            self.rounds.iter().flatten().map(|round| round % Paint::ROUNDS).collect::<BTreeSet<_>>()
        {
            let area = Path::around(
                width,
                height,
                |cell| self.rounds[cell].is_some_and(|round| round % Paint::ROUNDS == hue),
                0.0,
            );
            if is_detailed {
                // The tint must reach under the round corners of the walls.
                layer.add(Shape::Stroke(area.clone(), Paint::round(hue as usize), 0.14));
            }
            layer.add(Shape::Fill(area, Paint::round(hue as usize)));
        }
        let is_wall = |cell| {
            Some(self.looks.of(self.grid.tile(cell)))
                .is_some_and(|look| look.is_ground && look.role == Role::Wall)
        };
        let walls = Path::around(width, height, is_wall, radius);
        if is_detailed {
            layer.add(Shape::Fill(walls.clone().mapped(|(x, y)| (x, y + 0.14)), Paint::WALL_SIDE));
        }
        layer.add(Shape::Fill(walls, Paint::WALL));
        if is_detailed {
            self.number_rounds(layer);
        }
        let is_underfoot = |tile: &Tile| {
            matches!(self.looks.of(*tile).role, Role::Floor | Role::Ice | Role::Conveyor)
        };
        let things = gather(self.grid.iter().filter(|&(_, tile)| !self.looks.of(tile).is_ground));
        let (low, high): (Vec<_>, Vec<_>) =
            things.into_iter().partition(|(tile, _)| is_underfoot(tile));
        let stamp = |layer: &mut Layer, (tile, cells)| {
            layer
                .stamp(sprite::thing(self.looks.of(tile), self.status.open.contains(&tile)), cells);
        };
        low.into_iter().for_each(|thing| stamp(layer, thing));
        self.tracks
            .iter()
            .flat_map(|track| track::shapes(track, hops))
            .for_each(|shape| layer.add(shape));
        high.into_iter().for_each(|thing| stamp(layer, thing));
        for (index, at) in self.walkers.iter().enumerate() {
            let (number, heading) =
                ((self.walkers.len() > 1).then_some(index + 1), self.status.heading);
            layer.stamp(
                sprite::walker(number, heading.filter(|_| index == 0)),
                at.map(corner).into_iter().collect(),
            );
        }
        for (flag, cells) in gather(
            self.flags.iter().map(|(&at, &flag)| (at, flag)).chain(goal_flag(self.looks.level)),
        ) {
            layer.stamp(sprite::flag(flag), cells);
        }
    }

    /// Writes its round on each patch of floor, for those who cannot tell the tints apart.
    fn number_rounds(&self, layer: &mut Layer) {
        let (grid, mut left) = (&self.grid, self.rounds.clone());
        for seed in 0..left.len() {
            let Some(round) = left[seed].take() else { continue };
            let (mut patch, mut next) = (vec![grid.position(seed)], 0);
            while let Some(&at) = patch.get(next) {
                let near = Direction::ORTHOGONAL
                    .into_iter()
                    .map(|way| at.offset(way))
                    .filter(|&near| grid.contains(near));
                patch.extend(near.filter(|&near| {
                    left[grid.index(near)].take_if(|other| *other == round).is_some()
                }));
                next += 1;
            }
            let start = self.looks.level.grid();
            let is_free = |at: &&Position| {
                self.looks.of(start.tile(start.index(**at))).is_ground
                    && !self.walkers.contains(&Some(spot(**at)))
            };
            // A number waits for its round to end, or it would move as the flood spreads.
            if let Some(&at) =
                patch.iter().find(is_free).filter(|_| self.status.round != Some(round as usize))
            {
                let paint = Paint::round(round as usize).mixed(Paint::INK, 0.7);
                layer.stamp(
                    vec![Text::label(&(round + 1).to_string(), (10.0, 10.8), 10.0, paint)],
                    vec![corner(spot(at))],
                );
            }
        }
    }
}

fn gather<K: Ord>(cells: impl Iterator<Item = (Position, K)>) -> BTreeMap<K, Vec<Point>> {
    let mut kinds: BTreeMap<K, Vec<Point>> = BTreeMap::new();
    cells.for_each(|(at, kind)| kinds.entry(kind).or_default().push(corner(spot(at))));
    kinds
}
