//! The things that move by themselves, simulated one turn after another.

use crate::naive::{World, add, reversed};
use crate::puzzle::{DOWN, LEFT, RIGHT, UP, Way};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Thing {
    pub(crate) glyph: char,
    pub(crate) cell: Way,
    /// For a guard, the way that it last walked.
    pub(crate) walked: Option<Way>,
}

impl World<'_> {
    pub(crate) fn first_thing(&self, glyph: char, cell: Way) -> Thing {
        // A guard is as it will be when it is next back on its cell, about to set out to the right.
        let walked = match (self.lane(cell, LEFT).len(), self.lane(cell, RIGHT).len()) {
            (0, 0) => None,
            (0, _) => Some(LEFT),
            _ => Some(RIGHT),
        };
        Thing { glyph, cell, walked: walked.filter(|_| glyph == 'G') }
    }

    /// The cells after `cell` up to the next wall.
    fn lane(&self, cell: Way, way: Way) -> Vec<Way> {
        let cells = (1..).map(|steps| add(cell, way.map(|it| it * steps)));
        cells.take_while(|&cell| self.is_on_map(cell) && !self.is_wall(cell)).collect()
    }

    /// Where `thing` is one turn later.
    pub(crate) fn moved(&self, thing: Thing) -> Option<Thing> {
        let ahead = |way| self.lane(thing.cell, way).first().copied();
        let wrapped = |way| ahead(way).or(self.lane(thing.cell, reversed(way)).pop());
        Some(match (thing.glyph, thing.walked) {
            ('W', _) => Thing { cell: wrapped(RIGHT).unwrap_or(thing.cell), ..thing },
            ('w', _) => Thing { cell: wrapped(LEFT).unwrap_or(thing.cell), ..thing },
            ('R', _) => Thing { cell: ahead(DOWN)?, ..thing },
            ('G', Some(way)) => {
                let way = if ahead(way).is_some() { way } else { reversed(way) };
                Thing { cell: add(thing.cell, way), walked: Some(way), ..thing }
            }
            _ => thing,
        })
    }

    pub(crate) fn advance(&self, things: &[Thing]) -> Vec<Thing> {
        let mut next: Vec<Thing> = things.iter().filter_map(|&thing| self.moved(thing)).collect();
        for &fire in things.iter().filter(|thing| thing.glyph == 'F') {
            for cell in [UP, DOWN, LEFT, RIGHT].map(|way| add(fire.cell, way)) {
                let glyph = self.is_on_map(cell).then(|| self.first_glyph(cell));
                if glyph == Some('.') || glyph == Some('@') && !self.puzzle.enters {
                    next.push(Thing { cell, ..fire });
                }
            }
        }
        next.sort();
        next.dedup();
        next
    }

    pub(crate) fn is_solid(&self, things: &[Thing], time: u32, cell: Way) -> bool {
        let is_solid = |glyph| glyph == 'R' || glyph == 'B' && time.is_multiple_of(2);
        things.iter().any(|thing| thing.cell == cell && is_solid(thing.glyph))
    }

    pub(crate) fn is_deadly(&self, things: &[Thing], time: u32, cell: Way) -> bool {
        things.iter().any(|thing| {
            let sees = |way, sight| {
                let lane = self.lane(thing.cell, way).into_iter();
                lane.take_while(|&it| !self.is_opaque(it)).take(sight).any(|it| it == cell)
            };
            match thing.glyph {
                'B' => thing.cell == cell && time.is_multiple_of(2),
                'S' => thing.cell == cell && time % 2 == 1,
                'C' => sees([UP, RIGHT][time as usize % 2], 99),
                _ => thing.cell == cell || thing.walked.is_some_and(|way| sees(way, 1)),
            }
        })
    }
}
