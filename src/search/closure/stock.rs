//! The answers of simple handlers that are the same on every level. They are asked for once, as
//! asking again would take longer than solving a small level.

use std::sync::OnceLock;

use super::ledger::Standing;
use crate::model::{Inventory, Item, Tile};
use crate::rule::{Board, Probe, Reads, Reply};

#[derive(Clone, Copy, Default)]
pub(super) struct StockReplies {
    /// To a walker with empty pockets.
    empty: Option<Reply>,
    /// If it knows of one kept key and nothing else: that key, and the reply to a walker who holds it.
    with_key: Option<(Item, Reply)>,
}

impl StockReplies {
    fn new(board: &Board, tile: Tile, probe: &mut Probe) -> Self {
        let mut ask = |key: Option<Item>| {
            key.into_iter().for_each(|key| probe.give(key));
            let reply = probe.enter(tile, None);
            probe.undo();
            Some(reply).filter(|reply| !reply.reads.contains(Reads::LEVEL))
        };
        let (empty, items) = (ask(None), &board.legend.tile(tile).items);
        let is_about = |key: &Item, reply: Option<Reply>| {
            reply.is_some_and(|reply| reply.asked == key.fingerprint())
        };
        let key = items
            .first()
            .filter(|key| items.len() == 1 && key.is_kept_key() && is_about(key, empty));
        Self {
            empty,
            with_key: key.and_then(|&key| {
                Some((key, ask(Some(key)).filter(|&reply| is_about(&key, Some(reply)))?))
            }),
        }
    }

    /// The reply to a walker who holds `inventory`, if it is known.
    #[inline]
    pub(super) fn to(&self, inventory: &Inventory) -> Option<Reply> {
        match self.with_key {
            Some((key, reply)) if inventory.keys.contains(key) => Some(reply),
            Some(_) => self.empty,
            None => self.empty.filter(|reply| reply.asked == 0),
        }
    }

    /// The kept key that it gives to any walker, if that is all it does to the inventory.
    #[inline]
    pub(super) fn sole_gift(&self) -> Option<Item> {
        self.with_key
            .filter(|_| {
                self.empty.is_some_and(|reply| reply.changed_inventory && reply.gets_through())
            })
            .map(|(key, _)| key)
    }
}

/// What is kept with a legend.
pub(super) struct Stock {
    /// By tile number; empty unless the legend is simple.
    pub(super) replies: Vec<StockReplies>,
    /// Whether a walker with empty pockets gets the same reply from every tile on every level.
    pub(super) is_complete: bool,
    /// If so, how that walker stands.
    pub(super) opening: OnceLock<Option<Standing>>,
}

impl Stock {
    pub(super) fn of(board: &Board) -> &Self {
        let memo = board.legend.memo.get_or_init(|| Box::new(Self::new(board)));
        memo.downcast_ref().expect("no other strategy keeps a memo")
    }

    fn new(board: &Board) -> Self {
        let (legend, mut probe) =
            (&board.legend, Probe::new(board, board.legend.empty_inventory()));
        let replies = |(index, info): (usize, &Option<_>)| match info {
            Some(_) => StockReplies::new(board, Tile(index as u16), &mut probe),
            None => StockReplies::default(),
        };
        let replies: Vec<_> =
            legend.tiles.iter().enumerate().filter(|_| legend.is_simple).map(replies).collect();
        let is_complete = legend.is_simple
            && legend.bound().all(|(tile, _)| replies[tile.index()].empty.is_some());
        Self { replies, is_complete, opening: OnceLock::new() }
    }
}
