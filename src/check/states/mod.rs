//! The whole state graph: exact on every level.
//!
//! Nothing is fetched eagerly here, as the player may leave a key behind or be the worse for one.
//! The one reduction is that of [`Regions`]: states that differ only in where a lone walker stands
//! within a plain area lead to each other, so they are one node. Every move out of the area is still
//! made by the handlers, from the very cell where it starts.

mod links;
mod routes;

use links::Links;

use super::survey::spread_backward;
use super::{Ask, Subject, Survey};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::Map;
use crate::graph::{Node, Regions, Space};
use crate::model::Position;
use crate::rule::Properties;

/// A node is known by its number, in breadth-first order.
struct States<'a> {
    subject: &'a Subject<'a>,
    regions: &'a Regions,
    space: Space<'a>,
    /// By plain area: its cells from which a move leads out.
    ports: Vec<Vec<u32>>,
    ids: Map<Node, u32>,
    nodes: Vec<Node>,
    parents: Vec<u32>,
    /// The successors of each expanded node `n` are `targets[ends[n]..ends[n + 1]]`.
    targets: Vec<u32>,
    ends: Vec<u32>,
}

pub(super) fn survey(subject: &Subject, ask: Ask, meter: &mut Meter) -> Survey {
    let level = subject.level;
    let contracts = areas_stay_plain(subject) && (level.limit.is_none() || ask != Ask::Everything);
    let regions = if contracts {
        Regions::contracted(level, &subject.profile)
    } else {
        Regions::cell_by_cell(level)
    };
    let mut states = States::new(subject, &regions);
    let mut links = (ask != Ask::Win).then(|| Links::new(subject, &regions));
    let stopped = states.explore(links.as_mut(), meter).err();
    let won = states.nodes.iter().position(|&node| states.space.is_won(node));
    let (mut win, mut traps, mut more_traps) = (None, Vec::new(), 0);
    if ask == Ask::Everything {
        win = won.filter(|_| !subject.needs_solver()).map(|won| states.route_to(won as u32));
        (traps, more_traps) = states.traps();
    }
    let (reached, links) = links.map(Links::finish).unzip();
    Survey {
        reached: reached.unwrap_or_default(),
        links,
        solvable: (won.is_some() || stopped.is_none()).then_some(won.is_some()),
        win,
        traps,
        more_traps,
        knows_traps: stopped.is_none(),
        stopped,
        ..Survey::blank(regions)
    }
}

/// Whether one walker only walks, can turn back, and nothing can change the floor or win on it.
fn areas_stay_plain(subject: &Subject) -> bool {
    let level = subject.level;
    let spares_floor = |&tile| {
        subject.promises(tile, Properties::LOCAL) || subject.promises(tile, Properties::STAYS)
    };
    level.start.walkers.len() == 1
        && level.movement().actions().is_empty()
        && level.goal.plugin.is_none()
        && Regions::is_two_way(level)
        && subject.profile.tiles.iter().all(spares_floor)
}

/// The node that stands for `node`.
#[inline]
fn home(regions: &Regions, width: u32, node: Node) -> Node {
    match regions.of_place(node.place as usize).map(|region| regions.graph[region]) {
        Some(area) if area.size > 1 => {
            Node { place: area.cell.row * width + area.cell.column, ..node }
        }
        _ => node,
    }
}

impl<'a> States<'a> {
    fn new(subject: &'a Subject<'a>, regions: &'a Regions) -> Self {
        let (level, grid) = (subject.level, subject.level.grid());
        let mut ports = vec![Vec::new(); regions.count()];
        for (cell, _) in grid.iter() {
            let Some(area) = regions.at(cell).filter(|&area| regions.graph[area].size > 1) else {
                continue;
            };
            let beside = |&way| {
                regions.at(level.topology().neighbor(cell, way).unwrap_or(Position::OUTSIDE))
            };
            if level.movement().directions().iter().filter_map(beside).any(|other| other != area) {
                ports[area.index()].push(grid.index(cell) as u32);
            }
        }
        let space = Space::new(level, &subject.profile.handling);
        let start = home(regions, grid.width(), space.start());
        let (ids, nodes) = (Map::from_iter([(start, 0)]), vec![start]);
        Self {
            subject,
            regions,
            space,
            ports,
            ids,
            nodes,
            parents: vec![0],
            targets: Vec::new(),
            ends: vec![0],
        }
    }

    /// The states of `node` from which a move may lead to another node.
    fn outlets(&self, node: Node, outlets: &mut Vec<Node>) {
        outlets.clear();
        match self
            .regions
            .of_place(node.place as usize)
            .filter(|&area| self.regions.graph[area].size > 1)
        {
            Some(area) => {
                outlets.extend(self.ports[area.index()].iter().map(|&place| Node { place, ..node }))
            }
            None => outlets.push(node),
        }
    }

    /// Without `links` to fill in, it stops at the first win.
    fn explore(
        &mut self,
        mut links: Option<&mut Links>,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        let (width, mut outlets, mut moves) =
            (self.subject.level.grid().width(), Vec::new(), Vec::new());
        while let Some(&node) = self.nodes.get(self.ends.len() - 1) {
            if links.is_none() && self.space.is_won(node) {
                break;
            }
            let id = self.ends.len() as u32 - 1;
            self.outlets(node, &mut outlets);
            for &outlet in &outlets {
                moves.clear();
                self.space.expand(outlet, |edge| {
                    moves.extend(edge.by);
                    let to = home(self.regions, width, edge.to);
                    if to != node {
                        self.targets.push(*self.ids.entry(to).or_insert_with(|| {
                            self.nodes.push(to);
                            self.parents.push(id);
                            self.nodes.len() as u32 - 1
                        }));
                    }
                });
                if let Some(links) = links.as_deref_mut() {
                    links.record(
                        &self.space,
                        outlet,
                        self.nodes[self.parents[id as usize] as usize],
                        &moves,
                    );
                }
            }
            self.ends.push(self.targets.len() as u32);
            if self.targets.len() > i32::MAX as usize {
                return Err(OutOfBudget::Memory);
            }
            // With room for the tables to grow, and for the edges reversed.
            let (nodes, edges) = (self.nodes.len(), self.targets.len());
            let tables =
                || self.regions.bytes() + self.space.bytes() + 2 * self.ids.allocation_size();
            meter.spend(outlets.len().max(1), || tables() + 28 * nodes + 8 * edges)?;
        }
        Ok(())
    }

    fn successors(&self, node: u32) -> &[u32] {
        &self.targets[self.ends[node as usize] as usize..self.ends[node as usize + 1] as usize]
    }

    fn expanded(&self) -> u32 {
        self.ends.len() as u32 - 1
    }

    /// By node: whether it leads to a win, or with `hopeful` to a node that was never expanded.
    fn solvable(&self, hopeful: bool) -> Vec<bool> {
        let is_seed =
            |(id, &node)| self.space.is_won(node) || (hopeful && id >= self.expanded() as usize);
        let mut marked: Vec<bool> = self.nodes.iter().enumerate().map(is_seed).collect();
        let edges = (0..self.expanded())
            .flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)));
        spread_backward(&mut marked, edges);
        marked
    }
}
