//! Parent pointers, and the paths that they spell.

use std::hash::Hash;

use super::IndexMap;

/// The path from a root to `end`, both included. `parent` gives `None` for a root.
pub(crate) fn path_to<N>(end: N, parent: impl FnMut(&N) -> Option<N>) -> Vec<N> {
    let mut path: Vec<N> = std::iter::successors(Some(end), parent).collect();
    path.reverse();
    path
}

/// What a search has visited, each value with the index of the visit that led to it.
///
/// Indices count from 0 in the order of insertion, so a parent's is below its child's.
pub(crate) struct SearchTree<T> {
    /// A root is its own parent.
    nodes: Vec<(T, u32)>,
}

impl<T> Default for SearchTree<T> {
    fn default() -> Self {
        Self { nodes: Vec::new() }
    }
}

impl<T> SearchTree<T> {
    /// Adds `value` below `parent`, and returns its index. With no parent, or with its own index as
    /// that, it is a root.
    #[inline]
    pub(crate) fn push(&mut self, parent: Option<u32>, value: T) -> u32 {
        let index = self.nodes.len() as u32;
        debug_assert!(parent.is_none_or(|parent| parent <= index));
        self.nodes.push((value, parent.unwrap_or(index)));
        index
    }

    /// The values from a root to the one at `end`, both included.
    pub(crate) fn path_to(&self, end: u32) -> Vec<&T> {
        let parent = |&index: &u32| Some(self.nodes[index as usize].1).filter(|&up| up != index);
        path_to(end, parent).into_iter().map(|index| &self.nodes[index as usize].0).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }
}

/// A path with the fewest edges from `start` to a node that `is_goal`, both included.
///
/// It takes time and memory in proportion to the nodes that are no farther than the goal.
pub(crate) fn breadth_first_path<N: Copy + Eq + Hash, I: IntoIterator<Item = N>>(
    start: N,
    mut successors: impl FnMut(N) -> I,
    mut is_goal: impl FnMut(N) -> bool,
) -> Option<Vec<N>> {
    // One ordered map is the visited set, the queue and the parent pointers.
    let mut parents: IndexMap<N, Option<usize>> = IndexMap::from_iter([(start, None)]);
    let mut next = 0;
    while let Some((&node, _)) = parents.get_index(next) {
        if is_goal(node) {
            let indices = path_to(next, |&index| parents[index]);
            return Some(indices.into_iter().map(|index| parents.keys()[index]).collect());
        }
        for successor in successors(node) {
            parents.entry(successor).or_insert(Some(next));
        }
        next += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_runs_from_its_own_root() {
        let mut tree = SearchTree::default();
        let first = tree.push(None, 'a');
        let second = tree.push(None, 'b');
        let child = tree.push(Some(second), 'c');
        let leaf = tree.push(Some(child), 'd');
        assert_eq!(tree.path_to(first), [&'a']);
        assert_eq!(tree.path_to(leaf), [&'b', &'c', &'d']);
    }

    #[test]
    fn breadth_first_search_finds_the_fewest_edges_or_nothing() {
        let successors = |number: u32| [number + 1, number * 2].into_iter().filter(|&n| n < 20);
        assert_eq!(breadth_first_path(3, successors, |n| n == 14), Some(vec![3, 6, 7, 14]));
        assert_eq!(breadth_first_path(3, successors, |n| n == 3), Some(vec![3]));
        assert_eq!(breadth_first_path(3, successors, |n| n == 2), None);
    }
}
