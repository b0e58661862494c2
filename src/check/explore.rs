//! Chooses the model on which a level is searched.

use std::rc::Rc;

use super::escapes::Escapes;
use super::level::CheckedLevel;
use super::reachability::Reachability;
use super::reduced::{self, RegionMap};
use super::search::{Query, Search};
use super::states::States;
use crate::budget::Meter;
use crate::graph::{Regions, Walk};
use crate::model::{Fate, Move, Position};
use crate::ruleset::WinPlace;

/// Answers `query` about a level.
pub(super) fn explore(checked: &CheckedLevel, query: Query, meter: &mut Meter) -> Reachability {
    explore_and_keep_map(checked, query, meter).0
}

/// As [`explore`], and returns the level's map as well if the reductions apply.
pub(super) fn explore_and_keep_map(
    checked: &CheckedLevel,
    query: Query,
    meter: &mut Meter,
) -> (Reachability, Option<RegionMap>) {
    let level = checked.level;
    let query = Query { traps: query.traps && level.goal.place != WinPlace::NoWin, ..query };
    let treasure = if query.traps { checked.treasure() } else { Vec::new() };
    let mut map = RegionMap::new(level, &checked.profile.tiles, false);
    let mut result = explore_on(map.as_mut(), checked, query, false, &treasure, meter);
    // Escapes can only take findings away, so they are searched only if there are some.
    let has_findings = !result.traps.found.is_empty() || !result.traps.losses.is_empty();
    if has_findings && !Escapes::new(level).is_empty() {
        let traps_only = Query { route: false, reach: false, ..query };
        let mut map = RegionMap::new(level, &checked.profile.tiles, true);
        let with_escapes = explore_on(map.as_mut(), checked, traps_only, true, &treasure, meter);
        result.traps = with_escapes.traps;
        result.stopped = result.stopped.or(with_escapes.stopped);
    }
    (result, map)
}

/// Searches `map` if there is one, and else every state.
fn explore_on(
    map: Option<&mut RegionMap>,
    checked: &CheckedLevel,
    query: Query,
    with_escapes: bool,
    treasure: &[Position],
    meter: &mut Meter,
) -> Reachability {
    let level = checked.level;
    let Some(mut result) = map.and_then(|map| reduced::explore(level, map, query, treasure, meter))
    else {
        return explore_every_state(checked, query, with_escapes, treasure, meter);
    };
    if level.limit.is_some() && !result.traps.found.is_empty() {
        // The reductions know no distances, so their routes may be longer than they need be.
        let is_within_limit = |moves: &[Move]| {
            let mut walk = Walk::new(level);
            moves.iter().all(|&next| walk.step(next).is_ok())
        };
        let traps = &mut result.traps;
        let count = traps.found.len() + std::mem::take(&mut traps.omitted);
        traps.found.retain(|trap| is_within_limit(&trap.moves));
        traps.is_complete &= traps.found.len() == count;
        if traps.found.is_empty() {
            let traps_only = Query { route: false, reach: false, ..query };
            let exact = explore_every_state(checked, traps_only, with_escapes, treasure, meter);
            result.traps = exact.traps;
            result.stopped = result.stopped.or(exact.stopped);
        }
    }
    result
}

fn explore_every_state(
    checked: &CheckedLevel,
    query: Query,
    with_escapes: bool,
    treasure: &[Position],
    meter: &mut Meter,
) -> Reachability {
    let level = checked.level;
    let escapes = if with_escapes { Escapes::new(level) } else { Escapes::default() };
    let mut result = Reachability::blank(Rc::new(Regions::cell_by_cell(level)));
    let mut steps = Vec::new();
    // A walker who enters its first cell may die there.
    if level.start.fate == Fate::Dead {
        result.solvable = Some(false);
        result.knows_reach = true;
    } else {
        let mut search = Search::new(States::new(level, &checked.profile, &escapes));
        let limit = level.limit.filter(|_| query.traps).map(|limit| (limit, level.goal.measure));
        result.explore(&mut search, query, limit, treasure, meter);
        steps.extend(search.model.steps);
    }
    let entered = steps.iter().map(|&(_, to)| to).chain(level.start.walkers.iter().copied());
    result
        .reached
        .extend(entered.filter_map(|place| result.regions.at(place)).map(|region| region.index()));
    result.set_links(Some(steps));
    result
}
