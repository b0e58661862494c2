//! Keys and doors that must be taken in order.

use super::Painter;
use super::plans::around;
use crate::model::Position;
use crate::ruleset::Start;

/// The floor as a breadth-first tree. Each cell comes after its parent.
struct Tree {
    cells: Vec<Position>,
    parents: Vec<usize>,
}

impl Tree {
    /// The places in the tree from its root to `place`.
    fn path_to(&self, place: usize) -> Vec<usize> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(place), |&at| (at > 0).then(|| self.parents[at])).collect();
        path.reverse();
        path
    }
}

impl Painter<'_> {
    pub(super) fn chain(&mut self) {
        let is_roomy = self.grid.area() > 40 && self.random.percent(40);
        let doorways = if is_roomy { self.divide() } else { Vec::new() };
        if !is_roomy {
            self.dig_maze(0);
        }
        self.lay_chain_through(&doorways, true);
    }

    pub(super) fn lay_chain(&mut self, has_extras: bool) {
        self.lay_chain_through(&[], has_extras);
    }

    /// Puts doors on the way to the goal, in `doorways` if there are any, and each key in the part before its door.
    fn lay_chain_through(&mut self, doorways: &[Position], has_extras: bool) {
        let tree = self.tree(self.entrance());
        let goal = self.rules.anchors()[1].map(|anchor| anchor.on(&self.grid));
        let end =
            tree.cells.iter().position(|&cell| Some(cell) == goal).unwrap_or(tree.cells.len() - 1);
        let path = tree.path_to(end);
        let mut is_doorway = vec![doorways.is_empty(); self.grid.area()];
        for &cell in doorways {
            is_doorway[self.grid.index(cell)] = true;
        }
        let inner = path.iter().copied().skip(2).filter(|&place| place != end);
        let sites: Vec<usize> =
            inner.filter(|&place| is_doorway[self.grid.index(tree.cells[place])]).collect();
        let locks: Vec<_> =
            self.selection.locks.iter().copied().filter(|lock| !lock.doors.is_empty()).collect();
        let links = locks.len().min(if doorways.is_empty() {
            sites.len().div_ceil(2)
        } else {
            sites.len()
        });

        // The doors are spread evenly over the sites. Part n of the floor lies behind n doors.
        let mut parts = vec![0; tree.cells.len()];
        for (link, lock) in locks[..links].iter().enumerate() {
            let site =
                sites[((2 * link as u64 + 1) * sites.len() as u64 / (2 * links as u64)) as usize];
            parts[site] = link + 1;
            self.grid.set(tree.cells[site], lock.doors[self.random.index(lock.doors.len())]);
        }
        let mut free = vec![Vec::new(); links + 1];
        for place in 1..parts.len() {
            let is_door = parts[place] > 0;
            parts[place] = parts[place].max(parts[tree.parents[place]]);
            if !is_door && place != end {
                free[parts[place]].push(place);
            }
        }
        for (lock, places) in locks[..links].iter().zip(&free) {
            // A key lies off the way and far from the start, where there is such a cell.
            let aside: Vec<usize> =
                places.iter().copied().filter(|place| path.binary_search(place).is_err()).collect();
            let place =
                self.random.pick(&aside[aside.len() / 2..]).or_else(|| self.random.pick(places));
            let key = self.random.pick(&lock.keys);
            if let Some(place) = place {
                self.put(tree.cells[place], key);
            }
        }
        if has_extras {
            let extras: Vec<_> =
                self.palette.treasures.iter().chain(&self.selection.specials).copied().collect();
            let count = self.random.index(2 + tree.cells.len() / 30).min(self.allowance as usize);
            let extras = (0..count).filter_map(|_| self.random.pick(&extras)).collect();
            self.put_on_floor(extras);
        }
        self.mark_ends(tree.cells[0], tree.cells[end]);
    }

    /// One long corridor with the keys at alternate ends, so that each door means walking all of it again.
    pub(super) fn shuttle(&mut self) {
        self.dig_snake();
        if self.palette.start.is_none() {
            return self.lay_chain(false);
        }
        let tree = self.tree(self.entrance());
        let path: Vec<Position> =
            tree.path_to(tree.cells.len() - 1).into_iter().map(|place| tree.cells[place]).collect();
        let links = self.selection.locks.len().min(path.len().saturating_sub(3) / 2);
        // The unused part of the corridor runs from `near` to `far`. `next` takes a cell off one end.
        let last = path.len() - 1;
        let mut near = 0;
        let mut far = last;
        let mut next = |is_near: bool| {
            if is_near {
                near += 1;
                path[near - 1]
            } else {
                far = far.saturating_sub(1);
                path[(far + 1).min(last)]
            }
        };
        // From the outside in: the goal, its door, and then each key behind the door of the next.
        let goal = next(true);
        for link in 0..links {
            let lock = self.selection.locks[link];
            let door = self.random.pick(&lock.doors);
            self.put(next(link % 2 == 0), door);
            let key = self.random.pick(&lock.keys);
            self.put(next(link % 2 == 1), key);
        }
        self.mark_ends(path[((near + far) / 2).min(path.len() - 1)], goal);
    }

    fn mark_ends(&mut self, start: Position, goal: Position) {
        let prize = self.prize();
        self.grid.set(goal, prize);
        self.put(start, self.palette.start);
    }

    /// The floor cell from which the chain starts.
    fn entrance(&self) -> Position {
        let fixed = self.rules.anchors()[0].map(|anchor| anchor.on(&self.grid));
        let mut open =
            self.grid.iter().filter(|&(_, tile)| tile == self.palette.floor).map(|(cell, _)| cell);
        let first = match self.rules.start() {
            Start::Outside => open.find(|cell| cell.column == 0),
            _ => open.next(),
        };
        fixed.filter(|&cell| self.grid.contains(cell)).or(first).unwrap_or_default()
    }

    fn tree(&self, root: Position) -> Tree {
        let mut tree = Tree { cells: vec![root], parents: vec![0] };
        let mut is_seen = vec![false; self.grid.area()];
        is_seen[self.grid.index(root)] = true;
        let mut place = 0;
        while let Some(&cell) = tree.cells.get(place) {
            for next in around(&self.grid, cell, 1)
                .filter(|&next| self.grid.get(next) == Some(self.palette.floor))
            {
                if !std::mem::replace(&mut is_seen[self.grid.index(next)], true) {
                    tree.cells.push(next);
                    tree.parents.push(place);
                }
            }
            place += 1;
        }
        tree
    }
}
