//! The rules as a finite automaton that reads classes of cell, built lazily as a lazy DFA is.
//!
//! A *class* is a set of cells that all handlers treat alike, and a *layer* is all of a state but
//! the walker's place, such as its inventory and its heading.
//!
//! A *node* is all that matters of a walker but its cell: its layer, the step that it is forced to
//! take next, and the class that it stands on if leaving that class is special. Since a forced step
//! is an edge like any other, no stretch of ice is ridden twice. A node's *edges* are its moves,
//! each with the row of the [`Table`] that says where it leads.
//!
//! Where a node's moves differ in cost, they are split into *stages*. The node keeps the cheapest,
//! and hands the dearer ones to another node. One more edge leads there, which stays on the cell and
//! costs the difference. Rows that differed only by a constant then become equal. This is partial
//! expansion.
//!
//! Expanding a node asks the handlers once for each of its moves and each class.

use super::class_grid::{Class, ClassGrid, MARGIN};
use super::frame::Displacement;
use super::layers::{ForcedStep, Impulse, LayerId, Layers, START, StepResult};
use super::table::{Entry, EntryKind, NodeId, RowId, Table};
use crate::collections::Map;
use crate::model::{Action, Border, Clock};
use crate::search::{Job, Stop};

/// The node of a walker who has won.
pub(super) const WON: NodeId = 0;

/// A walker on a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Visit {
    pub(super) cell: u32,
    pub(super) node: NodeId,
}

impl Visit {
    /// Where `entry` puts a walker who tries to enter `cell`.
    #[inline(always)]
    pub(super) fn after(entry: &Entry, cell: u32) -> Self {
        Self { cell: cell.wrapping_sub(entry.recoil), node: entry.node }
    }
}

/// What tells one node from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    layer: LayerId,
    /// The class that the walker stands on, unless that makes no difference.
    class: Option<Class>,
    forced: Option<ForcedStep>,
    /// Whether a forced step has changed a counter and forces another. Such a ride may never end
    /// and never repeat itself, so [`Automaton::expand`] declines the level.
    is_counting_ride: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// What the player does. A forced step is no action, and nor is going on to a later stage.
    pub(super) action: Option<Action>,
    pub(super) displacement: Displacement,
    pub(super) row: RowId,
    /// Whether it leads to the next stage. Then all entries of its row are the same.
    pub(super) is_delay: bool,
}

/// A jump to any cell of some classes.
pub(super) struct Jump {
    pub(super) cost: u32,
    /// Each of those classes, and the node of a walker who lands there.
    pub(super) landings: Vec<(Class, NodeId)>,
}

/// What a walker can do from a node.
pub(super) struct Expansion {
    pub(super) edges: Vec<Edge>,
    pub(super) jump: Option<Box<Jump>>,
    /// Whether it is one of several stages.
    pub(super) is_stage: bool,
}

struct Node {
    /// It is `None` for [`WON`] and for a later stage.
    situation: Option<Situation>,
    /// Whether some jump leads to it.
    is_landing: bool,
    expansion: Option<Expansion>,
}

/// A move of the node that is being expanded, before its row is interned.
struct Draft {
    impulse: Impulse,
    row: Vec<Entry>,
}

impl Draft {
    fn lowest_cost(&self) -> Option<u32> {
        self.row.iter().filter(|entry| entry.has_target()).map(|entry| entry.cost).min()
    }
}

pub(super) struct Automaton<'a> {
    pub(super) grid: &'a ClassGrid<'a>,
    pub(super) table: Table,
    layers: Layers<'a>,
    nodes: Vec<Node>,
    /// [`WON`] and the later stages are not listed.
    ids: Map<Situation, NodeId>,
    edge_count: usize,
}

