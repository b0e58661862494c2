//! The replies of simple handlers that can be known without a level.
//!
//! A simple handler reads only the inventory and facts of the whole level, and its reply says which
//! of them it read. If it read nothing, it has one reply. If it read one kept key, it has two. That
//! covers walls, floors, keys and the usual doors; any other handler is called each time.

use crate::model::{Inventory, Item, Tile};
use crate::rule::{Board, Probe, Reads, Reply};

/// The replies to entering each tile with no direction, at the usual cost.
pub(crate) struct ReplyCache {
    /// By tile number. It is empty unless the legend is simple.
    tiles: Vec<TileReplies>,
    is_complete: bool,
}

/// What is known of one tile on every level.
#[derive(Clone, Copy, Default)]
struct TileReplies {
    /// The reply to a walker who holds nothing.
    empty_handed: Option<Reply>,
    /// The only item that the handler reads, if it is a kept key, and the reply to its holder.
    with_key: Option<(Item, Reply)>,
}

impl ReplyCache {
    pub(super) fn new(board: &Board) -> Self {
        let legend = &board.legend;
        if !legend.is_simple {
            return Self { tiles: Vec::new(), is_complete: false };
        }
        let mut probe = Probe::new(board, legend.empty_inventory());
        let mut tiles = vec![TileReplies::default(); legend.tiles.len()];
        let mut is_complete = true;
        for (tile, info) in legend.bound() {
            tiles[tile.index()] = TileReplies::new(tile, &info.items, &mut probe);
            is_complete &= tiles[tile.index()].empty_handed.is_some();
        }
        Self { tiles, is_complete }
    }

    /// Whether each tile gives a walker who holds nothing the same reply on every level.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The reply of `tile` to a walker who holds `inventory`, if it is known.
    #[inline]
    pub(crate) fn get(&self, tile: Tile, inventory: &Inventory) -> Option<Reply> {
        let replies = self.tiles.get(tile.index())?;
        match replies.with_key {
            Some((key, reply)) if inventory.keys.contains(key) => Some(reply),
            Some(_) => replies.empty_handed,
            None => replies.empty_handed.filter(|reply| reply.asked == 0),
        }
    }

    /// The kept key that `tile` gives to any walker, if that is all it does to the inventory.
    #[inline]
    pub(crate) fn sole_gift(&self, tile: Tile) -> Option<Item> {
        let replies = self.tiles.get(tile.index())?;
        let (key, _) = replies.with_key?;
        let reply = replies.empty_handed?;
        (reply.changed_inventory && reply.gets_through()).then_some(key)
    }
}

impl TileReplies {
    /// Asks a tile whose handlers know of `items`. The probe holds nothing, before and after.
    fn new(tile: Tile, items: &[Item], probe: &mut Probe) -> Self {
        let empty_handed = ask(tile, probe);
        let mut with_key = None;
        if let &[key] = items
            && key.is_kept_key()
        {
            let reads_only_key = |reply: &Reply| reply.asked == key.fingerprint();
            if empty_handed.as_ref().is_some_and(reads_only_key) {
                probe.give(key);
                with_key = ask(tile, probe).filter(reads_only_key).map(|reply| (key, reply));
            }
        }
        Self { empty_handed, with_key }
    }
}

/// The reply of `tile`, unless it depends on the level. Afterwards the probe holds nothing.
fn ask(tile: Tile, probe: &mut Probe) -> Option<Reply> {
    let reply = probe.enter(tile, None);
    probe.undo();
    (!reply.reads.contains(Reads::LEVEL)).then_some(reply)
}
