//! The diagram of a level's states.

use petgraph::visit::{Dfs, Reversed};

use super::graph::{Diagram, DiagramEdge};
use crate::budget::{Budget, OutOfBudget};
use crate::graph::StateGraph;
use crate::model::{Route, State};
use crate::ruleset::{Level, WinPlace};

impl Diagram {
    /// Every state of `level` that can be reached alive, whatever the limit on moves, with the
    /// moves between them.
    ///
    /// # Errors
    /// If the graph outgrows `budget`.
    pub fn of_states(level: &Level, budget: &Budget) -> Result<Self, OutOfBudget> {
        let states = StateGraph::explore(level, budget)?;
        let graph = states.graph();

        // A search backwards from the wins discovers the states from which one can be reached.
        let mut backwards = Dfs::empty(Reversed(graph));
        backwards.stack.extend(graph.node_indices().filter(|&node| states.is_won(node)));
        while backwards.next(Reversed(graph)).is_some() {}

        let mut diagram = Self::empty();
        for node in graph.node_indices() {
            let Some(state) = states.state(node) else {
                diagram.add_node("jump", "jump".into(), None);
                continue;
            };
            let kind = if states.is_won(node) {
                "won"
            } else if backwards.discovered[node.index()] || level.goal.place == WinPlace::NoWin {
                "state"
            } else {
                "lost"
            };
            diagram.add_node(kind, in_words(level, &state), state.walkers().next().flatten());
        }
        diagram.nodes[states.start().index()].start = true;

        let moves = graph.node_indices().flat_map(|node| states.moves_from(node));
        for (edge, by) in graph.raw_edges().iter().zip(moves) {
            diagram.edges.push(DiagramEdge {
                from: edge.source().index(),
                to: edge.target().index(),
                kind: "move",
                by: by.map(|by| Route::from_iter([by]).to_string()),
                cost: Some(edge.weight),
            });
        }
        Ok(diagram)
    }
}

/// A line for each walker, each item held and each cell that has changed.
fn in_words(level: &Level, state: &State) -> String {
    let legend = level.legend();
    let mut lines = Vec::new();
    for place in state.walkers() {
        lines.push(place.map_or("outside".into(), |cell| level.describe_position(cell)));
    }
    for (item, count) in state.inventory.iter() {
        let name = &legend.item(item).name;
        lines.push(match count {
            1 => format!("holds {name}"),
            _ => format!("holds {name} x{count}"),
        });
    }
    for (cell, tile) in state.changed_cells() {
        lines.push(format!("{} at {}", legend.tile(tile).noun(), level.describe_position(cell)));
    }
    lines.join("\n")
}
