//! The flood, a row of 63 cells at a time: for the four plain directions and tiles that fit in a byte.
//!
//! The grid is cut into panels, each a few words a row. A panel is flooded by sweeps down and up,
//! and spills over its edges into a queue of panels. Rows with shut doors are read again once some
//! door has opened: when their panel is visited, or else when the queue has run dry.

mod flood;
mod panel;

use flood::Flood;

use super::ledger::Ledger;
use crate::budget::Meter;
use crate::model::{Cells, Direction, Position};
use crate::ruleset::Level;
use crate::search::Stop;
use crate::simd::{Instructions, Kernel, Vectors};

/// The level's cells, if this flood can take them.
pub(super) fn cells_of(level: &Level) -> Option<&[u8]> {
    let (movement, grid) = (level.movement(), level.grid());
    let is_plain = !movement.wraps() && Direction::are_orthogonal(movement.directions());
    // A long thin grid would be mostly margin.
    let is_thin = grid.height().min(grid.width()) < 16 && grid.area() > 1 << 16;
    match grid.cells() {
        Cells::Narrow(cells) if is_plain && !is_thin => Some(cells),
        _ => None,
    }
}

/// Floods `level` into `ledger`, and says whether the flood reached `goal`.
pub(super) fn flood(
    level: &Level,
    cells: &[u8],
    ledger: &mut Ledger,
    goal: Option<Position>,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    Vectors::chosen().run(Run { level, cells, ledger, goal, meter })
}

struct Run<'a, 'b, 'c> {
    level: &'a Level,
    cells: &'a [u8],
    ledger: &'a mut Ledger<'b>,
    goal: Option<Position>,
    meter: &'a mut Meter<'c>,
}

impl Kernel for Run<'_, '_, '_> {
    type Output = Result<bool, Stop>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Self::Output {
        let Self { level, cells, ledger, goal, meter } = self;
        meter.check(Flood::bytes(level.grid()))?;
        let mut flood = Flood::new(level.grid(), cells);
        let mut is_outside = false;
        for &walker in &level.start.walkers {
            if walker == Position::OUTSIDE { is_outside = true } else { flood.pour_on(walker) }
        }
        loop {
            if is_outside {
                flood.pour_on_border();
            }
            flood.spread(ledger, meter, instructions)?;
            if is_outside || !level.topology().has_outside() || !flood.touches_border() {
                break;
            }
            is_outside = true;
        }
        ledger.tally(flood.tally());
        Ok(goal.is_some_and(|goal| flood.has_reached(goal)))
    }
}
