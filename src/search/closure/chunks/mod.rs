//! The flood, a row of 63 cells at a time, for the four plain directions and tiles that fit in a
//! byte.
//!
//! The grid is cut into *chunks* of 64 rows and 63 columns. A chunk holds sets of its cells as
//! bitboards, with one word for each row. It is flooded as far as it can be, and then *seeds* the
//! cells of its neighbours that adjoin those that it has flooded. A queue holds the chunks that
//! have seeds to follow.
//!
//! A chunk is *classified*, by looking up its tiles, when the flood first comes to it. Once a tile
//! has opened, the chunk is *stale*, and its rows with shut cells are classified again: when it is
//! next visited, or else when the queue is empty.
//!
//! The time is linear in the cells reached, plus a pass over the rows with shut cells for each
//! round of keys. On open ground a step floods a whole row, and in a maze at least one cell.

mod chunk;
mod flood;
mod grid;

use flood::ChunkFlood;
pub(super) use grid::ByteGrid;

use super::FloodState;
use crate::budget::Meter;
use crate::model::Position;
use crate::ruleset::Level;
use crate::search::Stop;
use crate::simd::{Instructions, Kernel, Vectors};

/// Floods `level`, whose tiles are `grid`, into `state`, and says whether the flood reached the
/// goal's cell.
pub(super) fn flood(
    level: &Level,
    grid: ByteGrid,
    vectors: Vectors,
    state: &mut FloodState,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    meter.check(ChunkFlood::bytes_for(grid))?;
    vectors.run(FloodKernel { level, grid, state, meter })
}

struct FloodKernel<'a, 'level, 'budget> {
    level: &'a Level,
    grid: ByteGrid<'a>,
    state: &'a mut FloodState<'level>,
    meter: &'a mut Meter<'budget>,
}

impl Kernel for FloodKernel<'_, '_, '_> {
    type Output = Result<bool, Stop>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Self::Output {
        let Self { level, grid, state, meter } = self;
        let mut flood = ChunkFlood::new(grid);
        let mut reached_outside = false;
        for &walker in &level.start.walkers {
            if walker == Position::OUTSIDE {
                reached_outside = true;
            } else {
                flood.seed_cell(walker);
            }
        }
        // This runs twice if the walkers start on the map and find their way off it.
        loop {
            if reached_outside {
                flood.seed_border();
            }
            flood.spread(state, meter, instructions)?;
            if reached_outside || !level.topology().has_outside() || !flood.has_reached_border() {
                break;
            }
            reached_outside = true;
        }
        state.count_marked_cells(flood.marked_cells_reached());
        Ok(level.goal.cell().is_some_and(|goal| flood.has_reached(goal)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::ruleset::RuleSet;
    use crate::search::Job;
    use crate::search::closure::cells;

    /// A building of scattered cells, or of long upright corridors with a few gaps between them.
    fn building(random: &mut fastrand::Rng, height: usize, width: usize) -> String {
        let has_corridors = random.bool();
        let mut text = format!("{height} {width}\n");
        for _ in 0..height {
            for column in 0..width {
                let walls = match (has_corridors, column % 2) {
                    (false, _) => 330,
                    (true, 0) => 975,
                    (true, _) => 5,
                };
                text.push(match random.u32(..1000) {
                    draw if draw < walls => '*',
                    990.. => random.char('A'..='H'),
                    988.. => random.char('a'..='g'),
                    975.. => '$',
                    _ => '.',
                });
            }
            text.push('\n');
        }
        text + "0\n"
    }

    /// Whether the goal is reached, and the documents and keys that are held, after `flood`.
    fn outcome(
        level: &Level,
        flood: impl FnOnce(&mut FloodState, &mut Meter) -> Result<bool, Stop>,
    ) -> Option<(bool, u64, usize)> {
        let mut state = FloodState::at_start(&Job::new(level, false)).ok()?;
        let reached_goal = flood(&mut state, &mut Meter::new(&Budget::new())).ok()?;
        Some((reached_goal, state.total(&level.goal), state.inventory().keys.len()))
    }

    #[test]
    fn every_vector_path_reaches_what_the_flood_of_single_cells_does() {
        let rules = RuleSet::load("boj9328").unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut goals = [0; 2];
        let sides = [1, 5, 62, 63, 64, 65, 130];
        for (height, width) in sides.into_iter().flat_map(|height| sides.map(|w| (height, w))) {
            let mut level = rules.level(&building(&mut random, height, width)).unwrap();
            let cell = |random: &mut fastrand::Rng| {
                Position::new(random.u32(..height as u32), random.u32(..width as u32))
            };
            let start = Some(cell(&mut random)).filter(|&start| {
                level.grid().get(start).is_some_and(|tile| tile.index() == usize::from(b'.'))
            });
            level.relocate(start, Some(cell(&mut random)));

            let expected = outcome(&level, |state, meter| cells::flood(&level, state, meter));
            goals[usize::from(expected.unwrap().0)] += 1;
            let grid = ByteGrid::of(&level).unwrap();
            for path in Vectors::available() {
                let found = outcome(&level, |state, meter| flood(&level, grid, path, state, meter));
                assert_eq!(found, expected, "{height} x {width} on {path:?}");
            }
        }
        assert!(goals.iter().all(|&count| count >= 10), "the goals were {goals:?}");
    }
}
