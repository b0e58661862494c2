//! `petgraph` on a level's state graph: the quickest way to make the level unsolvable.
//!
//! `cargo run --example state_graph`

use std::error::Error;

use keygrid::petgraph::algo::astar;
use keygrid::petgraph::visit::{Dfs, Reversed};
use keygrid::{Budget, RuleSet, StateGraph};

/// One small key, and two locks that would take it.
const LEVEL: &str = "\
$K.k.K!
###@###";

fn main() -> Result<(), Box<dyn Error>> {
    let level = RuleSet::load("dungeon")?.level(LEVEL)?;
    let states = StateGraph::explore(&level, &Budget::default())?;
    let graph = states.graph();

    // Going backwards from every win finds each state from which there is still one.
    let mut search = Dfs::empty(Reversed(graph));
    search.stack.extend(graph.node_indices().filter(|&node| states.is_won(node)));
    while search.next(Reversed(graph)).is_some() {}
    let hopeful = search.discovered;
    println!("{} of {} states can still win", hopeful.count_ones(..), graph.node_count());

    match astar(
        graph,
        states.start(),
        |node| !hopeful.contains(node.index()),
        |edge| *edge.weight(),
        |_| 0,
    ) {
        Some((cost, path)) => println!("{} ruins it in {cost} moves", states.route(&path)),
        None => println!("nothing ruins it"),
    }
    Ok(())
}
