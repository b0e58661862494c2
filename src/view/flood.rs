//! The rounds as a reel. The check says which round reaches a cell; the waves only give it an order.

use super::look::Looks;
use super::reel::{Frame, Reel, Status};
use super::story::Round;
use crate::error::Error;
use crate::model::{Direction, Position};
use crate::rule::Role;
use crate::ruleset::Level;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Water {
    Dry,
    /// Reached in this round, but by no wave yet.
    Due,
    Wet,
}

impl Reel {
    pub(super) fn flood(looks: &Looks, rounds: &[Round]) -> Result<Self, Error> {
        let (level, grid, mut reel) = (looks.level, looks.level.grid(), Self::still(looks));
        let (mut water, mut held) = (vec![Water::Dry; grid.area()], level.start().inventory());
        let is_taken = |at: &&Position| {
            matches!(looks.of(grid.tile(grid.index(**at))).role, Role::Key | Role::Treasure)
        };
        for (index, round) in rounds.iter().enumerate() {
            let open = looks.open_tiles(held);
            let during =
                Status { held: looks.held(held), open, round: Some(index), ..Status::default() };
            let after = Status { held: looks.held(&round.held), ..during.clone() };
            let status = reel.statuses.len();
            [during, after].into_iter().try_for_each(|status| reel.note(status))?;
            let waves = waves(level, &round.cells, &mut water);
            reel.frames.extend(waves.into_iter().map(|flooded| Frame {
                flooded,
                status,
                ..Frame::default()
            }));
            let changes =
                round.found.iter().filter(is_taken).map(|&at| (at, level.legend().floor)).collect();
            reel.frames.push(Frame { changes, status: status + 1, ..Frame::default() });
            held = &round.held;
        }
        Ok(reel)
    }
}

/// `cells` by their distance from the start, the outside or an earlier round.
fn waves(level: &Level, cells: &[Position], water: &mut [Water]) -> Vec<Vec<Position>> {
    let grid = level.grid();
    let around =
        |at: &Position| Direction::ORTHOGONAL.map(|way| level.topology().neighbor(*at, way));
    cells.iter().for_each(|&at| water[grid.index(at)] = Water::Due);
    let is_shore = |near: &Option<Position>| {
        near.map_or(level.topology().has_outside(), |at| water[grid.index(at)] == Water::Wet)
    };
    let is_source =
        |at: &Position| level.start.walkers.contains(at) || around(at).iter().any(is_shore);
    let mut wave: Vec<Position> = cells.iter().copied().filter(is_source).collect();
    let (mut waves, mut strays) = (Vec::new(), cells.iter().copied());
    loop {
        wave.retain(|&at| {
            let is_due = water[grid.index(at)] == Water::Due;
            if is_due {
                water[grid.index(at)] = Water::Wet;
            }
            is_due
        });
        if !wave.is_empty() {
            let next = wave.iter().flat_map(around).flatten().collect();
            waves.push(std::mem::replace(&mut wave, next));
        } else if let Some(stray) = strays.find(|&at| water[grid.index(at)] == Water::Due) {
            // Jumps and leaps reach cells that touch no other.
            wave.push(stray);
        } else {
            return waves;
        }
    }
}
