//! Shares out the floor of a case among the glyphs of `terrain` in `[limits]`.

use super::paint::around;
use super::palette::Palette;
use crate::model::{Grid, Position};
use crate::random::Random;

/// Turns each of the floor `cells` into a glyph of the terrain.
///
/// Some cells are drawn on their own. The others make a slope that rises from `start` to `goal` along
/// a winding route, so that a puzzle which limits how far one step may climb can often be solved.
pub(super) fn paint(
    grid: &mut Grid,
    cells: Vec<Position>,
    [start, goal]: [Position; 2],
    palette: &Palette,
    random: &mut Random,
) {
    let terrain = &palette.terrain;
    let tree = DepthFirstTree::grow(grid, start, palette, random);
    let mut is_on_route = vec![false; grid.area()];
    let mut index = grid.index(goal);
    while let Some(parent) = tree.parents[index] {
        is_on_route[parent] = true;
        index = parent;
    }
    let top = terrain.len() - 1;
    let length = tree.depths[grid.index(goal)].max(top).max(1);
    let noise = random.one_of([0, 20, 60, 100, 100]);
    let keeps_route = random.percent(50);
    for cell in cells {
        let index = grid.index(cell);
        let is_drawn = random.percent(noise) && !(keeps_route && is_on_route[index]);
        let on_slope = (tree.depths[index] * top).div_ceil(length).min(top);
        grid.set(cell, terrain[if is_drawn { random.index(terrain.len()) } else { on_slope }]);
    }
}

/// The cells that are no walls, joined in the order of a random depth-first search, which makes long
/// branches. Both tables are by the cell's index.
struct DepthFirstTree {
    parents: Vec<Option<usize>>,
    depths: Vec<usize>,
}

impl DepthFirstTree {
    fn grow(grid: &Grid, root: Position, palette: &Palette, random: &mut Random) -> Self {
        let mut tree = Self { parents: vec![None; grid.area()], depths: vec![0; grid.area()] };
        let is_open = |cell| palette.wall == palette.floor || grid.get(cell) != Some(palette.wall);
        let mut stack = vec![root];
        while let Some(&cell) = stack.last() {
            let is_new = |next| next != root && tree.parents[grid.index(next)].is_none();
            let fresh: Vec<Position> =
                around(grid, cell, 1).filter(|&next| is_open(next) && is_new(next)).collect();
            let Some(next) = random.pick(&fresh) else {
                stack.pop();
                continue;
            };
            tree.parents[grid.index(next)] = Some(grid.index(cell));
            tree.depths[grid.index(next)] = stack.len();
            stack.push(next);
        }
        tree
    }
}
