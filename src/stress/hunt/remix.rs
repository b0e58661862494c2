//! Smaller relatives of a failing case, for when no single cut keeps the failure.

use super::lanes::tiny;
use crate::model::{Position, Tile};
use crate::random::Random;
use crate::ruleset::Case;
use crate::stress::case::grid_of;
use crate::stress::paint::Style;
use crate::stress::problem::Problem;

/// A valid case with fewer cells than `case`, unless this draw gave none.
pub(super) fn remix(problem: &Problem, case: &Case, random: &mut Random) -> Option<Case> {
    let size = tiny(problem, random);
    let things = things_in(problem, case);
    let mut smaller = match random.index(8) {
        0 => problem.draw(random, size, Style::Noise, 0)?,
        1..=4 if case.grid.area() <= 400 => {
            stirred(problem, squeezed(problem, case, random), &things, random)
        }
        _ => {
            let walls = random.one_of([0, 30, 50, 70]);
            let share = random.one_of([30, 60, 90]);
            let mut tile = |_| match (random.percent(walls), random.percent(share)) {
                (true, _) => problem.palette.wall,
                (false, true) => random.pick(&things).unwrap_or(problem.palette.floor),
                (false, false) => problem.palette.floor,
            };
            let blank = Case::of_grid(grid_of(size.0, size.1, &mut tile), &problem.rules);
            let mut small =
                Case { numbers: case.numbers.clone(), keys: case.keys.clone(), ..blank };
            problem.details.draw_lists(&mut small, false, random);
            small
        }
    };
    // A key in the key line needs no cell, nor a way to it.
    for lock in problem.palette.locks.iter().filter(|lock| lock.can_be_held && case.uses(lock)) {
        let room = problem
            .rules
            .legend()
            .carry_limit
            .and_then(|limit| limit.constant())
            .is_none_or(|limit| smaller.keys.len() < limit as usize);
        if room && !smaller.keys.contains(&lock.item) && random.percent(50) {
            smaller.keys.push(lock.item);
        }
    }
    if random.percent(30) {
        problem.details.draw_numbers(&mut smaller, false, random);
    }
    problem.mended(smaller, random).filter(|smaller| smaller.grid.area() < case.grid.area())
}

/// The kinds of thing in `case`.
fn things_in(problem: &Problem, case: &Case) -> Vec<Tile> {
    let legend = problem.rules.legend();
    let palette = &problem.palette;
    let counts = case.grid.tile_counts(legend.tiles.len());
    let present = legend.bound().map(|(tile, _)| tile).filter(|tile| counts[tile.index()] > 0);
    present
        .filter(|&tile| {
            tile != palette.floor && tile != palette.wall && Some(tile) != palette.start
        })
        .collect()
}

/// Takes out a few crooked lines of cells, which shortens a corridor that no straight cut can.
fn squeezed(problem: &Problem, case: &Case, random: &mut Random) -> Case {
    let mut case = case.clone();
    for _ in 0..random.one_of([1, 1, 2, 3, 5]) {
        let (height, width) = case.size();
        let is_upright = random.percent(50);
        let size = if is_upright { (height, width - 1) } else { (height - 1, width) };
        if problem.fit(size) != size {
            continue;
        }
        let (length, last) = if is_upright { (height, width - 1) } else { (width, height - 1) };
        let mut at = random.between(0, last);
        let mut wander = |_| {
            at = if random.percent(40) { random.between(0, last) } else { at };
            at
        };
        let seam: Vec<u32> = (0..length).map(&mut wander).collect();
        case = case.resized(size, |Position { row, column }| match is_upright {
            true => Position::new(row, column + u32::from(column >= seam[row as usize])),
            false => Position::new(row + u32::from(row >= seam[column as usize]), column),
        });
    }
    case
}

/// Redraws a few cells.
fn stirred(problem: &Problem, mut case: Case, things: &[Tile], random: &mut Random) -> Case {
    for _ in 0..random.index(4) {
        let thing = random.pick(things).unwrap_or(problem.palette.floor);
        let cell = case.grid.position(random.index(case.grid.area()));
        case.grid
            .set(cell, random.one_of([thing, thing, problem.palette.wall, problem.palette.floor]));
    }
    case
}