impl<'a> Automaton<'a> {
    pub(super) fn new(job: &'a Job, grid: &'a ClassGrid<'a>) -> Self {
        let mut automaton = Self {
            grid,
            table: Table::new(grid.contents.len()),
            layers: Layers::new(job, grid),
            nodes: Vec::new(),
            ids: Map::default(),
            edge_count: 0,
        };
        let won = automaton.add_expanded(Vec::new());
        debug_assert_eq!(won, WON);
        automaton
    }

    pub(super) fn bytes(&self) -> usize {
        let nodes = size_of::<Node>() * self.nodes.capacity() + self.ids.allocation_size();
        let edges = size_of::<Edge>() * self.edge_count;
        self.grid.classes.len() + self.layers.bytes() + self.table.bytes() + nodes + edges
    }

    pub(super) fn start(&mut self) -> Visit {
        let cell = self.grid.frame.cell(self.grid.level.start.walkers[0]);
        Visit { cell, node: self.at_rest(START, Some(self.grid.class(cell))) }
    }

    /// It is `None` until the node has been expanded.
    #[inline]
    pub(super) fn expansion(&self, node: NodeId) -> Option<&Expansion> {
        self.nodes[node as usize].expansion.as_ref()
    }

    fn situation(&self, node: NodeId) -> Option<Situation> {
        self.nodes[node as usize].situation
    }

    /// Whether a walker may have got to `node` by a jump.
    pub(super) fn is_landing(&self, node: NodeId) -> bool {
        self.nodes[node as usize].is_landing
    }

    /// Where an attempt to enter `cell` by `row` leads, and at what cost.
    #[inline(always)]
    pub(super) fn resolve(&self, row: RowId, cell: u32) -> Option<(u32, Visit)> {
        let entry = self.table.entry(row, self.grid.class(cell));
        if entry.kind == EntryKind::Wraps {
            return self.resolve_wrapped(row, cell);
        }
        entry.has_target().then(|| (entry.cost, Visit::after(entry, cell)))
    }

    #[cold]
    fn resolve_wrapped(&self, row: RowId, cell: u32) -> Option<(u32, Visit)> {
        let entered = self.grid.frame.wrapped(cell, self.grid.level.topology())?;
        let entry = self.table.entry(row, self.grid.class(entered));
        // A walker who stays behind has not gone round the edge.
        let cell = if entry.recoil == 0 { entered } else { cell };
        entry.has_target().then(|| (entry.cost, Visit::after(entry, cell)))
    }

    /// Works out what a walker can do from `node`, which has not been expanded.
    pub(super) fn expand(&mut self, node: NodeId) -> Result<(), Stop> {
        debug_assert!(self.expansion(node).is_none());
        let situation = self.situation(node).expect("a node without a situation is expanded");
        Job::require(!situation.is_counting_ride, "a forced step changes a counter")?;
        let impulses = match situation.forced {
            Some(step) => {
                let fits = self.grid.frame.has_room_for(step.direction);
                Job::require(fits, "a forced step is longer than any move")?;
                vec![Impulse::Forced(step)]
            }
            None => self.grid.level.board.moves().iter().copied().map(Impulse::Chosen).collect(),
        };
        let mut drafts = Vec::new();
        for impulse in impulses {
            let row = self.draft_row(situation, impulse, drafts.last());
            drafts.push(Draft { impulse, row });
        }
        let jump = self.jump(situation);
        self.check_time(situation, &drafts, jump.is_some())?;
        let edges = self.split_into_stages(drafts);
        let is_stage = edges.iter().any(|edge| edge.is_delay);
        self.nodes[node as usize].expansion = Some(Expansion { edges, jump, is_stage });
        Ok(())
    }

    /// Declines a node whose moves take time in a way that the search does not follow.
    fn check_time(&self, situation: Situation, drafts: &[Draft], jumps: bool) -> Result<(), Stop> {
        let has_schedule = self.grid.level.board.schedule.is_some();
        // A node's jump is made only once, and lands on every cell of its tile, even on the one that
        // it starts from. That is harmless only if no time passes, or it would be a way to wait.
        let is_timeless = !has_schedule && self.layers.clock == Clock::STOPPED;
        Job::require(is_timeless || !jumps, "a jump takes time")?;
        let mut entries = drafts.iter().flat_map(|draft| &draft.row);
        let cost_tells_time = situation.forced.is_none()
            && entries.all(|entry| matches!(entry.kind, EntryKind::Unit | EntryKind::DeadEnd));
        let reason = "things move, and not every move is one step that costs 1";
        Job::require(!has_schedule || cost_tells_time, reason)
    }

