//! What a flood has collected, and what each tile is to a walker who holds that.
//!
//! The invariant is that a tile's class says it is open exactly if the inventory opens it. An open
//! tile never shuts again, since holding more never hurts. So only shut tiles are ever classified
//! again, and only when an item that their handlers read has changed.
//!
//! A pickup that only adds to the answer, such as a document, is `MARKED` in place of `GIFT`. A
//! flood can then count its cells in bulk, and need not call its handler for each.

use crate::model::{Inventory, Item, Position, Tile};
use crate::reach::{TileClass, TileTable};
use crate::rule::Board;
use crate::rule::cache::{Classification, Watchers};
use crate::ruleset::{LevelGoal, Measure};
use crate::search::{Job, Stop};
use crate::simd::ByteClassifier;

pub(super) struct FloodState<'a> {
    board: &'a Board,
    table: TileTable<'a>,
    /// Which shut tiles wait for which items.
    watchers: Watchers,
    /// The tiles that have gone from shut to open, in that order.
    opened: Vec<Tile>,
    /// The item whose most is asked.
    counted: Option<Item>,
    /// How much of that item each marked cell gives, or 0 while no tile is marked.
    worth: u32,
    /// How many marked cells were entered. What they gave is not in the inventory.
    marked_cells: u64,
    found_exit: bool,
}

impl<'a> FloodState<'a> {
    /// The state before the first move.
    pub(super) fn at_start(job: &Job<'a>) -> Result<Self, Stop> {
        let level = job.level;
        let inventory = level.start.inventory.clone();
        let mut state = match Self::cached_classification(job) {
            Some(cached) => Self::from_cache(&level.board, cached, inventory)?,
            None => Self::from_handlers(job, inventory)?,
        };
        for &walker in &level.start.walkers {
            Job::require(state.is_plain(walker)?, "a walker starts on a cell that is not plain")?;
        }
        Ok(state)
    }

