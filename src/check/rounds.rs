//! The order in which a level opens up.

use super::finding::Finding;
use super::level::CheckedLevel;
use super::reachability::Reachability;
use super::unreached;
use crate::collections::Set;
use crate::model::{Position, Tile};
use crate::reach::GatedFlood;
use crate::rule::Properties;

const NEVER: u32 = u32::MAX;

/// The rounds of a level: what can be reached with nothing, what the keys found there open, and so on.
///
/// A door opens in the round after its keys were found, and a lock that spends them no sooner than
/// the round after it was met. Where the player must choose, the rounds hold what any choice reaches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Progression {
    /// At least one.
    pub rounds: Vec<Round>,
    /// The items and rooms that no round reaches, each with what keeps it there.
    pub out_of_reach: Vec<Finding>,
    width: u32,
    /// The round of each cell.
    cells: Vec<u32>,
    /// Each door that was met, with the round in which it was.
    doors: Vec<(Position, u32)>,
}

/// What one round adds. Its lists are in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Round {
    /// The doors and gates first passed.
    pub opened: Vec<Position>,
    /// The keys, switches and treasures first reached.
    pub found: Vec<Position>,
    /// How many cells are first reached.
    pub reached: usize,
}

impl Progression {
    /// The index of the round that first reaches `cell`; `None` if none does.
    pub fn round_of(&self, cell: Position) -> Option<usize> {
        let round = self.cells.get(cell.row as usize * self.width as usize + cell.column as usize);
        round
            .filter(|&&round| round != NEVER && cell.column < self.width)
            .map(|&round| round as usize)
    }

    /// The doors that have been met but not passed when the round of this index ends.
    pub(crate) fn waiting(&self, round: usize) -> impl Iterator<Item = Position> + '_ {
        let waits = move |&&(door, met): &&(Position, u32)| {
            met as usize <= round && self.round_of(door).is_none_or(|opened| opened > round)
        };
        self.doors.iter().filter(waits).map(|&(door, _)| door)
    }

    pub(super) fn new(checked: &CheckedLevel, reach: &Reachability) -> Self {
        let grid = checked.level.grid();
        let regions = &reach.regions;
        let (by_region, count) = number_regions(checked, reach);
        let round_at =
            |index| regions.of_place(index).map_or(NEVER, |region| by_region[region.index()]);
        let cells: Vec<u32> = (0..grid.area()).map(round_at).collect();
        let mut rounds = vec![Round::default(); count];
        for &number in cells.iter().filter(|&&number| number != NEVER) {
            rounds[number as usize].reached += 1;
        }

        let in_reading_order = |mut cells: Vec<Position>| {
            cells.sort();
            cells
        };
        for item in in_reading_order(checked.cells(|tile| checked.is_item(tile))) {
            if let Some(round) = rounds.get_mut(cells[grid.index(item)] as usize) {
                round.found.push(item);
            }
        }
        let mut doors = Vec::new();
        for door in in_reading_order(checked.cells(|tile| checked.is_door(tile))) {
            if let Some(round) = rounds.get_mut(cells[grid.index(door)] as usize) {
                round.opened.push(door);
            }
            let Some(region) = regions.at(door) else { continue };
            let sides = regions.graph.neighbors_directed(region, petgraph::Incoming);
            let met = sides.map(|side| by_region[side.index()]).min();
            doors.extend(met.filter(|&met| met != NEVER).map(|met| (door, met)));
        }
        let out_of_reach = unreached::things(checked, reach);
        Self { rounds, out_of_reach, width: grid.width(), cells, doors }
    }
}

/// The round of each region, and the number of rounds. The search has settled what is reached, so
/// this only puts it in order.
fn number_regions(checked: &CheckedLevel, reach: &Reachability) -> (Vec<u32>, usize) {
    let graph = &reach.regions.graph;
    let mut rounds = vec![NEVER; graph.node_count()];
    let mut found = checked.level.start.inventory.clone();
    let mut shut: Set<Tile> = checked.tiles().filter(|&tile| checked.is_door(tile)).collect();
    let spends = |door| {
        checked.promises(door, Properties::LOCAL)
            && !checked.promises(door, Properties::KEEPS_KEYS | Properties::KEEPS_COUNTS)
    };
    let mut flood = GatedFlood::new(graph.node_count());
    for start in reach.regions.starts(checked.level) {
        flood.discover(start.index());
    }
    let mut round = 0;
    loop {
        // A lock that spends its keys makes each walker wait anew, so it is never open for good.
        shut.retain(|&door| spends(door) || !checked.opens(door, &found));
        // If no door opens, then some route passes one whose description does not say how.
        if !flood.next_round(|door| checked.opens(door, &found)) && !flood.next_round(|_| true) {
            return (rounds, (round as usize).max(1));
        }
        while let Some(index) = flood.pop_newest() {
            let region = petgraph::graph::NodeIndex::new(index);
            rounds[index] = round;
            if let Some(tile) = graph[region].tile {
                checked.collect(tile, 1, &mut found);
            }
            for next in reach.successors(region).filter(|&next| reach.has_reached_region(next)) {
                match graph[next].tile.filter(|tile| shut.contains(tile)) {
                    Some(door) => flood.discover_behind(next.index(), door),
                    None => flood.discover(next.index()),
                }
            }
        }
        round += 1;
    }
}
