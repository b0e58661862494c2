//! Floor plans: walls and floor only.

use super::Painter;
use crate::model::{Grid, Position};
use crate::ruleset::Start;
use crate::stress::case::grid_of;

/// The cells `stride` away from `cell` in a straight line.
pub(in crate::stress) fn around(
    grid: &Grid,
    cell: Position,
    stride: u32,
) -> impl Iterator<Item = Position> {
    let Position { row, column } = cell;
    let ways = [
        (row.wrapping_sub(stride), column),
        (row + stride, column),
        (row, column.wrapping_sub(stride)),
        (row, column + stride),
    ];
    ways.into_iter()
        .map(|(row, column)| Position::new(row, column))
        .filter(|&cell| grid.contains(cell))
}

impl Painter<'_> {
    /// Whether to leave a wall round the plan. A start or goal in a corner would be cut off by it.
    fn margin(&mut self) -> u32 {
        let has_room =
            self.grid.height() > 4 && self.grid.width() > 4 && self.promises.border.is_none();
        let is_free = self.rules.anchors().iter().all(Option::is_none);
        u32::from(
            has_room
                && is_free
                && (self.rules.start() == Start::Outside || self.random.percent(50)),
        )
    }

    /// A tree of corridors by depth-first digging, with `loops` percent of the inner walls knocked out.
    pub(super) fn dig_maze(&mut self, loops: u32) {
        let margin = self.margin();
        let floor = self.palette.floor;
        let height = self.grid.height() - 2 * margin;
        let width = self.grid.width() - 2 * margin;
        let plan = Grid::filled(height, width, floor);
        let mut is_dug = vec![false; plan.area()];
        let mut trail = vec![Position::default()];
        is_dug[0] = true;
        while let Some(&cell) = trail.last() {
            let fresh: smallvec::SmallVec<[Position; 4]> =
                around(&plan, cell, 2).filter(|&next| !is_dug[plan.index(next)]).collect();
            let Some(next) = self.random.pick(&fresh) else {
                trail.pop();
                continue;
            };
            is_dug[plan.index(Position::new(
                (cell.row + next.row) / 2,
                (cell.column + next.column) / 2,
            ))] = true;
            is_dug[plan.index(next)] = true;
            trail.push(next);
        }
        // An even side leaves a spare line, through which the far corners are joined.
        for corner in [
            (height - 1, width - 1),
            (height - 1, (width - 1) & !1),
            (height - 1, 0),
            (0, width - 1),
        ] {
            is_dug[plan.index(Position::new(corner.0, corner.1))] = true;
        }
        self.grid = grid_of(self.grid.height(), self.grid.width(), |cell| {
            let cell =
                Position::new(cell.row.wrapping_sub(margin), cell.column.wrapping_sub(margin));
            let is_open =
                plan.contains(cell) && (is_dug[plan.index(cell)] || self.random.percent(loops));
            if is_open { floor } else { self.palette.wall }
        });
        self.open_gate(margin);
    }

    /// One corridor that winds through every other row.
    pub(super) fn dig_snake(&mut self) {
        let margin = self.margin();
        let height = self.grid.height() - 2 * margin;
        let width = self.grid.width() - 2 * margin;
        self.grid = grid_of(self.grid.height(), self.grid.width(), |cell| {
            let row = cell.row.wrapping_sub(margin);
            let column = cell.column.wrapping_sub(margin);
            let turn = if row % 4 == 1 || row.wrapping_add(1) == height { width - 1 } else { 0 };
            let is_open = row < height && column < width && (row % 2 == 0 || column == turn);
            if is_open { self.palette.floor } else { self.palette.wall }
        });
        self.open_gate(margin);
    }

    /// Lets a walker who starts outside in through the margin.
    fn open_gate(&mut self, margin: u32) {
        if margin == 1 && self.rules.start() == Start::Outside {
            self.grid.set(Position::new(1, 0), self.palette.floor);
        }
    }

    /// Cuts the grid into rooms, and returns their doorways. Walls and doorways lie on lines of
    /// opposite parity, so no later wall can block a doorway.
    pub(super) fn divide(&mut self) -> Vec<Position> {
        let margin = self.margin();
        let floor = self.palette.floor;
        let wall = self.palette.wall;
        let ends = [self.grid.height() - margin, self.grid.width() - margin];
        let is_inside = |cell: Position| {
            (margin..ends[0]).contains(&cell.row) && (margin..ends[1]).contains(&cell.column)
        };
        self.grid = grid_of(self.grid.height(), self.grid.width(), |cell| {
            if is_inside(cell) { floor } else { wall }
        });
        self.open_gate(margin);
        let roomy = self.random.between(4, 4 + ends[0].max(ends[1]).isqrt());
        let mut doorways = Vec::new();
        // The rectangles that are yet to be cut, each as its first and its past-the-end [row, column].
        let mut spaces = vec![([margin, margin], ends)];
        while let Some((from, to)) = spaces.pop() {
            let axis = usize::from(to[1] - from[1] > to[0] - from[0]);
            let length = to[axis] - from[axis];
            let breadth = to[1 - axis] - from[1 - axis];
            if length < 3 || (length <= roomy && !doorways.is_empty()) {
                continue;
            }
            let slots = (length - 1) / 2;
            let line = from[axis] + 1 + 2 * self.random.between(slots / 3, slots - 1 - slots / 3);
            let cell = |along| {
                if axis == 0 { Position::new(line, along) } else { Position::new(along, line) }
            };
            for along in from[1 - axis]..to[1 - axis] {
                self.grid.set(cell(along), wall);
            }
            let doorway = cell(from[1 - axis] + 2 * self.random.between(0, (breadth - 1) / 2));
            self.grid.set(doorway, floor);
            doorways.push(doorway);
            let mut near_end = to;
            near_end[axis] = line;
            let mut far_start = from;
            far_start[axis] = line + 1;
            spaces.extend([(from, near_end), (far_start, to)]);
        }
        doorways
    }
}
