//! Puts soft-locks and missable treasure into words: which move cannot be undone, and what it loses.

use super::explore::explore;
use super::finding::{Cause, Finding, Kind};
use super::level::CheckedLevel;
use super::search::{Effort, Loss, Query, Trap};
use super::unreached;
use crate::budget::Meter;
use crate::collections::{IndexMap, Map, Set};
use crate::graph::Walk;
use crate::model::{Action, Fate, Move, Position, State, Tile};
use crate::rule::{ItemKind, Role};
use crate::ruleset::Level;

/// Saying why no win is left takes a search of its own, so only the first few soft-locks get one.
const MAX_EXPLAINED: usize = 5;

/// One finding for each thing that is to blame for some of `traps`, with the shortest route first.
pub(super) fn soft_locks(
    checked: &CheckedLevel,
    traps: &[Trap],
    meter: &mut Meter,
) -> Vec<Finding> {
    let mut traps: Vec<&Trap> = traps.iter().collect();
    traps.sort_by_key(|trap| trap.moves.len());
    let mut by_cause = IndexMap::<_, Vec<(&Trap, LastMove)>>::default();
    for trap in traps {
        let last = LastMove::replay(checked, &trap.moves).expect("the route of a trap replays");
        let action = Some(last.by.action).filter(|action| matches!(action, Action::Own(_)));
        by_cause.entry((last.describe().0, action)).or_default().push((trap, last));
    }

    let mut findings = Vec::new();
    let mut searches_left = MAX_EXPLAINED;
    for group in by_cause.into_values() {
        let (trap, last) = &group[0];
        let (culprit, mut message) = last.describe();
        if let Some(start) = last.pushed {
            message += ": this block";
            if start != last.cell {
                message +=
                    &format!(", which starts at {},", checked.level.describe_position(start));
            }
            message += " can be jammed";
            if group.len() > 1 {
                message += &format!(", by this push and {} more", group.len() - 1);
            }
        }
        if !trap.is_last_move_fatal {
            message += " (all is lost by then, perhaps sooner)";
        }
        let mut cells: Vec<Position> = group.iter().map(|(_, last)| last.cell).collect();
        let mut seen = Set::default();
        cells.retain(|&cell| seen.insert(cell));
        let mut blamed = vec![culprit];
        if let Some(why) = why_lost(&last.walk, &mut searches_left, meter) {
            message += &format!("; now {}", why.message);
            blamed.extend(why.cells.into_iter().chain(why.blamed));
        }
        blamed.retain(|&cell| seen.insert(cell));
        findings.push(Finding {
            blamed,
            route: Some(trap.moves.iter().copied().collect()),
            culprit: Some(culprit),
            ..Finding::new(Kind::SoftLock, message, cells)
        });
    }
    findings
}

/// The rest of a game, with no limit on moves.
fn remainder(walk: &Walk) -> Level {
    let mut rest = walk.remainder();
    rest.limit = None;
    rest
}

/// What keeps the goal out of reach in a lost game, if a short search can tell. Once one such
/// search has given up, no other is tried.
fn why_lost(walk: &Walk, searches_left: &mut usize, meter: &mut Meter) -> Option<Finding> {
    *searches_left = searches_left.checked_sub(1)?;
    let rest = remainder(walk);
    let mut checked = CheckedLevel::new(&rest);
    checked.is_mid_game = true;
    let reach = explore(&checked, Query { effort: Effort::Glance, ..Query::REACH }, meter);
    if !reach.knows_reach {
        *searches_left = 0;
    }
    Some(unreached::goal(&checked, &reach)).filter(|why| why.cause != Some(Cause::GoalNeverMet))
}

