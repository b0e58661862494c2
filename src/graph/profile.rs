//! What the handlers present in a level promise, and what a search may therefore leave out.

use std::collections::BTreeSet;

use crate::model::{Item, Tile};
use crate::rule::Properties;
use crate::ruleset::Level;

/// How a search treats a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handling {
    /// Its handler decides, and every change is kept.
    Asked,
    /// A pickup of kept keys that is left lying. No key is ever lost and no handler reads another
    /// cell, so taking it again is the same as walking on the floor it would have left.
    LeftLying,
    /// A pickup of counters that nothing reads, treated as floor: taking it changes no later move.
    Ignored,
    Floor,
    Wall,
}

pub(crate) struct Profile {
    /// The tiles that are on the map or can come to be.
    pub(crate) tiles: Vec<Tile>,
    /// What all of those promise, given the carrying limit. A pickup that is left lying or ignored
    /// counts as one that stays.
    pub(crate) shared: Properties,
    /// By tile number.
    pub(crate) handling: Vec<Handling>,
}

impl Profile {
    pub(crate) fn new(level: &Level) -> Self {
        // Under a limit on moves, the order in which things are collected matters.
        Self::keeping(level, level.goal.most.filter(|_| level.limit.is_some()))
    }

    /// For a search that asks what can be reached, but not how much can be collected.
    pub(crate) fn of_reach(level: &Level) -> Self {
        Self::keeping(level, None)
    }

    /// Pickups of `counted` are never ignored.
    fn keeping(level: &Level, counted: Option<Item>) -> Self {
        let legend = level.legend();
        let tiles = present(level);
        let promised = |tile: &Tile| legend.tile(*tile).properties;
        let mut shared =
            tiles.iter().map(promised).fold(Properties::SIMPLE, Properties::intersection);
        if !level.movement().actions().is_empty() || level.goal.plugin.is_some() {
            shared = Properties::empty();
        }
        if legend.carry_limit.is_some() {
            shared -= Properties::MONOTONE | Properties::STEADY;
        }
        let made: BTreeSet<Tile> =
            tiles.iter().flat_map(|&tile| &legend.tile(tile).tiles).copied().collect();
        let mut handling = vec![Handling::Asked; legend.tiles.len()];
        for &tile in &tiles {
            handling[tile.index()] = match promised(&tile) {
                properties if properties.contains(Properties::FLOOR) => Handling::Floor,
                properties if properties.contains(Properties::WALL) => Handling::Wall,
                // What is left out must be found where the grid has it, not in a cell that turned into it.
                _ if made.contains(&tile) => Handling::Asked,
                properties
                    if properties.contains(Properties::PICKUP)
                        && shared.contains(Properties::LOCAL) =>
                {
                    pickup_handling(level, tile, shared, counted)
                }
                _ => Handling::Asked,
            };
        }
        let stays = |tile: &Tile| {
            promised(tile).contains(Properties::STAYS) || handling[tile.index()] != Handling::Asked
        };
        shared
            .set(Properties::STAYS, shared.contains(Properties::LOCAL) && tiles.iter().all(stays));
        Self { tiles, shared, handling }
    }

    /// A tile that does not promise `properties`, to say why a strategy cannot run.
    pub(crate) fn lacking(&self, level: &Level, properties: Properties) -> Option<Tile> {
        self.tiles.iter().copied().find(|&tile| {
            let stays = if self.handling[tile.index()] == Handling::Asked {
                Properties::empty()
            } else {
                Properties::STAYS
            };
            !(level.legend().tile(tile).properties | stays).contains(properties)
        })
    }
}

fn present(level: &Level) -> Vec<Tile> {
    let legend = level.legend();
    let mut seen = vec![false; legend.tiles.len()];
    let mut waiting: Vec<Tile> = level.board.tiles_on_grid().chain([legend.floor]).collect();
    while let Some(tile) = waiting.pop() {
        if !std::mem::replace(&mut seen[tile.index()], true) {
            waiting.extend(&legend.tile(tile).tiles);
        }
    }
    legend.bound().map(|(tile, _)| tile).filter(|tile| seen[tile.index()]).collect()
}

fn pickup_handling(
    level: &Level,
    tile: Tile,
    shared: Properties,
    counted: Option<Item>,
) -> Handling {
    let legend = level.legend();
    let mut items = legend.tile(tile).items.iter().copied();
    let is_unread = |item| !legend.item(item).watched && counted != Some(item);
    if items.clone().all(is_unread) {
        Handling::Ignored
    } else if items.all(|item| item.is_kept_key()) && shared.contains(Properties::KEEPS_KEYS) {
        Handling::LeftLying
    } else {
        Handling::Asked
    }
}
