//! Fetches all that is within reach while some locks are open and the rest stay shut.

use petgraph::graph::NodeIndex;

use super::{Locks, Stop};
use crate::model::{Inventory, Tile};
use crate::rule::{Outcome, Probe, Properties, Writes};
use crate::ruleset::WinPlace;

pub(super) struct Flood {
    /// By region.
    pub(super) reached: Vec<bool>,
    /// What is held once the open locks are paid for.
    pub(super) inventory: Inventory,
    /// The shut locks that it touches.
    pub(super) frontier: Vec<NodeIndex>,
    pub(super) is_won: bool,
}

impl Locks<'_> {
    /// Linear in the regions, plus one question to each kind of waiting door whenever the flood stalls.
    pub(super) fn flood(&self, is_open: impl Fn(NodeIndex) -> bool) -> Result<Flood, Stop> {
        let (level, graph) = (self.subject.level, &self.regions.graph);
        let mut probe = Probe::new(&level.board, level.start.inventory.clone());
        let (mut touched, mut reached) =
            (vec![false; graph.node_count()], vec![false; graph.node_count()]);
        let mut stack: Vec<NodeIndex> = self.regions.starts(level).collect();
        stack.iter().for_each(|start| touched[start.index()] = true);
        let mut waiting: Vec<(Tile, Vec<NodeIndex>)> = Vec::new();
        let (mut frontier, mut debts, mut found_exit) = (Vec::new(), Vec::new(), false);
        while !stack.is_empty() {
            while let Some(node) = stack.pop() {
                let mut is_end = false;
                if let Some(tile) = graph[node].tile.filter(|tile| !self.without.contains(tile)) {
                    match self.price(tile) {
                        Some(price) if is_open(node) => debts.push(price),
                        Some(_) => {
                            frontier.push(node);
                            continue;
                        }
                        None => match self.enter(tile, &mut probe)? {
                            Outcome::Exit => {
                                (found_exit, is_end) = (true, self.subject.exits_end())
                            }
                            Outcome::Pass => {}
                            _ => {
                                match waiting.iter_mut().find(|(door, _)| *door == tile) {
                                    Some((_, doors)) => doors.push(node),
                                    None => waiting.push((tile, vec![node])),
                                }
                                continue;
                            }
                        },
                    }
                }
                reached[node.index()] = true;
                if !is_end {
                    stack.extend(
                        graph
                            .neighbors(node)
                            .filter(|to| !std::mem::replace(&mut touched[to.index()], true)),
                    );
                }
            }
            waiting.retain_mut(|(door, doors)| {
                let opens = probe.enter(*door, None).gets_through();
                probe.undo();
                if opens {
                    stack.append(doors);
                }
                !opens
            });
        }
        let mut inventory = probe.inventory().clone();
        for &(item, count) in debts.into_iter().flatten() {
            inventory.set(item, inventory.count(item).saturating_sub(count));
        }
        let is_there = match level.goal.place {
            WinPlace::NoWin => false,
            WinPlace::Anywhere => true,
            WinPlace::Exit => found_exit,
            WinPlace::Cell(cell) => self.regions.at(cell).is_some_and(|goal| reached[goal.index()]),
        };
        Ok(Flood {
            is_won: is_there && level.goal.has_required_items(&inventory),
            reached,
            inventory,
            frontier,
        })
    }

    /// Enters a cell that is no lock, for the first time.
    fn enter(&self, tile: Tile, probe: &mut Probe) -> Result<Outcome, Stop> {
        let reply = probe.enter(tile, None);
        if !reply.gets_through() {
            probe.undo();
            return Ok(reply.outcome);
        }
        probe.commit();
        let stays = !reply.writes.contains(Writes::TAKEN);
        let gives_again =
            stays && reply.changed_inventory && probe.enter(tile, None).changed_inventory;
        // An exit that is gone once entered could be used up before the goal is ready.
        let is_fleeting = !stays && reply.outcome == Outcome::Exit && !self.subject.exits_end();
        let changes = !self.subject.promises(tile, Properties::STAYS)
            && reply.writes.contains(Writes::OWN_CELL);
        if gives_again || is_fleeting || changes { Err(Stop::Declined) } else { Ok(reply.outcome) }
    }
}