/// A finding for each of `losses` that a search of the rest of the game bears out, and whether all
/// those searches came to an end.
pub(super) fn missables(
    checked: &CheckedLevel,
    losses: &[Loss],
    effort: Effort,
    meter: &mut Meter,
) -> (Vec<Finding>, bool) {
    let effort = if effort == Effort::Thorough { effort } else { Effort::Glance };
    let mut findings = Vec::new();
    let mut are_all_decided = true;
    let mut reported = Set::default();
    for loss in losses {
        // A route that passes the limit on moves does not replay.
        let Some(last) = LastMove::replay(checked, &loss.moves) else { continue };
        let is_left = |cell: &Position| {
            last.tile_after(*cell) == checked.tile_at(*cell) && !reported.contains(cell)
        };
        let mut cells: Vec<Position> = loss.cells.iter().copied().filter(is_left).collect();
        if cells.is_empty() {
            continue;
        }
        let rest = remainder(&last.walk);
        let reach =
            explore(&CheckedLevel::new(&rest), Query { win: true, effort, ..Query::REACH }, meter);
        are_all_decided &= reach.knows_reach && reach.solvable.is_some();
        cells.retain(|&cell| !reach.has_reached(cell));
        if cells.is_empty() || !reach.knows_reach || reach.solvable != Some(true) {
            continue;
        }
        reported.extend(cells.iter().copied());
        let (culprit, deed) = last.describe();
        let message = format!("{deed}; now {} is lost for good", checked.these(&cells));
        findings.push(Finding {
            blamed: vec![culprit],
            route: Some(loss.moves.iter().copied().collect()),
            culprit: Some(culprit),
            ..Finding::new(Kind::Missable, message, cells)
        });
    }
    (findings, are_all_decided)
}

/// The last move of a route, with the game before and after it.
struct LastMove<'a> {
    checked: &'a CheckedLevel<'a>,
    before: State,
    walk: Walk<'a>,
    by: Move,
    /// The first cell that it enters or changes, or else the one that the walker is on.
    cell: Position,
    /// Where the block that it pushes was at the start of the game.
    pushed: Option<Position>,
    /// Where that block is now, unless it has been used up.
    pushed_to: Option<Position>,
}

impl<'a> LastMove<'a> {
    /// `None` if `moves` is empty, or one of them is refused.
    fn replay(checked: &'a CheckedLevel<'a>, moves: &[Move]) -> Option<Self> {
        let level = checked.level;
        let grid = level.grid();
        let (&by, earlier) = moves.split_last()?;
        let mut walk = Walk::new(level);
        let is_block = |tile| checked.role(tile) == Role::Block;
        // Where each block is, and where it started.
        let mut blocks: Map<Position, Position> =
            checked.cells(is_block).into_iter().map(|cell| (cell, cell)).collect();
        let mut step = |walk: &mut Walk, next| {
            let trail = walk.step(next).ok()?;
            let mut push = None;
            for &cell in &trail {
                let Some(start) = blocks.remove(&cell) else { continue };
                let directions = level.topology().directions().iter();
                let mut beside =
                    directions.filter_map(|&direction| level.topology().neighbor(cell, direction));
                let end = beside.find(|end| {
                    is_block(walk.state().tile_at(grid, *end)) && !blocks.contains_key(end)
                });
                blocks.extend(end.map(|end| (end, start)));
                if cell == trail[0] {
                    push = Some((start, end));
                }
            }
            Some((trail.first().copied(), push))
        };
        for &next in earlier {
            step(&mut walk, next)?;
        }
        let before = walk.state().clone();
        let (entered, push) = step(&mut walk, by)?;
        let changed =
            walk.state().changed_cells().find(|&(cell, tile)| before.tile_at(grid, cell) != tile);
        let stand = Some(before.walkers[by.walker]).filter(|&at| at != Position::OUTSIDE);
        let cell = entered.or(changed.map(|(cell, _)| cell)).or(stand).unwrap_or_default();
        let pushed = push.map(|(start, _)| start);
        Some(Self {
            checked,
            before,
            walk,
            by,
            cell,
            pushed,
            pushed_to: push.and_then(|(_, end)| end),
        })
    }

    fn tile_after(&self, cell: Position) -> Tile {
        self.walk.state().tile_at(self.checked.level.grid(), cell)
    }

