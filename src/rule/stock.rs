//! The answers of simple handlers that are the same on every level. They are asked for once, as
//! asking again would take longer than solving a small level.

use super::{Board, Probe, Reads, Reply};
use crate::model::{Inventory, Item, Tile};

#[derive(Clone, Copy, Default)]
pub(crate) struct StockReplies {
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
        let is_about = |key: &Item, reply: Option<Reply>| reply.is_some_and(|reply| reply.asked == key.fingerprint());
        let key = items.first().filter(|key| items.len() == 1 && key.is_kept_key() && is_about(key, empty));
        Self {
            empty,
            with_key: key.and_then(|&key| Some((key, ask(Some(key)).filter(|&reply| is_about(&key, Some(reply)))?))),
        }
    }

    /// The reply to a walker who holds `inventory`, if it is known.
    #[inline]
    pub(crate) fn to(&self, inventory: &Inventory) -> Option<Reply> {
        match self.with_key {
            Some((key, reply)) if inventory.keys.contains(key) => Some(reply),
            Some(_) => self.empty,
            None => self.empty.filter(|reply| reply.asked == 0),
        }
    }

    /// The kept key that it gives to any walker, if that is all it does to the inventory.
    #[inline]
    pub(crate) fn sole_gift(&self) -> Option<Item> {
        self.with_key
            .filter(|_| self.empty.is_some_and(|reply| reply.changed_inventory && reply.gets_through()))
            .map(|(key, _)| key)
    }
}

impl Board {
    /// By tile number; empty unless the legend is simple.
    pub(crate) fn stock_replies(&self) -> &[StockReplies] {
        self.legend.stock_replies.get_or_init(|| {
            let (mut probe, tiles) =
                (Probe::new(self, self.legend.empty_inventory()), self.legend.tiles.iter().enumerate());
            let stock = |(index, info): (usize, &Option<_>)| match info {
                Some(_) => StockReplies::new(self, Tile(index as u16), &mut probe),
                None => StockReplies::default(),
            };
            tiles.filter(|_| self.legend.is_simple).map(stock).collect()
        })
    }
}
