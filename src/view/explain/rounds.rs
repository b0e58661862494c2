//! The rounds of keys, each with the area reached so far.

use super::writer::{ExplanationWriter, MAX_MAPS};
use crate::collections::Map;
use crate::model::Position;
use crate::rule::Role;
use crate::view::analysis::{MAX_ROUNDS_TOLD, RoundSummary};
use crate::view::color::Paint;
use crate::view::look::Looks;
use crate::view::overlay::Overlays;
use crate::view::terminal::TerminalCell;
use crate::words::counted;

/// When a cell was reached, seen from one round.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reached {
    NotYet,
    Now,
    Earlier,
}

pub(super) fn write(out: &mut ExplanationWriter, rounds: &[RoundSummary]) {
    let looks = out.looks;
    let grid = looks.level.grid();
    if !rounds.is_empty() {
        out.paragraph("Marks: • newly reached  · reached before  + found  / opened  ! waiting");
    }
    let overlays = Overlays::new(looks, looks.level.start().time());
    let mut reached = vec![Reached::NotYet; grid.area()];
    let mut found = looks.level.start().inventory().clone();
    for (index, round) in rounds.iter().enumerate().take(MAX_ROUNDS_TOLD) {
        let area = counted(round.cells.len(), "cell");
        out.heading(&format!("Round {}: {area} reached", index + 1));
        if index < MAX_MAPS {
            let mut marks = Map::default();
            for (cells, mark) in [(&round.waiting, '!'), (&round.opened, '/'), (&round.found, '+')]
            {
                marks.extend(cells.iter().map(|&cell| (cell, mark)));
            }
            for &cell in &round.cells {
                reached[grid.index(cell)] = Reached::Now;
            }
            let focus = [&round.found[..], &round.opened, &round.cells].concat();
            out.map_around(&focus, |cell| {
                draw(looks, &overlays, cell, reached[grid.index(cell)], marks.get(&cell).copied())
            });
            for &cell in &round.cells {
                reached[grid.index(cell)] = Reached::Earlier;
            }
        }
        out.things("found", &round.found);
        out.things("opened", &round.opened);
        out.things("waiting", &round.waiting);
        for &(item, count) in &round.items {
            found.set(item, count);
        }
        out.inventory("so far", &found);
    }
    if rounds.len() > MAX_ROUNDS_TOLD {
        out.heading(&format!("And {} more.", counted(rounds.len() - MAX_ROUNDS_TOLD, "round")));
    }
}

fn draw(
    looks: &Looks,
    overlays: &Overlays,
    cell: Position,
    reached: Reached,
    mark: Option<char>,
) -> TerminalCell {
    let grid = looks.level.grid();
    let mut tile = grid.tile(grid.index(cell));
    let is_pickup = matches!(looks.of(tile).role, Role::Key | Role::Treasure);
    if is_pickup && reached == Reached::Earlier {
        tile = looks.level.legend().left_by(tile);
    }
    let look = looks.of(tile);
    let mark = mark.unwrap_or(match reached {
        Reached::Now if look.is_ground => '•',
        Reached::Now if is_pickup => '+',
        Reached::Earlier if look.is_ground => '·',
        _ => ' ',
    });
    let floor = match reached {
        Reached::NotYet => Paint::FLOOR,
        Reached::Now => Paint::NEW_GROUND,
        Reached::Earlier => Paint::OLD_GROUND,
    };
    let is_open = mark == '/' || reached != Reached::NotYet && look.role == Role::Door;
    TerminalCell::on_map(looks, (cell, tile), &overlays.at(cell), is_open, floor, mark)
}
