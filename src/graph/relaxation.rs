//! A relaxed level, which has every move of the real one and far fewer states.
//!
//! A *relaxed state* forgets the changed cells. It keeps the walkers, the inventory and the tile
//! under the first walker. Each other cell has instead a set of *possible tiles*, which holds its
//! first tile and all that any relaxed move has left there. A relaxed move may find any possible
//! tile in each cell that it reads.
//!
//! No promise of a plugin is needed for this. A move is played by the real [`Stepper`] while the
//! state logs which cells are read, and is played again for every other choice of their tiles. When
//! a cell gains a possible tile, the states that read it are expanded again. At the fixed point, by
//! induction on its moves, every real route is a relaxed route of the same cost.
//!
//! A relaxed walker could take one pickup for ever. So each counter has a *ceiling*: what is held
//! at the start, plus the gifts of all cells. While no relaxed move raises the count plus the gifts
//! that are left, no real state is above the ceiling, and the relaxed states above it are dropped.
//! A counter for which some move does raise that sum loses its ceiling.
//!
//! The work is about places × inventories × moves × the choices of tiles for one move.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::stepper::Stepper;
use super::worlds::Worlds;
use super::{Handling, Node};
use crate::collections::{IndexMap, IndexSet, Map};
use crate::model::{Fate, Item, Move, PlaceId, Position, ReadLog, State, Tile};
use crate::ruleset::Level;

/// The relaxation gives up on a move that has more choices of tiles than this.
const MAX_CHOICES: usize = 1 << 12;

/// The level cannot be relaxed: a move offers a jump, or depends on too many cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unrelaxable;

/// A relaxed move that leaves the walker alive, between two nodes.
pub(crate) struct RelaxedMove<'a> {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cost: u64,
    /// The cells in which it found another tile than their first, and those tiles.
    pub(crate) found: &'a [(Position, Tile)],
    /// The same for the cells as it left them.
    pub(crate) left: &'a [(Position, Tile)],
}

/// What is known of a cell that some move has read.
struct CellRecord {
    /// The first of them is the grid's own.
    possible_tiles: SmallVec<[Tile; 4]>,
    /// The relaxed states that have read it since it last gained a tile.
    readers: Vec<u32>,
}

/// The tile that a move finds in a cell.
#[derive(Clone, Copy)]
struct TileChoice {
    position: Position,
    /// The indices of the cell's record, and of the tile among its possible ones.
    cell: usize,
    tile: usize,
}

/// A relaxed level, which is explored a little at a time.
pub(crate) struct Relaxation<'a> {
    level: &'a Level,
    stepper: Stepper<'a>,
    /// These worlds have no changed cells.
    worlds: Worlds,
    /// The relaxed states without their tiles. The start has index 0.
    nodes: IndexSet<Node>,
    /// The relaxed states, each as a node and the tile under the walker, with whether it is due to
    /// be expanded. Those from index `expanded` on are new, and the others that are due are
    /// `stale`.
    states: IndexMap<(u32, Tile), bool>,
    expanded: usize,
    stale: VecDeque<u32>,
    cells: IndexMap<Position, CellRecord>,
    /// The gifts of each tile that gives a counter, and the counters that still have a ceiling.
    gifts: Map<(Tile, Item), u32>,
    ceilings: Vec<(Item, u64)>,
    /// Whether a state was dropped for a ceiling.
    has_dropped: bool,
    /// The state on which moves are played, its log, and a buffer for what that holds.
    state: State,
    log: Arc<ReadLog>,
    read: Vec<Position>,
    work: u64,
    readers_noted: usize,
}

