//! The flood, one cell at a time, for any topology and any number of tiles.
//!
//! A shut cell waits with the others of its tile, and they are released together when the tile
//! opens. Each cell is discovered once and entered at most once, so the time is linear in the map.

use super::FloodState;
use crate::budget::Meter;
use crate::model::{PlaceId, Position, Tile};
use crate::reach::{GatedFlood, TileClass};
use crate::ruleset::Level;
use crate::search::Stop;

/// Floods `level` into `state`, and says whether the flood reached the goal's cell.
pub(super) fn flood(
    level: &Level,
    state: &mut FloodState,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let topology = level.topology();
    let goal = level.goal.cell();
    let mut flood = GatedFlood::new(topology.place_count());
    for &walker in &level.start.walkers {
        discover(level, state, &mut flood, walker);
    }
    let mut reached_goal = false;
    let mut released = state.opened().len();
    while let Some(place) = flood.pop_oldest() {
        let position = topology.position(PlaceId(place as u32));
        if position != Position::OUTSIDE {
            meter.spend(1, || flood.bytes())?;
            reached_goal |= goal == Some(position);
            state.enter(level.grid().tile(place))?;
            for &tile in &state.opened()[released..] {
                flood.release(tile);
            }
            released = state.opened().len();
        }
        topology.for_each_step(position, |_, to| discover(level, state, &mut flood, to));
    }
    Ok(reached_goal)
}

/// Adds a place to the frontier if it is open, and lets it wait if it may open later.
#[inline]
fn discover(level: &Level, state: &FloodState, flood: &mut GatedFlood<Tile>, position: Position) {
    let place = level.topology().place(position).index();
    if position == Position::OUTSIDE {
        return flood.discover(place);
    }
    let tile = level.grid().tile(place);
    let class = state.class(tile);
    if class.is_open() {
        flood.discover(place);
    } else if class == TileClass::SHUT {
        flood.discover_behind(place, tile);
    }
}
