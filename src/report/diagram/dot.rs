//! A diagram in the language of Graphviz.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::graph::{Diagram, DiagramEdge, DiagramNode};
use crate::words::printable;

impl Diagram {
    /// Writes the graph in DOT, the language of Graphviz.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "digraph level {{\n  rankdir=LR")?;
        for DiagramNode { id, kind, label, start, .. } in &self.nodes {
            let look = match *kind {
                "region" | "outside" | "state" => "shape=ellipse",
                "key" | "switch" => "shape=diamond",
                "exit" | "goal" | "won" => "shape=doubleoctagon",
                "lost" | "hazard" => "shape=box, color=red",
                "hub" | "jump" => "shape=plain",
                _ => "shape=box",
            };
            writeln!(
                out,
                "  {id} [label=\"{}\", {look}{}]",
                escaped(label),
                if *start { ", style=bold" } else { "" }
            )?;
        }
        let depths = self.depths();
        for DiagramEdge { from, to, kind, by, .. } in &self.edges {
            match (*kind, by) {
                (_, Some(by)) => writeln!(out, "  {from} -> {to} [label=\"{}\"]", escaped(by)),
                // Graphviz ranks nodes along their edges, so the picture unfolds from the start.
                ("two-way", _) if depths[*to] < depths[*from] => {
                    writeln!(out, "  {to} -> {from} [dir=none]")
                }
                ("two-way", _) => writeln!(out, "  {from} -> {to} [dir=none]"),
                ("opens", _) => writeln!(out, "  {from} -> {to} [style=dashed, constraint=false]"),
                ("teleports", _) => writeln!(out, "  {from} -> {to} [style=dotted]"),
                _ => writeln!(out, "  {from} -> {to}"),
            }?;
        }
        writeln!(out, "}}")
    }

    /// By node: the fewest edges from a start, whatever is held.
    fn depths(&self) -> Vec<usize> {
        let mut onward = vec![Vec::new(); self.nodes.len()];
        for edge in self.edges.iter().filter(|edge| !["opens", "move"].contains(&edge.kind)) {
            onward[edge.from].push(edge.to);
            if edge.kind == "two-way" {
                onward[edge.to].push(edge.from);
            }
        }
        let mut depths = vec![usize::MAX; self.nodes.len()];
        let mut queue: VecDeque<_> =
            self.nodes.iter().filter(|node| node.start).map(|node| (node.id, 0)).collect();
        while let Some((node, depth)) = queue.pop_front() {
            if depth < depths[node] {
                depths[node] = depth;
                queue.extend(onward[node].iter().map(|&next| (next, depth + 1)));
            }
        }
        depths
    }
}

/// Graphviz reads backslashes and HTML entities within a quoted label.
fn escaped(label: &str) -> String {
    let line =
        |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    label.split('\n').map(line).collect::<Vec<_>>().join("\\n")
}
