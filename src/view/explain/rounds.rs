//! The rounds of keys, each with the area reached so far.

use super::map::map;
use super::{MAX_MAPS, Teller};
use crate::collections::Map;
use crate::rule::Role;
use crate::view::color::Paint;
use crate::view::reel::Status;
use crate::view::story::{MAX_ROUNDS_TOLD, Round};
use crate::view::terminal::Block;
use crate::words::counted;

impl Teller<'_> {
    pub(super) fn rounds(&mut self, rounds: &[Round]) {
        let (looks, grid) = (self.looks, self.looks.level.grid());
        if !rounds.is_empty() {
            self.paragraph(
                "Marks: • newly reached  · reached before  + found  / opened  ! waiting",
            );
        }
        let mut reached = vec![None; grid.area()];
        for (index, round) in rounds.iter().enumerate().take(MAX_ROUNDS_TOLD) {
            round.cells.iter().for_each(|&at| reached[grid.index(at)] = Some(index as u32));
            self.heading(format_args!(
                "Round {}: {} reached",
                index + 1,
                counted(round.cells.len(), "cell")
            ));
            let marked = [(&round.waiting, '!'), (&round.opened, '/'), (&round.found, '+')];
            let marks: Map<_, _> = marked
                .iter()
                .flat_map(|&(cells, mark)| cells.iter().map(move |&at| (at, mark)))
                .collect();
            let focus = [&round.found[..], &round.opened, &round.cells].concat();
            let block = |at| {
                let (mut look, when) =
                    (looks.of(grid.tile(grid.index(at))), reached[grid.index(at)]);
                let (is_new, is_pickup) =
                    (when == Some(index as u32), matches!(look.role, Role::Key | Role::Treasure));
                if is_pickup && when.is_some() && !is_new {
                    look = looks.of(looks.level.legend().floor);
                }
                let mark = marks.get(&at).copied().unwrap_or(match when {
                    Some(_) if look.is_ground => {
                        if is_new {
                            '•'
                        } else {
                            '·'
                        }
                    }
                    Some(_) if is_pickup => '+',
                    _ => ' ',
                });
                let floor = when.map_or(Paint::FLOOR, |_| {
                    if is_new { Paint::NEW_GROUND } else { Paint::OLD_GROUND }
                });
                Block::new(
                    look,
                    mark == '/' || when.is_some() && look.role == Role::Door,
                    floor,
                    mark,
                )
            };
            if index < MAX_MAPS {
                self.text += &map(grid, &focus, self.colored, block);
            }
            self.fact("found", &self.named(&round.found));
            self.fact("opened", &self.named(&round.opened));
            self.fact("waiting", &self.named(&round.waiting));
            self.inventory(
                "so far",
                &Status { held: looks.held(&round.held), ..Status::default() },
            );
        }
        if rounds.len() > MAX_ROUNDS_TOLD {
            self.heading(format_args!(
                "And {} more.",
                counted(rounds.len() - MAX_ROUNDS_TOLD, "round")
            ));
        }
    }
}
