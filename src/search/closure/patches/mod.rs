//! The flood, 64 cells at a time: for the four plain directions and tiles that fit in a byte.
//!
//! The grid is cut into patches of 8 x 8 cells, each a few bitboards. A patch is flooded with
//! shifts and masks, and spills over its edges into a queue of patches. Patches that were stopped
//! by a shut door are tried again when the queue has run dry and some door has opened.

mod bitboard;
mod flood;
mod patch;

use flood::Flood;

use super::ledger::Ledger;
use crate::graph::Meter;
use crate::machine::{Kernel, Lookup, Vectors};
use crate::model::{Cells, Direction, Position};
use crate::ruleset::Level;
use crate::search::Stop;

/// The level's cells, if this flood can take them.
pub(super) fn cells_of(level: &Level) -> Option<&[u8]> {
    let (movement, grid) = (&level.rules.0.movement, level.grid());
    let ways = movement.directions();
    let is_plain = !movement.wraps() && ways.len() == 4 && Direction::ORTHOGONAL.iter().all(|way| ways.contains(way));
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
    fn run(self, lookup: impl Lookup) -> Self::Output {
        let Self { level, cells, ledger, goal, meter } = self;
        meter.check(Flood::bytes(level.grid()))?;
        let mut flood = Flood::new(level.grid(), cells);
        let mut is_outside = false;
        for &walker in &level.start.walkers {
            if walker == Position::OUTSIDE { is_outside = true } else { flood.pour_on(walker) }
        }
        if !is_outside {
            flood.spread(ledger, meter, lookup)?;
            is_outside = level.has_outside() && flood.touches_border(ledger);
        }
        if is_outside {
            flood.pour_on_border();
            flood.spread(ledger, meter, lookup)?;
        }
        ledger.tally(flood.tally());
        Ok(goal.is_some_and(|goal| flood.has_reached(goal, ledger)))
    }
}
