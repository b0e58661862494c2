//! The rounds as a timeline.
//!
//! The checker says which round reaches each cell. To show a round spreading, its cells are split
//! into *waves* by their distance from what was reached before, and each wave is one frame. A last
//! frame takes what the round has found.

use fixedbitset::FixedBitSet;

use super::analysis::RoundSummary;
use super::look::Looks;
use super::timeline::{FrameDelta, Situation, Timeline};
use crate::model::{Direction, Position};
use crate::reach::distances;
use crate::rule::Role;
use crate::ruleset::Level;

pub(super) fn rounds_timeline(looks: &Looks, rounds: &[RoundSummary]) -> Timeline {
    let level = looks.level;
    let mut timeline = Timeline::still(looks);
    let grid = level.grid();
    let time = level.start().time();
    let mut shown = FixedBitSet::with_capacity(grid.area());
    let mut due = shown.clone();
    for (index, round) in rounds.iter().enumerate() {
        // No door is listed as open, as a door is drawn open once its own cell is reached.
        let during = Situation { round: Some(index), ..Situation::default() };
        let situation = timeline.situations.insert_full(during).0;
        for reached in waves(level, &round.cells, &mut shown, &mut due) {
            timeline.frames.push(FrameDelta { reached, situation, time, ..FrameDelta::default() });
        }
        let is_taken =
            |cell: &&Position| matches!(looks.at_start(**cell).role, Role::Key | Role::Treasure);
        let taken = round.found.iter().filter(is_taken);
        timeline.frames.push(FrameDelta {
            tiles: taken
                .map(|&cell| (cell, looks.level.legend().left_by(grid.tile(grid.index(cell)))))
                .collect(),
            items: round.items.clone(),
            situation,
            time,
            ..FrameDelta::default()
        });
    }
    timeline
}

/// Splits `cells` by their distance from the start, the outside, or a cell in `shown`, to which
/// they are then added. `due` is working space, empty before and after.
fn waves(
    level: &Level,
    cells: &[Position],
    shown: &mut FixedBitSet,
    due: &mut FixedBitSet,
) -> Vec<Vec<Position>> {
    // A movement with only actions of its own has no directions, and is shown spreading evenly.
    let mut topology = level.topology().clone();
    if topology.directions().is_empty() {
        topology = topology.with_directions(&Direction::ORTHOGONAL);
    }
    let index = |cell| topology.place(cell).index();
    let is_source = |cell: &Position| {
        let comes_from_shown = |direction: &Direction| {
            let before = topology.step(*cell, direction.reversed());
            before.is_some_and(|place| place == Position::OUTSIDE || shown.contains(index(place)))
        };
        level.start().walkers.contains(cell) || topology.directions().iter().any(comes_from_shown)
    };
    let sources: Vec<Position> = cells.iter().copied().filter(is_source).collect();
    due.extend(cells.iter().map(|&cell| index(cell)));
    let mut claim = |cell| {
        let is_due = due.contains(index(cell));
        due.remove(index(cell));
        is_due
    };
    let mut waves = distances(&topology, sources, &mut claim);
    // A jump can reach cells that no step does.
    for &cell in cells {
        waves.extend(distances(&topology, [cell], &mut claim));
    }
    shown.extend(cells.iter().map(|&cell| index(cell)));
    waves
}
