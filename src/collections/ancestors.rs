//! Reachability against the direction of the edges.

/// Marks every node from which `edges` lead to one that is marked already, in linear time.
pub(crate) fn mark_ancestors(marked: &mut [bool], edges: impl Iterator<Item = (u32, u32)> + Clone) {
    // A counting sort puts the sources of the edges into node `n` at `starts[n]..starts[n + 1]`.
    let mut starts = vec![0; marked.len() + 1];
    for (_, to) in edges.clone() {
        starts[to as usize] += 1;
    }
    for node in 1..starts.len() {
        starts[node] += starts[node - 1];
    }
    let mut sources = vec![0; starts[marked.len()]];
    for (from, to) in edges {
        starts[to as usize] -= 1;
        sources[starts[to as usize]] = from;
    }
    let mut stack: Vec<usize> = (0..marked.len()).filter(|&node| marked[node]).collect();
    while let Some(node) = stack.pop() {
        for &source in &sources[starts[node]..starts[node + 1]] {
            if !std::mem::replace(&mut marked[source as usize], true) {
                stack.push(source as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ancestors_are_marked() {
        let mut marked = [false, false, true, false, false];
        mark_ancestors(&mut marked, [(0, 1), (1, 2), (1, 0), (2, 3), (4, 3)].into_iter());
        assert_eq!(marked, [true, true, true, false, false]);
    }
}
