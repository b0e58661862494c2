//! What the flood holds, and what each tile is to a walker who holds that. All of it is learnt by
//! calling the handlers, and a handler is called again only when an item it asked about changes.

use super::stock::{Stock, StockReplies};
use super::watchers::Watchers;
use crate::model::{Inventory, Item, Position, Tile};
use crate::rule::{Board, Legend, Outcome, Probe, Reply, Writes};
use crate::search::{Job, Stop};
use crate::simd::ByteClassifier;

/// The tile can be entered now.
pub(super) const OPEN: u8 = 0x80;
/// It cannot be entered now, but more items might open it.
pub(super) const SHUT: u8 = 0x40;
/// Entering it changes something, so [`Ledger::enter`] must hear of each such cell.
pub(super) const GIFT: u8 = 0x20;
/// It only adds to the count that is asked for, so [`Ledger::tally`] can take many at once.
pub(super) const TALLY: u8 = 0x10;
/// It is a way out.
pub(super) const EXIT: u8 = 0x08;

/// What each tile is to a walker who holds certain items.
#[derive(Clone)]
pub(super) struct Standing {
    /// The flags above, by tile number.
    marks: ByteClassifier<3>,
    watchers: Watchers,
    /// The item whose most is asked, and what one `TALLY` cell is worth of it.
    most: Option<Item>,
    worth: u32,
}

pub(super) struct Ledger<'a> {
    legend: &'a Legend,
    probe: Probe<'a>,
    stock: &'a [StockReplies],
    standing: Standing,
    /// The tiles that have gone from shut to open, in that order.
    pub(super) opened: Vec<Tile>,
    tallied: u64,
    found_exit: bool,
}

impl<'a> Ledger<'a> {
    fn new(board: &'a Board, inventory: Inventory, standing: Standing) -> Self {
        let (probe, stock, opened) =
            (Probe::new(board, inventory), &Stock::of(board).replies, Vec::with_capacity(32));
        Self {
            legend: &board.legend,
            probe,
            stock,
            standing,
            opened,
            tallied: 0,
            found_exit: false,
        }
    }

    /// Asks every tile what it is to a walker with `inventory`.
    fn asking(job: &Job<'a>, inventory: Inventory) -> Result<Self, Stop> {
        let (legend, most) = (job.level.legend(), job.level.goal.most);
        let marks = ByteClassifier::new(legend.tiles.len(), [OPEN, SHUT | GIFT, TALLY]);
        let standing =
            Standing { marks, watchers: Watchers::new(legend.tiles.len()), most, worth: 0 };
        let mut ledger = Self::new(&job.level.board, inventory, standing);
        match legend.is_simple {
            true => legend.bound().try_for_each(|(tile, _)| ledger.review(tile))?,
            false => job.profile().tiles.iter().try_for_each(|&tile| ledger.review(tile))?,
        }
        Ok(ledger)
    }

    pub(super) fn open(job: &Job<'a>) -> Result<Self, Stop> {
        let (level, stock, held) =
            (job.level, Stock::of(&job.level.board), &job.level.start.inventory);
        let with_nothing = || Self::asking(job, level.legend().empty_inventory()).ok();
        let opening =
            stock.opening.get_or_init(|| Some(stock.is_complete.then(with_nothing)??.standing));
        let ledger = match opening.as_ref().filter(|opening| opening.most == level.goal.most) {
            None => Self::asking(job, held.clone())?,
            Some(opening) => {
                let mut ledger = Self::new(&level.board, held.clone(), opening.clone());
                ledger.catch_up()?;
                ledger
            }
        };
        // A walker does not enter its start, and could not come back to one that is shut.
        let is_plain =
            |&at: &Position| level.grid().get(at).is_none_or(|tile| ledger.mark(tile) == OPEN);
        Job::require(
            level.start.walkers.iter().all(is_plain),
            "a walker starts on a cell that is not plain",
        )?;
        Ok(ledger)
    }

    #[inline]
    pub(super) fn mark(&self, tile: Tile) -> u8 {
        self.standing.marks.get(tile.index())
    }

    /// Sifts out the tiles that are [`OPEN`], those that are [`SHUT`] or a [`GIFT`], and those of the [`TALLY`].
    #[inline]
    pub(super) fn sieve(&self) -> &ByteClassifier<3> {
        &self.standing.marks
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.probe.inventory()
    }

    pub(super) fn found_exit(&self) -> bool {
        self.found_exit
    }