    /// The row of one move. It copies what it can from `last`, another move of the same node.
    fn draft_row(&mut self, from: Situation, impulse: Impulse, last: Option<&Draft>) -> Vec<Entry> {
        let alike = last
            .filter(|last| from.class.is_none() && self.layers.are_alike(last.impulse, impulse));
        let classes = self.grid.all_classes();
        let entry = |class| match alike {
            Some(last) if self.layers.holds_undirected_tile(from.layer, class) => {
                last.row[usize::from(class)]
            }
            _ => self.entry(from, impulse, class),
        };
        classes.map(entry).collect()
    }

    fn entry(&mut self, from: Situation, impulse: Impulse, class: Class) -> Entry {
        // What lies round the edge differs from cell to cell, so `resolve` looks it up each time.
        if class == MARGIN && self.grid.level.topology().border() == Border::Wrapping {
            return Entry::WRAPS;
        }
        match self.layers.step(from.layer, from.class, class, impulse) {
            StepResult::Refused if from.forced.is_some() => {
                // The walker stays where it was, which is one step back from the cell attempted.
                let recoil = self.grid.frame.offset(self.displacement(impulse));
                Entry::new(self.after_turn(from.layer, from.class), 0, recoil)
            }
            StepResult::Refused | StepResult::Fails => Entry::DEAD_END,
            StepResult::Wins { cost } => Entry::new(WON, cost, 0),
            StepResult::Arrives { cost, layer, forced: None } => {
                Entry::new(self.after_turn(layer, Some(class)), cost, 0)
            }
            StepResult::Arrives { cost, layer, forced } => {
                let is_counting_ride =
                    from.forced.is_some() && self.layers.differ_in_counters(from.layer, layer);
                let class = self.if_special(layer, class);
                Entry::new(self.node(Situation { layer, class, forced, is_counting_ride }), cost, 0)
            }
        }
    }

    fn displacement(&self, impulse: Impulse) -> Displacement {
        impulse.direction().map(|by| self.grid.frame.displacement(by)).unwrap_or_default()
    }

    /// The edges of the first stage of `drafts`. Each later stage becomes a node of its own.
    fn split_into_stages(&mut self, mut drafts: Vec<Draft>) -> Vec<Edge> {
        drafts.retain(|draft| draft.lowest_cost().is_some());
        drafts.sort_by_cached_key(Draft::lowest_cost);
        let cheapest = drafts.first().and_then(Draft::lowest_cost).unwrap_or(0);
        let mut stages = vec![(0, Vec::new())];
        for mut draft in drafts {
            let delay = draft.lowest_cost().unwrap_or(cheapest) - cheapest;
            for entry in draft.row.iter_mut().filter(|entry| entry.has_target()) {
                *entry = Entry::new(entry.node, entry.cost - delay, entry.recoil);
            }
            let action = match draft.impulse {
                Impulse::Chosen(option) => Some(option.action),
                Impulse::Forced(_) => None,
            };
            let edge = self.edge(action, self.displacement(draft.impulse), &draft.row);
            match stages.last_mut() {
                Some((last_delay, edges)) if *last_delay == delay => edges.push(edge),
                _ => stages.push((delay, vec![edge])),
            }
        }
        let (mut later_delay, mut later_edges) = stages.pop().unwrap_or_default();
        while let Some((delay, mut edges)) = stages.pop() {
            let entry = Entry::new(self.add_expanded(later_edges), later_delay - delay, 0);
            let row = vec![entry; self.grid.contents.len()];
            edges.push(Edge { is_delay: true, ..self.edge(None, Displacement::default(), &row) });
            (later_delay, later_edges) = (delay, edges);
        }
        later_edges
    }