    /// "the lock at row 2, column 4".
    fn thing(&self, tile: Tile, cell: Position) -> String {
        format!(
            "the {} at {}",
            self.checked.info(tile).noun(),
            self.checked.level.describe_position(cell)
        )
    }

    /// The cell that is to blame, and what the move did: "spent the only small key on the lock ...".
    fn describe(&self) -> (Position, String) {
        let checked = self.checked;
        let tile = self.before.tile_at(checked.level.grid(), self.cell);
        let thing = self.thing(tile, self.cell);
        let has_new_items = self.before.inventory != self.walk.state().inventory;
        if let Some(what) = self.spent() {
            return (self.cell, format!("spent {what} on {thing}"));
        }
        let way = match self.by.action {
            Action::Go(direction) => format!(" {}", direction.in_words()),
            _ => String::new(),
        };
        if let Some(start) = self.pushed {
            let end =
                self.pushed_to.map(|end| format!(", to {}", checked.level.describe_position(end)));
            return (start, format!("pushed {thing}{way}{}", end.unwrap_or_default()));
        }
        let words = match (self.by.action, checked.role(tile), self.left_for_good()) {
            (Action::Own(name), ..) => format!("did `{name}` on {thing}"),
            (Action::Jump(_), ..) => format!("jumped to {thing}"),
            (_, Role::Switch, _) if has_new_items => format!("flipped {thing}"),
            (_, _, Some(from)) => {
                let left = self.thing(checked.tile_at(from), from);
                return (from, format!("stepped{way} off {left}{}", self.aftermath(from)));
            }
            (_, Role::Door | Role::Gate | Role::Teleporter | Role::OneWay, _) => {
                format!("went through {thing}")
            }
            (_, Role::Key | Role::Treasure, _) if has_new_items => format!("took {thing}"),
            _ if self.tile_after(self.cell) != tile => {
                format!("stepped{way} onto {thing}{}", self.aftermath(self.cell))
            }
            _ => format!("stepped{way} onto {thing}"),
        };
        (self.cell, words)
    }

    /// "the only small key", if the move used something up.
    fn spent(&self) -> Option<String> {
        let checked = self.checked;
        let after = &self.walk.state().inventory;
        let is_spent = |&(item, held): &(_, u32)| {
            checked.level.legend().item(item).kind != ItemKind::Slot && after.count(item) < held
        };
        let (item, held) = self.before.inventory.iter().find(is_spent)?;
        let name = checked.name(item);
        let name = if name.chars().count() == 1 { format!("`{name}`") } else { name.into() };
        Some(match (held - after.count(item), held, checked.supply().count(item)) {
            (1, 1, 1) => format!("the only {name}"),
            (1, 1, _) => format!("the last {name} in hand"),
            (1, ..) => format!("one {name}"),
            (count, ..) => format!("{count} of {name}"),
        })
    }

    /// The cell that the move left, if that is more than floor and a step back would not survive.
    fn left_for_good(&self) -> Option<Position> {
        let level = self.checked.level;
        let Action::Go(direction) = self.by.action else { return None };
        let from = self.before.walkers[self.by.walker];
        let is_one_step = self.walk.state().walkers[self.by.walker] == self.cell;
        if !is_one_step
            || !level.topology().is_symmetric()
            || self.checked.role(self.checked.tile_at(from)) == Role::Floor
        {
            return None;
        }
        let rest = remainder(&self.walk);
        let mut back = Walk::new(&rest);
        let trail = back.step(Move::new(self.by.walker, Action::Go(direction.reversed())));
        let is_back = trail.is_ok()
            && back.state().fate() != Fate::Dead
            && back.state().walkers[self.by.walker] == from;
        (!is_back).then_some(from)
    }

    /// What has become of a cell that the walker has crossed.
    fn aftermath(&self, cell: Position) -> String {
        let now = self.tile_after(cell);
        if now == self.checked.tile_at(cell) {
            ", with no way back".into()
        } else {
            format!(", which turns into the {}", self.checked.info(now).noun())
        }
    }
}