    /// How much is held of the item whose most is asked.
    pub(super) fn total(&self) -> u64 {
        self.standing.most.map_or(0, |item| {
            let total = u64::from(self.inventory().count(item))
                + u64::from(self.standing.worth) * self.tallied;
            total.min(self.legend.item(item).max.into())
        })
    }

    /// Takes `cells` cells that are marked [`TALLY`].
    #[inline]
    pub(super) fn tally(&mut self, cells: u64) {
        self.tallied += cells;
    }

    /// Enters an open cell of `tile` for the first time.
    #[inline]
    pub(super) fn enter(&mut self, tile: Tile) -> Result<(), Stop> {
        self.tally(u64::from(self.mark(tile) & TALLY != 0));
        if self.mark(tile) & GIFT == 0 { Ok(()) } else { self.collect(tile) }
    }

    /// Enters a cell that is marked [`GIFT`].
    fn collect(&mut self, tile: Tile) -> Result<(), Stop> {
        let (changed, is_used_up, is_taken) =
            match self.stock.get(tile.index()).and_then(StockReplies::sole_gift) {
                Some(key) => (self.probe.keep(key), true, false),
                None => {
                    let is_taken = self.probe.enter(tile, None).writes.contains(Writes::TAKEN);
                    let is_used_up = self.probe.changed_only_keys();
                    (self.probe.commit(), is_used_up, is_taken)
                }
            };
        self.found_exit |= self.mark(tile) & EXIT != 0;
        if is_used_up {
            // Its gift is the same every time, and a kept key can be had only once.
            self.standing.marks.set(tile.index(), self.mark(tile) & !GIFT);
        }
        self.wake(changed)?;
        // A cell that stays and still has more to give could be walked over without end.
        let gives_again = !is_used_up && !is_taken && self.ask(tile).changed_inventory;
        Job::require(!gives_again, "a cell gives more at every entry")
    }

    /// Turns the standing of a walker with empty pockets into that of this one.
    fn catch_up(&mut self) -> Result<(), Stop> {
        let held = self.inventory().iter().fold(0, |all, (item, _)| all | item.fingerprint());
        if held != 0 {
            for (index, stock) in self.stock.iter().enumerate() {
                if stock.sole_gift().is_some_and(|key| self.inventory().keys.contains(key)) {
                    self.review(Tile(index as u16))?;
                }
            }
        }
        self.wake(held)
    }

    /// Asks again the shut tiles that wait for items with these fingerprints.
    #[inline]
    fn wake(&mut self, changed: u64) -> Result<(), Stop> {
        for group in 0..self.standing.watchers.groups() {
            for tile in self.standing.watchers.take(group, changed) {
                if self.mark(tile) == SHUT {
                    self.review(tile)?;
                    self.opened.extend((self.mark(tile) & OPEN != 0).then_some(tile));
                }
            }
        }
        Ok(())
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

    /// Sets the marks of `tile`, and notes which items could change them.
    #[inline(always)]
    fn review(&mut self, tile: Tile) -> Result<(), Stop> {
        let reply = self.ask(tile);
        let (mark, asked) = match reply.outcome {
            _ if !reply.gets_through() => (if reply.asked == 0 { 0 } else { SHUT }, reply.asked),
            _ if reply.writes.contains(Writes::OWN_CELL) => {
                return Err(self.turns_into_another(tile));
            }
            // An exit that is taken before the goal is met is an exit no more.
            Outcome::Exit if !reply.writes.is_empty() => return Err(self.turns_into_another(tile)),
            Outcome::Exit => (OPEN | GIFT | EXIT, 0),
            _ if !reply.changed_inventory => (OPEN, 0),
            _ if self.stock.get(tile.index()).is_some_and(|stock| stock.sole_gift().is_some()) => {
                (OPEN | GIFT, 0)
            }
            _ if self.legend.is_unread_pickup(tile) => (self.mark_unread(tile), 0),
            _ => (OPEN | GIFT, 0),
        };
        self.standing.marks.set(tile.index(), mark);
        self.standing.watchers.add(tile, asked);
        Ok(())
    }

    /// Of the pickups that only count, those of one worth are tallied.
    fn mark_unread(&mut self, tile: Tile) -> u8 {
        let count =
            |probe: &Probe| self.standing.most.map_or(0, |item| probe.inventory().count(item));
        let before = count(&self.probe);
        self.probe.enter(tile, None);
        let worth = count(&self.probe).saturating_sub(before);
        self.probe.undo();
        match (worth, self.standing.worth) {
            (0, _) => OPEN,
            (worth, usual) if usual == 0 || usual == worth => {
                self.standing.worth = worth;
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
