//! A diagram in the language of Graphviz.

use std::io::{self, Write};

use super::{Diagram, Edge, Node};
use crate::error::printable;

impl Diagram {
    pub(crate) fn write_dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "digraph level {{")?;
        for Node { id, kind, label, start, .. } in &self.nodes {
            let look = match *kind {
                "region" | "outside" | "state" => "shape=ellipse",
                "key" | "switch" => "shape=diamond",
                "exit" | "goal" | "won" => "shape=doubleoctagon",
                "lost" | "hazard" => "shape=box, color=red",
                "hub" | "jump" => "shape=plain",
                _ => "shape=box",
            };
            writeln!(out, "  {id} [label=\"{}\", {look}{}]", escaped(label), if *start { ", style=bold" } else { "" })?;
        }
        for Edge { from, to, kind, by, .. } in &self.edges {
            match (*kind, by) {
                (_, Some(by)) => writeln!(out, "  {from} -> {to} [label=\"{}\"]", escaped(by)),
                ("two-way", _) => writeln!(out, "  {from} -> {to} [dir=none]"),
                ("opens", _) => writeln!(out, "  {from} -> {to} [style=dashed, constraint=false]"),
                ("teleports", _) => writeln!(out, "  {from} -> {to} [style=dotted]"),
                _ => writeln!(out, "  {from} -> {to}"),
            }?;
        }
        writeln!(out, "}}")
    }
}

/// Graphviz reads backslashes and HTML entities within a quoted label.
fn escaped(label: &str) -> String {
    let line = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    label.split('\n').map(line).collect::<Vec<_>>().join("\\n")
}