    fn edge(&mut self, action: Option<Action>, displacement: Displacement, row: &[Entry]) -> Edge {
        self.edge_count += 1;
        Edge { action, displacement, row: self.table.intern(row), is_delay: false }
    }

    /// Adds a node that stands for no situation, and has just these edges.
    fn add_expanded(&mut self, edges: Vec<Edge>) -> NodeId {
        let expansion = Some(Expansion { edges, jump: None, is_stage: true });
        self.nodes.push(Node { situation: None, is_landing: false, expansion });
        self.nodes.len() as NodeId - 1
    }

    fn jump(&mut self, situation: Situation) -> Option<Box<Jump>> {
        let layer = situation.layer;
        let pad = situation.class.filter(|_| situation.forced.is_none())?;
        let cost = self.layers.jump_cost(layer, pad)?;
        let mut landings = Vec::new();
        for class in self.grid.all_classes() {
            if self.layers.tile(layer, class) == self.layers.tile(layer, pad) {
                let node = self.at_rest(layer, Some(class));
                self.nodes[node as usize].is_landing = true;
                landings.push((class, node));
            }
        }
        Some(Box::new(Jump { cost, landings }))
    }

    /// The node of a walker whose move has just ended.
    fn after_turn(&mut self, layer: LayerId, class: Option<Class>) -> NodeId {
        let layer = self.layers.a_turn_later(layer);
        self.at_rest(layer, class)
    }

    /// The node of a walker who is between two moves. `class` is `None` for one that is not special.
    fn at_rest(&mut self, layer: LayerId, class: Option<Class>) -> NodeId {
        if self.layers.wins_at_rest(layer, class) {
            return WON;
        }
        let class = class.filter(|&class| !self.layers.is_left_freely(layer, class));
        self.node(Situation { layer, class, forced: None, is_counting_ride: false })
    }

    /// `class`, if a walker on a ride must remember that it is there.
    fn if_special(&self, layer: LayerId, class: Class) -> Option<Class> {
        let is_special = self.grid.goal == Some(class) || !self.layers.is_left_freely(layer, class);
        is_special.then_some(class)
    }

    fn node(&mut self, situation: Situation) -> NodeId {
        *self.ids.entry(situation).or_insert_with(|| {
            self.nodes.push(Node {
                situation: Some(situation),
                is_landing: false,
                expansion: None,
            });
            self.nodes.len() as NodeId - 1
        })
    }
}

/// Dominance. One row dominates another if, on any cell, it leads to a walker who can do all that
/// the other's can, at no higher cost.
impl Automaton<'_> {
    pub(super) fn dominates(&self, one: RowId, other: RowId) -> bool {
        let mut pairs = self.table.row(one).iter().zip(self.table.row(other));
        pairs.all(|(one, other)| {
            !other.has_target()
                || (one.has_target()
                    && one.recoil == other.recoil
                    && one.cost <= other.cost
                    && self.node_dominates(one.node, other.node))
        })
    }

    fn node_dominates(&self, one: NodeId, other: NodeId) -> bool {
        let Some((one, other)) = self.situation(one).zip(self.situation(other)) else {
            return one == WON;
        };
        Situation { layer: other.layer, ..one } == other
            && self.layers.dominates(one.layer, other.layer)
    }

    /// The most that any walker whom `row` leads to has left, in items and in straight steps. A
    /// chain of dominance is sorted by it. It is `None` if the level has no such chains.
    pub(super) fn wealth(&self, row: RowId) -> Option<u64> {
        if !self.layers.form_chains() {
            return None;
        }
        let entries = self.table.row(row).iter().filter(|entry| entry.has_target());
        let targets = entries.filter_map(|entry| self.situation(entry.node));
        targets.map(|target| self.layers.wealth(target.layer)).max()
    }
}