    /// The classes for a walker who holds nothing, if they are the same on every level.
    fn cached_classification(job: &Job<'a>) -> Option<&'a Classification> {
        let level = job.level;
        let cache = &level.legend().cache;
        let cached = cache.empty_handed.get_or_init(|| {
            if !cache.replies(&level.board).is_complete() {
                return None;
            }
            let state = Self::from_handlers(job, level.legend().empty_inventory()).ok()?;
            let Self { table, watchers, counted, worth, .. } = state;
            Some(Classification { classes: table.classes().clone(), watchers, counted, worth })
        });
        cached.as_ref().filter(|cached| cached.counted == level.goal.most)
    }

    /// Classifies every tile for a walker who holds `inventory`.
    fn from_handlers(job: &Job<'a>, inventory: Inventory) -> Result<Self, Stop> {
        let board = &job.level.board;
        let table = TileTable::new(board, inventory);
        let watchers = Watchers::new(board.legend.tiles.len());
        let mut state = Self::new(board, table, watchers, job.level.goal.most);
        if board.legend.is_simple {
            for (tile, _) in board.legend.bound() {
                state.classify(tile)?;
            }
        } else {
            // Only the tiles of this level are known to keep the promises that the flood needs.
            for &tile in &job.profile().tiles {
                state.classify(tile)?;
            }
        }
        Ok(state)
    }

    /// Starts from the classes for a walker who holds nothing, and corrects them for `inventory`.
    fn from_cache(
        board: &'a Board,
        cached: &Classification,
        inventory: Inventory,
    ) -> Result<Self, Stop> {
        let held = inventory.iter().fold(0, |all, (item, _)| all | item.fingerprint());
        let table = TileTable::with_classes(board, inventory, cached.classes.clone());
        let mut state = Self::new(board, table, cached.watchers.clone(), cached.counted);
        state.worth = cached.worth;
        if held != 0 {
            // A key that is held already is no gift, and a route need not fetch it.
            let replies = board.legend.cache.replies(board);
            for (tile, _) in board.legend.bound() {
                if replies.sole_gift(tile).is_some_and(|key| state.inventory().keys.contains(key)) {
                    state.classify(tile)?;
                }
            }
            state.wake_watchers(held)?;
        }
        Ok(state)
    }

    fn new(
        board: &'a Board,
        table: TileTable<'a>,
        watchers: Watchers,
        counted: Option<Item>,
    ) -> Self {
        let opened = Vec::with_capacity(32);
        Self {
            board,
            table,
            watchers,
            opened,
            counted,
            worth: 0,
            marked_cells: 0,
            found_exit: false,
        }
    }

    /// Whether entering a place would do nothing. A flood enters the places where it starts, which
    /// a walker does not, and might be unable to come back to.
    fn is_plain(&mut self, position: Position) -> Result<bool, Stop> {
        let Some(tile) = self.board.grid.get(position) else { return Ok(true) };
        self.classify(tile)?;
        let class = self.class(tile);
        Ok(class.is_open() && !class.intersects(TileClass::SPECIAL | TileClass::MARKED))
    }

    #[inline]
    pub(super) fn class(&self, tile: Tile) -> TileClass {
        self.table.class(tile)
    }

    /// Tells the tiles that are `OPEN`, `SPECIAL` and `MARKED`, in that order.
    #[inline]
    pub(super) fn classifier(&self) -> &ByteClassifier<3> {
        self.table.classes()
    }

    /// The tiles that have gone from shut to open, in that order.
    #[inline]
    pub(super) fn opened(&self) -> &[Tile] {
        &self.opened
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.table.inventory()
    }

    pub(super) fn found_exit(&self) -> bool {
        self.found_exit
    }

    /// How much is held of what `goal` counts, or 0 if it counts nothing.
    pub(super) fn total(&self, goal: &LevelGoal) -> u64 {
        if goal.measure == Measure::Keys {
            return self.inventory().keys.len() as u64;
        }
        let Some(item) = self.counted else { return 0 };
        let held = u64::from(self.inventory().count(item));
        let in_marked_cells = u64::from(self.worth) * self.marked_cells;
        (held + in_marked_cells).min(self.board.capacity(item).into())
    }

    /// Enters this many `MARKED` cells for the first time.
    #[inline]
    pub(super) fn count_marked_cells(&mut self, cells: u64) {
        self.marked_cells += cells;
    }

    /// Enters an open cell of `tile` for the first time.
    #[inline]
    pub(super) fn enter(&mut self, tile: Tile) -> Result<(), Stop> {
        let class = self.class(tile);
        debug_assert!(class.is_open());
        self.count_marked_cells(class.contains(TileClass::MARKED).into());
        self.found_exit |= class.contains(TileClass::EXIT);
        if class.contains(TileClass::GIFT) { self.take_gift(tile) } else { Ok(()) }
    }

    fn take_gift(&mut self, tile: Tile) -> Result<(), Stop> {
        let arrival = self.table.enter(tile);
        // The walker could step on and off such a cell without end.
        Job::require(!arrival.gives_again, "a cell gives more at every entry")?;
        if arrival.changed_only_keys {
            // The gift is the same at every cell of the tile, and a kept key can be had only once.
            self.table.set_class(tile, self.class(tile) - TileClass::GIFT);
        }
        self.wake_watchers(arrival.changed)
    }

    /// Classifies again the shut tiles that read any of the items with these fingerprints.
    #[inline]
    fn wake_watchers(&mut self, changed: u64) -> Result<(), Stop> {
        for group in 0..self.watchers.group_count() {
            for tile in self.watchers.take(group, changed) {
                if self.class(tile) != TileClass::SHUT {
                    continue;
                }
                self.classify(tile)?;
                if self.class(tile).is_open() {
                    self.opened.push(tile);
                }
            }
        }
        Ok(())
    }

    /// Records the class of `tile`, and if it is shut, which items could open it.
    #[inline(always)]
    fn classify(&mut self, tile: Tile) -> Result<(), Stop> {
        let reply = self.table.reply(tile);
        let mut class = TileClass::of(reply);
        // An exit that is taken before the goal is met is an exit no more.
        if class.contains(TileClass::REPLACED) || class.contains(TileClass::EXIT | TileClass::TAKEN)
        {
            return Err(self.turns_into_another(tile));
        }
        if class == TileClass::SHUT {
            self.watchers.add(tile, reply.asked);
        } else if class.contains(TileClass::GIFT) && self.board.legend.is_unread_pickup(tile) {
            class = self.class_of_unread_pickup(tile);
        }
        self.table.set_class(tile, class);
        Ok(())
    }

    /// The class of a pickup that opens nothing. Only tiles of one worth can be marked, and that is
    /// the worth of the first.
    fn class_of_unread_pickup(&mut self, tile: Tile) -> TileClass {
        let gifts = self.table.gifts(tile);
        // The goal may count kept keys, even those that open nothing.
        if gifts.iter().any(|(item, _)| item.is_kept_key()) {
            return TileClass::OPEN | TileClass::GIFT;
        }
        let Some(&(_, worth)) = gifts.iter().find(|&&(item, _)| Some(item) == self.counted) else {
            return TileClass::OPEN;
        };
        if self.worth == 0 {
            self.worth = worth;
        }
        TileClass::OPEN | if worth == self.worth { TileClass::MARKED } else { TileClass::GIFT }
    }

    #[cold]
    fn turns_into_another(&self, tile: Tile) -> Stop {
        let title = self.board.legend.tile(tile).title();
        Stop::Declined(format!("the {title} turns into another cell"))
    }
}