impl<'a> Relaxation<'a> {
    /// The relaxation of the state graph that a [`Space`](super::Space) with `handling` has.
    pub(crate) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        let mut gifts = Map::default();
        let mut totals = IndexMap::<Item, u64>::default();
        for tile in level.board.tiles_on_grid() {
            let copies = u64::from(level.board.tile_counts()[tile.index()]);
            for (item, amount) in level.board.gifts(tile) {
                if !item.is_kept_key() {
                    let gift: &mut u32 = gifts.entry((tile, item)).or_default();
                    *gift = gift.saturating_add(amount);
                    let total =
                        totals.entry(item).or_insert(level.start.inventory.count(item).into());
                    *total = total.saturating_add(copies * u64::from(amount));
                }
            }
        }
        let mut relaxation = Self {
            level,
            stepper: Stepper::with_shortcuts(level, handling),
            worlds: Worlds::default(),
            nodes: IndexSet::default(),
            states: IndexMap::default(),
            expanded: 0,
            stale: VecDeque::new(),
            cells: IndexMap::default(),
            gifts,
            ceilings: totals.into_iter().collect(),
            has_dropped: false,
            state: level.start.clone(),
            log: Arc::default(),
            read: Vec::new(),
            work: 0,
            readers_noted: 0,
        };
        debug_assert!(level.start.changes.is_empty());
        let under = relaxation.tile_under_walker();
        relaxation.add_state(under);
        relaxation.state.changes.log_reads_to(&relaxation.log);
        relaxation
    }

    /// Expands one relaxed state. Returns false if none was due, which is the fixed point.
    pub(crate) fn advance(&mut self) -> Result<bool, Unrelaxable> {
        // New states go first, so that a stale one meets many new tiles at once.
        let index = if self.expanded < self.states.len() {
            self.expanded += 1;
            self.expanded - 1
        } else if let Some(index) = self.stale.pop_front() {
            index as usize
        } else {
            return Ok(false);
        };
        self.states[index] = false;
        self.expand(index, &mut |_| {})?;
        Ok(true)
    }

    pub(crate) fn level(&self) -> &'a Level {
        self.level
    }

    /// How many moves it has played, where a long ride counts as several.
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn bytes(&self) -> usize {
        let tables = 40 * (self.nodes.len() + self.states.len()) + 100 * self.cells.len();
        self.worlds.bytes() + tables + 8 * self.readers_noted
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn is_won(&self, node: usize) -> bool {
        self.worlds.is_won(self.nodes[node].world)
    }

    /// Whether a win has been reached. At the fixed point, false proves the level unsolvable.
    pub(crate) fn can_be_won(&self) -> bool {
        (0..self.nodes.len()).any(|node| self.is_won(node))
    }

    /// Calls `visit` with each move out of the relaxed state with this index, at the fixed point.
    pub(crate) fn for_each_move(&mut self, state: usize, mut visit: impl FnMut(RelaxedMove)) {
        debug_assert!(self.stale.is_empty() && self.expanded == self.states.len());
        // The state has been expanded with the same tiles before, so this cannot give up.
        self.expand(state, &mut visit).ok();
    }

    /// Each cell with each possible tile other than its first.
    pub(crate) fn possible_changes(&self) -> impl Iterator<Item = (Position, Tile)> {
        let cells = self.cells.iter();
        cells.flat_map(|(&cell, record)| {
            record.possible_tiles[1..].iter().map(move |&tile| (cell, tile))
        })
    }

    /// The relaxed world of a real `state`.
    pub(crate) fn world_of(&mut self, mut state: State) -> u32 {
        state.changes = Default::default();
        self.worlds.intern(&state)
    }

    /// The index of a node whose world is a relaxed one.
    #[inline]
    pub(crate) fn index_of(&self, node: Node) -> Option<usize> {
        self.nodes.get_index_of(&node)
    }

    fn expand(
        &mut self,
        index: usize,
        visit: &mut dyn FnMut(RelaxedMove),
    ) -> Result<(), Unrelaxable> {
        let (from, under) = self.states.keys()[index];
        let node = self.nodes[from as usize];
        if self.worlds.is_won(node.world) {
            return Ok(());
        }
        let grid = self.level.grid();
        let position = self.level.topology().position(PlaceId(node.place));
        self.worlds.load(node.world, &mut self.state);
        self.state.walkers[0] = position;
        if position != Position::OUTSIDE {
            self.state.set_tile(grid, position, under);
        }
        for walker in 0..self.state.walkers.len() {
            let mut can_jump = false;
            self.for_each_choice(index, |this, _| {
                can_jump |= this.stepper.jump(&mut this.state, walker).is_some();
            })?;
            if can_jump {
                return Err(Unrelaxable);
            }
            for action in self.stepper.attempts(&self.state, walker) {
                self.for_each_choice(index, |this, found| {
                    this.play(from as usize, Move::new(walker, action), found, visit);
                })?;
            }
        }
        Ok(())
    }

    /// Calls `play` once for each choice of tiles in the cells that it reads, with those of the
    /// chosen tiles that differ from the grid. `reader` is the relaxed state that is loaded.
    ///
    /// The choices form a tree, since a tile may decide which cell is read next. The list of
    /// choices is the path to a leaf, and is advanced like an odometer.
    fn for_each_choice(
        &mut self,
        reader: usize,
        mut play: impl FnMut(&mut Self, &[(Position, Tile)]),
    ) -> Result<(), Unrelaxable> {
        let grid = self.level.grid();
        let own_cell = self.state.walkers[0];
        let mut choices: SmallVec<[TileChoice; 8]> = SmallVec::new();
        let mut found: SmallVec<[(Position, Tile); 8]> = SmallVec::new();
        for _ in 0..MAX_CHOICES {
            play(self, &found);
            if !self.log.take(&mut self.read) {
                return Err(Unrelaxable);
            }
            self.work += 1 + self.read.len() as u64 / 8;
            for index in 0..self.read.len() {
                let position = self.read[index];
                if position != own_cell && choices.iter().all(|choice| choice.position != position)
                {
                    let cell = self.record_of(position);
                    choices.push(TileChoice { position, cell, tile: 0 });
                    self.note_reader(cell, reader);
                }
            }
            loop {
                let Some(last) = choices.last_mut() else { return Ok(()) };
                let position = last.position;
                let tiles = &self.cells[last.cell].possible_tiles;
                if last.tile > 0 {
                    found.pop();
                }
                last.tile += 1;
                if let Some(&tile) = tiles.get(last.tile) {
                    self.state.set_tile(grid, position, tile);
                    found.push((position, tile));
                    break;
                }
                if last.tile > 1 {
                    self.state.set_tile(grid, position, tiles[0]);
                }
                choices.pop();
            }
        }
        Err(Unrelaxable)
    }

    /// Plays one move on the loaded state, records what comes of it, and takes it back.
    fn play(
        &mut self,
        from: usize,
        by: Move,
        found: &[(Position, Tile)],
        visit: &mut dyn FnMut(RelaxedMove),
    ) {
        let sums_before = self.conserved_sums();
        let Some(cost) = self.stepper.apply(&mut self.state, by) else { return };
        if self.state.fate != Fate::Dead && self.keeps_to_ceilings(&sums_before) {
            let left: SmallVec<[(Position, Tile); 8]> =
                self.state.changes.iter_unlogged().collect();
            for &(position, tile) in left.iter().filter(|change| !found.contains(change)) {
                self.add_possible_tile(position, tile);
            }
            let under = self.tile_under_walker();
            let changes = std::mem::take(&mut self.state.changes);
            let to = self.add_state(under);
            self.state.changes = changes;
            visit(RelaxedMove { from, to, cost, found, left: &left });
        }
        self.stepper.undo(&mut self.state);
    }

    /// For each counter with a ceiling, its count plus how far the changed cells have raised the
    /// gifts on the map.
    fn conserved_sums(&self) -> SmallVec<[i64; 4]> {
        let grid = self.level.grid();
        let mut sums = SmallVec::new();
        for &(item, _) in &self.ceilings {
            let gift = |tile| self.gifts.get(&(tile, item)).map_or(0, |&amount| i64::from(amount));
            let changes = self.state.changes.iter_unlogged();
            let rises = changes.map(|(cell, tile)| gift(tile) - gift(grid.tile(grid.index(cell))));
            sums.push(i64::from(self.state.inventory.count(item)) + rises.sum::<i64>());
        }
        sums
    }

    /// Lifts the ceilings that the last move has disproved, and says whether it kept to the others.
    fn keeps_to_ceilings(&mut self, sums_before: &[i64]) -> bool {
        let sums_after = self.conserved_sums();
        for index in (0..sums_after.len()).rev() {
            if sums_after[index] > sums_before[index] {
                self.ceilings.remove(index);
                // The moves that were dropped may be real after all.
                if std::mem::take(&mut self.has_dropped) {
                    for state in 0..self.expanded {
                        self.mark_stale(state as u32);
                    }
                }
            }
        }
        let inventory = &self.state.inventory;
        let keeps =
            self.ceilings.iter().all(|&(item, most)| u64::from(inventory.count(item)) <= most);
        self.has_dropped |= !keeps;
        keeps
    }

    fn tile_under_walker(&self) -> Tile {
        match self.state.walkers[0] {
            Position::OUTSIDE => self.level.legend().floor,
            cell => self.state.tile_at(self.level.grid(), cell),
        }
    }

    /// Adds the loaded state, which must have no changed cells. Returns the index of its node.
    fn add_state(&mut self, under: Tile) -> usize {
        let world = self.worlds.intern(&self.state);
        let place = self.level.topology().place(self.state.walkers[0]).0;
        let (node, _) = self.nodes.insert_full(Node { world, place });
        self.states.entry((node as u32, under)).or_insert(true);
        node
    }

    fn record_of(&mut self, position: Position) -> usize {
        let grid = self.level.grid();
        let entry = self.cells.entry(position);
        let index = entry.index();
        entry.or_insert_with(|| CellRecord {
            possible_tiles: smallvec![grid.tile(grid.index(position))],
            readers: Vec::new(),
        });
        index
    }

    fn note_reader(&mut self, cell: usize, reader: usize) {
        let readers = &mut self.cells[cell].readers;
        if readers.last() != Some(&(reader as u32)) {
            readers.push(reader as u32);
            self.readers_noted += 1;
        }
    }

    fn add_possible_tile(&mut self, position: Position, tile: Tile) {
        let cell = self.record_of(position);
        let record = &mut self.cells[cell];
        if !record.possible_tiles.contains(&tile) {
            record.possible_tiles.push(tile);
            self.readers_noted -= record.readers.len();
            for reader in std::mem::take(&mut record.readers) {
                self.mark_stale(reader);
            }
        }
    }

    fn mark_stale(&mut self, state: u32) {
        if !std::mem::replace(&mut self.states[state as usize], true) {
            self.stale.push_back(state);
        }
    }
}
