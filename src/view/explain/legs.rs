//! A route in legs, each of which ends where something happens.

use super::map::map;
use super::{MAX_MAPS, Teller};
use crate::collections::Map;
use crate::model::{Direction, Position, Route};
use crate::rule::Role;
use crate::view::color::Paint;
use crate::view::look::pointer;
use crate::view::reel::{Frame, Link, Reel, Spot, spot};
use crate::view::stage::Stage;
use crate::view::terminal::Block;
use crate::view::words::shortened;
use crate::words::counted;

const MAX_LEGS: usize = 1000;

impl Teller<'_> {
    pub(super) fn legs(&mut self, reel: &Reel) {
        let (mut stage, mut first, mut legs) = (Stage::new(self.looks, &reel.statuses[0]), 1, 0);
        let last = reel.frames.len() - 1;
        self.paragraph("Marks: @ where the leg starts  → its way  + where it ends  / open");
        for (index, frame) in reel.frames.iter().enumerate().skip(1) {
            let (before, after) =
                (&reel.statuses[reel.frames[index - 1].status], &reel.statuses[frame.status]);
            let walker = |frame: &Frame| frame.by.map(|by| by.walker);
            let goes_on =
                reel.frames.get(index + 1).is_some_and(|next| walker(next) == walker(frame));
            // A block pushed along is one leg, not one for each push.
            let pushes_on =
                frame.changes.len() > 1 && goes_on && reel.frames[index + 1].changes.len() > 1;
            if goes_on && before.held == after.held && (frame.changes.is_empty() || pushes_on) {
                continue;
            }
            legs += 1;
            if legs > MAX_LEGS {
                return self.heading(format_args!(
                    "And {} more, to the end.",
                    counted(last + 1 - first, "move")
                ));
            }
            self.heading(format_args!(
                "Leg {legs}: {}, {index} in all",
                counted(index + 1 - first, "move")
            ));
            let frames = &reel.frames[first..=index];
            self.leg(&stage, frames, legs <= MAX_MAPS);
            frames.iter().for_each(|frame| stage.advance(frame, &reel.statuses[frame.status]));
            let mut status = after.clone();
            status.notes.retain(|note| note != "won");
            self.inventory("holding", &status);
            first = index + 1;
        }
    }

    /// Tells `frames`, on the map as it is before them.
    fn leg(&mut self, stage: &Stage, frames: &[Frame], with_map: bool) {
        let (looks, grid) = (self.looks, &stage.grid);
        let cell =
            |(x, y): Spot| Some(Position::new(y as u32, x as u32)).filter(|&at| grid.contains(at));
        let look = |at| looks.of(grid.tile(grid.index(at)));
        let route: Route = frames.iter().filter_map(|frame| frame.by).collect();
        let start = stage.walkers[route.moves()[0].walker].map(|at| (at, Link::Unseen));
        let hops: Vec<(Spot, Link)> =
            start.into_iter().chain(frames.iter().flat_map(|frame| frame.hops.clone())).collect();
        let cells: Vec<Position> = hops.iter().rev().filter_map(|&(at, _)| cell(at)).collect();
        let arrow = |pair: &[(Spot, Link)]| {
            let ((from, _), (to, link)) = (pair[0], pair[1]);
            let way = Direction::new(to.1 - from.1, to.0 - from.0).filter(|_| link == Link::Step);
            (from, way.map_or('•', pointer))
        };
        let marks: Map<Spot, char> =
            hops.windows(2).map(arrow).chain(hops.last().map(|&(end, _)| (end, '+'))).collect();
        let block = |at| match (
            stage.walkers.iter().position(|&walker| walker == Some(spot(at))),
            marks.get(&spot(at)),
        ) {
            (Some(walker), _) => {
                Block::walker((stage.walkers.len() > 1).then_some(walker + 1), stage.status.heading)
            }
            (None, mark) => {
                let (floor, open) = (
                    mark.map_or(Paint::FLOOR, |_| Paint::NEW_GROUND),
                    stage.status.open.contains(&grid.tile(grid.index(at))),
                );
                Block::new(look(at), open, floor, mark.copied().unwrap_or(' '))
            }
        };
        if with_map {
            self.text += &map(grid, &cells, self.colored, block);
        }
        self.fact("moves", &shortened(&route.to_string(), 68));
        let passed = cells.iter().skip(1).rev().skip(start.iter().len()).copied();
        let doors: Vec<Position> =
            passed.filter(|&at| matches!(look(at).role, Role::Door | Role::Gate)).collect();
        self.fact("through", &self.named(&doors));
        let changed = frames.last().into_iter().flat_map(|frame| &frame.changes).map(|&(at, _)| at);
        let end = cells
            .first()
            .copied()
            .into_iter()
            .chain(changed)
            .find(|&at| !look(at).is_ground)
            .or(cells.first().copied());
        self.fact(
            "to",
            &end.map_or_else(String::new, |at| looks.name(grid.tile(grid.index(at)), at)),
        );
    }
}
