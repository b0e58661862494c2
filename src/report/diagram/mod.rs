//! A level's region graph or state graph, for other tools.

mod dot;
mod graph;
mod regions;
mod states;

pub use graph::Diagram;
