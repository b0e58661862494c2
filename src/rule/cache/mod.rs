//! What the handlers of a rule set have answered, kept from one level to the next.
//!
//! Asking every handler again would take longer than solving a small level. Only what holds on
//! every level is kept here, and each part is filled when it is first needed.

mod replies;
mod watchers;

use std::sync::OnceLock;

pub(crate) use replies::ReplyCache;
pub(crate) use watchers::Watchers;

use super::Board;
use crate::model::Item;
use crate::simd::ByteClassifier;

/// The cache of one legend.
#[derive(Default)]
pub(crate) struct RuleCache {
    replies: OnceLock<ReplyCache>,
    /// How a flood classifies the tiles for a walker who holds nothing. It is `None` if that
    /// differs from level to level.
    pub(crate) empty_handed: OnceLock<Option<Classification>>,
}

impl RuleCache {
    /// The cached replies. `board` is any board of this cache's legend.
    #[inline]
    pub(crate) fn replies(&self, board: &Board) -> &ReplyCache {
        self.replies.get_or_init(|| ReplyCache::new(board))
    }
}

/// All that a flood knows of the tiles for one inventory.
pub(crate) struct Classification {
    /// The class of each tile, as a tile table holds it.
    pub(crate) classes: ByteClassifier<3>,
    pub(crate) watchers: Watchers,
    /// The item that the goal counts, for which the classes were made.
    pub(crate) counted: Option<Item>,
    /// How much of that item a cell gives, if its tile is marked for counting in bulk.
    pub(crate) worth: u32,
}
