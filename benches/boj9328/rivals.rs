//! Two solvers of 9328 alone. Neither checks its input.

use pathfinding::prelude::bfs_reach;

/// Each case as one padded grid: a ring of floor for the outside, inside a ring of wall.
fn solve_each(input: &str, mut solve: impl FnMut(&mut [u8], usize) -> u64) -> Vec<u64> {
    let (mut lines, mut grid) = (input.lines(), Vec::new());
    let cases: usize = lines.next().unwrap().parse().unwrap();
    let case = |_| {
        let (height, width) = lines.next().unwrap().split_once(' ').unwrap();
        let (height, width): (usize, usize) = (height.parse().unwrap(), width.parse().unwrap());
        let stride = width + 3;
        grid.clear();
        grid.resize((height + 4) * stride, b'*');
        for (row, line) in grid.chunks_mut(stride).skip(1).take(height + 2).enumerate() {
            line[1..].fill(b'.');
            if (1..=height).contains(&row) {
                line[2..width + 2].copy_from_slice(lines.next().unwrap().as_bytes());
            }
        }
        assert_eq!(lines.next(), Some("0"));
        solve(&mut grid, stride)
    };
    (0..cases).map(case).collect()
}

/// One pass with a flat stack, in which doors wait for their keys and visited cells become wall.
pub(crate) fn tuned_scalar(input: &str) -> Vec<u64> {
    let (mut stack, mut waiting) = (Vec::<u32>::new(), vec![Vec::<u32>::new(); 26]);
    solve_each(input, |grid, stride| {
        let (mut keys, mut documents) = (0u32, 0);
        waiting.iter_mut().for_each(Vec::clear);
        stack.push(stride as u32 + 1);
        while let Some(cell) = stack.pop() {
            for next in [cell - stride as u32, cell + stride as u32, cell - 1, cell + 1] {
                let glyph = grid[next as usize];
                if glyph == b'*' {
                    continue;
                }
                grid[next as usize] = b'*';
                match glyph {
                    b'.' => {}
                    b'$' => documents += 1,
                    b'a'.. => {
                        keys |= 1 << (glyph - b'a');
                        stack.append(&mut waiting[usize::from(glyph - b'a')]);
                    }
                    _ if keys >> (glyph - b'A') & 1 == 1 => {}
                    _ => {
                        waiting[usize::from(glyph - b'A')].push(next);
                        continue;
                    }
                }
                stack.push(next);
            }
        }
        documents
    })
}

/// The crate's own traversal, with doors parked until their keys turn up.
pub(crate) fn on_pathfinding(input: &str) -> Vec<u64> {
    solve_each(input, |grid, stride| {
        let (mut keys, mut waiting) = (0u32, vec![Vec::new(); 26]);
        let successors = |&cell: &usize| {
            let mut found = Vec::new();
            if grid[cell].is_ascii_lowercase() {
                keys |= 1 << (grid[cell] - b'a');
                found.append(&mut waiting[usize::from(grid[cell] - b'a')]);
            }
            for next in [cell - stride, cell + stride, cell - 1, cell + 1] {
                match grid[next] {
                    b'*' => {}
                    door @ b'A'..=b'Z' if keys >> (door - b'A') & 1 == 0 => {
                        waiting[usize::from(door - b'A')].push(next)
                    }
                    _ => found.push(next),
                }
            }
            found
        };
        bfs_reach(stride + 1, successors).filter(|&cell| grid[cell] == b'$').count() as u64
    })
}
