//! What the flood holds, and what each tile is to a walker who holds that. All of it is learnt by
//! calling the handlers, and a handler is called again only when an item it asked about changes.

use super::watchers::Watchers;
use crate::machine::Sieve;
use crate::model::{Inventory, Item, Position, Tile};
use crate::rule::{Legend, Outcome, Probe, Reply, StockReplies, Writes};
use crate::search::{Job, Stop};

/// The tile can be entered now.
pub(super) const OPEN: u8 = 0x80;
/// It cannot be entered now, but more items might open it.
pub(super) const SHUT: u8 = 0x40;
/// Entering it changes something, so [`Ledger::collect`] must hear of each such cell.
pub(super) const GIFT: u8 = 0x20;
/// It only adds to the count that is asked for, so [`Ledger::tally`] can take many at once.
pub(super) const TALLY: u8 = 0x10;
/// It is a way out.
pub(super) const EXIT: u8 = 0x08;

pub(super) struct Ledger<'a> {
    legend: &'a Legend,
    probe: Probe<'a>,
    stock: &'a [StockReplies],
    /// The flags above, by tile number.
    marks: Sieve<3>,
    watchers: Watchers,
    /// The tiles that have gone from shut to open, in that order.
    pub(super) opened: Vec<Tile>,
    most: Option<Item>,
    /// What one `TALLY` cell is worth, and how many have been taken.
    tally: (u32, u64),
    found_exit: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn open(job: &Job<'a>) -> Result<Self, Stop> {
        let (level, legend) = (job.level, &*job.level.board.legend);
        let mut ledger = Self {
            legend,
            probe: Probe::new(&level.board, level.start.inventory.clone()),
            stock: level.board.stock_replies(),
            marks: Sieve::new(legend.tiles.len(), [OPEN, SHUT | GIFT, TALLY]),
            watchers: Watchers::new(legend.tiles.len()),
            opened: Vec::with_capacity(32),
            most: level.objective.most,
            tally: (0, 0),
            found_exit: false,
        };
        let mut add = |tile| {
            let reply = ledger.ask(tile);
            let asked = ledger.judge(tile, reply)?;
            ledger.watchers.add(tile, asked);
            Ok::<(), Stop>(())
        };
        match legend.is_simple {
            true => legend.bound().try_for_each(|(tile, _)| add(tile))?,
            false => job.profile().tiles.iter().try_for_each(|&tile| add(tile))?,
        }
        // A walker does not enter its start, and could not come back to one that is shut.
        let is_plain = |&at: &Position| level.grid().get(at).is_none_or(|tile| ledger.mark(tile) == OPEN);
        Job::require(level.start.walkers.iter().all(is_plain), "a walker starts on a cell that is not plain")?;
        Ok(ledger)
    }

    #[inline]
    pub(super) fn mark(&self, tile: Tile) -> u8 {
        self.marks.get(tile.index())
    }

    /// Sifts out the tiles that are [`OPEN`], those that are [`SHUT`] or a [`GIFT`], and those of the [`TALLY`].
    #[inline]
    pub(super) fn sieve(&self) -> &Sieve<3> {
        &self.marks
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.probe.inventory()
    }

    pub(super) fn found_exit(&self) -> bool {
        self.found_exit
    }

    /// How much is held of the item whose most is asked.
    pub(super) fn total(&self) -> u64 {
        self.most.map_or(0, |item| {
            let total = u64::from(self.inventory().count(item)) + u64::from(self.tally.0) * self.tally.1;
            total.min(self.legend.item(item).max.into())
        })
    }

    /// Takes `cells` cells that are marked [`TALLY`].
    #[inline]
    pub(super) fn tally(&mut self, cells: u64) {
        self.tally.1 += cells;
    }

    /// Enters an open cell of `tile` for the first time.
    #[inline]
    pub(super) fn enter(&mut self, tile: Tile) -> Result<(), Stop> {
        self.tally(u64::from(self.mark(tile) & TALLY != 0));
        if self.mark(tile) & GIFT == 0 { Ok(()) } else { self.collect(tile) }
    }

    /// Enters a cell that is marked [`GIFT`].
    pub(super) fn collect(&mut self, tile: Tile) -> Result<(), Stop> {
        let is_taken = match self.stock.get(tile.index()).and_then(StockReplies::sole_gift) {
            Some(key) => {
                self.probe.give(key);
                false
            }
            None => self.probe.enter(tile, None).writes.contains(Writes::TAKEN),
        };
        let is_used_up = self.probe.changed_only_keys();
        let changed = self.probe.commit();
        self.found_exit |= self.mark(tile) & EXIT != 0;
        if is_used_up {
            // Its gift is the same every time, and a kept key can be had only once.
            self.marks.set(tile.index(), self.mark(tile) & !GIFT);
        }
        for group in 0..self.watchers.groups() {
            for other in self.watchers.take(group, changed) {
                if self.mark(other) == SHUT {
                    let reply = self.ask(other);
                    let asked = self.judge(other, reply)?;
                    self.watchers.add(other, asked);
                    self.opened.extend((self.mark(other) & OPEN != 0).then_some(other));
                }
            }
        }
        // A cell that stays and still has more to give could be walked over without end.
        let gives_again = !is_used_up && !is_taken && self.ask(tile).changed_inventory;
        Job::require(!gives_again, "a cell gives more at every entry")
    }

    #[inline(always)]
    fn ask(&mut self, tile: Tile) -> Reply {
        self.stock
            .get(tile.index())
            .and_then(|stock| stock.to(self.inventory()))
            .unwrap_or_else(|| self.ask_handler(tile))
    }

    fn ask_handler(&mut self, tile: Tile) -> Reply {
        let reply = self.probe.enter(tile, None);
        self.probe.undo();
        reply
    }

    /// Sets the marks of `tile`, and returns the fingerprints of the items that could change them.
    #[inline(always)]
    fn judge(&mut self, tile: Tile, reply: Reply) -> Result<u64, Stop> {
        let (mark, asked) = match reply.outcome {
            _ if !reply.gets_through() => (if reply.asked == 0 { 0 } else { SHUT }, reply.asked),
            _ if reply.writes.contains(Writes::OWN_CELL) => return Err(self.turns_into_another(tile)),
            // An exit that is taken before the goal is met is an exit no more.
            Outcome::Exit if !reply.writes.is_empty() => return Err(self.turns_into_another(tile)),
            Outcome::Exit => (OPEN | GIFT | EXIT, 0),
            _ if !reply.changed_inventory => (OPEN, 0),
            _ if self.stock.get(tile.index()).is_some_and(|stock| stock.sole_gift().is_some()) => (OPEN | GIFT, 0),
            _ if self.legend.is_unread_pickup(tile) => (self.mark_unread(tile), 0),
            _ => (OPEN | GIFT, 0),
        };
        self.marks.set(tile.index(), mark);
        Ok(asked)
    }

    /// Of the pickups that only count, those of one worth are tallied.
    fn mark_unread(&mut self, tile: Tile) -> u8 {
        let count = |probe: &Probe| self.most.map_or(0, |item| probe.inventory().count(item));
        let before = count(&self.probe);
        self.probe.enter(tile, None);
        let worth = count(&self.probe).saturating_sub(before);
        self.probe.undo();
        match (worth, self.tally.0) {
            (0, _) => OPEN,
            (worth, tallied) if tallied == 0 || tallied == worth => {
                self.tally.0 = worth;
                OPEN | TALLY
            }
            _ => OPEN | GIFT,
        }
    }

    #[cold]
    fn turns_into_another(&self, tile: Tile) -> Stop {
        Stop::Declined(format!("the {} turns into another cell", self.legend.tile(tile).title()))
    }
}
