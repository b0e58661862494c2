//! The nodes and edges of a diagram, and their JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::model::Position;

/// A level's regions or its states as a labelled graph: what `keygrid graph` writes.
///
/// To run graph algorithms on the states, use a [`StateGraph`](crate::StateGraph) instead.
#[derive(Clone, Debug)]
pub struct Diagram {
    pub(super) nodes: Vec<DiagramNode>,
    pub(super) edges: Vec<DiagramEdge>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DiagramNode {
    pub(super) id: usize,
    pub(super) kind: &'static str,
    pub(super) label: String,
    pub(super) start: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    /// How many cells a region has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DiagramEdge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) kind: &'static str,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cost: Option<u64>,
}

impl Diagram {
    /// Writes a line of JSON: an object with the lists `nodes` and `edges`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct DiagramJson<'a> {
            nodes: &'a [DiagramNode],
            edges: &'a [DiagramEdge],
        }
        serde_json::to_writer(&mut out, &DiagramJson { nodes: &self.nodes, edges: &self.edges })?;
        writeln!(out)
    }

    pub(super) fn empty() -> Self {
        Self { nodes: Vec::new(), edges: Vec::new() }
    }

    pub(super) fn add_node(
        &mut self,
        kind: &'static str,
        label: String,
        cell: Option<Position>,
    ) -> &mut DiagramNode {
        let id = self.nodes.len();
        let row = cell.map(|cell| cell.row + 1);
        let column = cell.map(|cell| cell.column + 1);
        self.nodes.push(DiagramNode { id, kind, label, start: false, row, column, size: None });
        &mut self.nodes[id]
    }

    pub(super) fn add_edge(&mut self, from: usize, to: usize, kind: &'static str) {
        self.edges.push(DiagramEdge { from, to, kind, by: None, cost: None });
    }
}
