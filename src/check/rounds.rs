//! The order in which a level opens up.

use petgraph::graph::NodeIndex;

use super::{Finding, Subject, Survey, unreached};
use crate::model::{Position, Tile};
use crate::rule::{Properties, Role};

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

    pub(super) fn new(subject: &Subject, survey: &Survey) -> Self {
        let (grid, regions) = (subject.level.grid(), &survey.regions);
        let (by_region, count) = number_regions(subject, survey);
        let round_at =
            |index| regions.of_place(index).map_or(NEVER, |region| by_region[region.index()]);
        let cells: Vec<u32> = (0..grid.area()).map(round_at).collect();
        let mut is_notable = vec![false; subject.level.legend().tiles.len()];
        subject.tiles().for_each(|tile| {
            is_notable[tile.index()] = subject.is_door(tile) || subject.is_item(tile)
        });
        let (mut rounds, mut doors) = (vec![Round::default(); count], Vec::new());
        for (index, &number) in cells.iter().enumerate() {
            let (tile, mut round) = (grid.tile(index), rounds.get_mut(number as usize));
            round.iter_mut().for_each(|round| round.reached += 1);
            if !is_notable[tile.index()] {
                continue;
            }
            let cell = grid.position(index);
            if let Some(round) = round {
                round.found.extend(subject.is_item(tile).then_some(cell));
                round.opened.extend(subject.is_door(tile).then_some(cell));
            }
            if let Some(door) = regions.at(cell).filter(|_| subject.is_door(tile)) {
                let sides = regions.graph.neighbors_directed(door, petgraph::Incoming);
                doors
                    .push((cell, sides.map(|side| by_region[side.index()]).min().unwrap_or(NEVER)));
            }
        }
        doors.retain(|&(_, met)| met != NEVER);
        Self {
            rounds,
            out_of_reach: unreached::things(subject, survey),
            width: grid.width(),
            cells,
            doors,
        }
    }
}

/// The doors of one tile.
#[derive(Clone, Default)]
struct Doors {
    is_open: bool,
    waiting: Vec<NodeIndex>,
}

/// The round of each region, and the number of rounds. The survey has settled what is reached, so
/// this only puts it in order.
fn number_regions(subject: &Subject, survey: &Survey) -> (Vec<u32>, usize) {
    let (level, graph) = (subject.level, &survey.regions.graph);
    let door_tiles: Vec<Tile> = subject.tiles().filter(|&tile| subject.is_door(tile)).collect();
    let mut doors = vec![Doors::default(); door_tiles.len()];
    let (mut rounds, mut unseen) = (vec![NEVER; graph.node_count()], survey.reached.clone());
    let (mut found, mut stack) =
        (level.start.inventory.clone(), Vec::from_iter(survey.regions.starts(level)));
    stack.iter().for_each(|start| unseen[start.index()] = false);
    let mut round = 0;
    loop {
        for (&tile, doors) in door_tiles.iter().zip(&mut doors) {
            if !doors.is_open && subject.opens(tile, &found) {
                let spends = subject.promises(tile, Properties::LOCAL)
                    && !subject.promises(tile, Properties::KEEPS_KEYS | Properties::KEEPS_COUNTS);
                doors.is_open = !spends;
                stack.append(&mut doors.waiting);
            }
        }
        if stack.is_empty() {
            // Some route passes these, though their descriptions do not say how.
            doors.iter_mut().for_each(|doors| stack.append(&mut doors.waiting));
        }
        if stack.is_empty() {
            return (rounds, (round as usize).max(1));
        }
        while let Some(node) = stack.pop() {
            rounds[node.index()] = round;
            graph[node].tile.into_iter().for_each(|tile| subject.collect(tile, 1, &mut found));
            let is_end = graph[node].tile.is_some_and(|tile| subject.role(tile) == Role::Exit)
                && subject.exits_end();
            let neighbors = match &survey.links {
                Some(links) => links.neighbors(node),
                None if is_end => continue,
                None => graph.neighbors(node),
            };
            for next in neighbors.filter(|next| std::mem::take(&mut unseen[next.index()])) {
                match graph[next].tile.and_then(|tile| door_tiles.binary_search(&tile).ok()) {
                    Some(kind) if !doors[kind].is_open => doors[kind].waiting.push(next),
                    _ => stack.push(next),
                }
            }
        }
        round += 1;
    }
}
