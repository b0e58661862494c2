//! Which keys a win depends on, learnt by trying the level without each.

use super::locks::Locks;
use super::{Ask, Checker, Key, Subject, Survey};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::Map;
use crate::model::{Position, Tile};
use crate::rule::{Properties, Role};
use crate::ruleset::Level;

/// Each kind of key, not yet judged.
pub(super) fn listed(subject: &Subject) -> Vec<Key> {
    let (mut keys, mut places) = (Vec::<Key>::new(), Map::default());
    for tile in subject.tiles().filter(|&tile| subject.role(tile) == Role::Key) {
        let name = match subject.gifts(tile) {
            &[(item, _)] => subject.name(item),
            _ => &subject.info(tile).name,
        };
        let place = *places.entry(name).or_insert_with(|| {
            keys.push(Key { name: name.into(), cells: Vec::new(), required: None });
            keys.len() - 1
        });
        keys[place].cells.extend(subject.level.board.cells_of(tile));
    }
    keys
}

/// Fills in whether each of `keys` is required. `best` is the most collected with all of them.
pub(super) fn judge(
    checker: &Checker,
    subject: &Subject,
    survey: &Survey,
    best: Option<u64>,
    keys: &mut [Key],
    meter: &mut Meter,
) -> Result<(), OutOfBudget> {
    for key in keys {
        meter.check(0)?;
        // A flood never comes next to a key without taking it, so floor in its place would go untrodden too.
        let is_idle = survey.links.is_none()
            && key.cells.iter().all(|&cell| is_untouched(subject, survey, cell));
        key.required = Some(if is_idle {
            false
        } else if subject.needs_solver() {
            let answer = checker.best(&without(subject.level, key))?;
            answer.is_none() || (subject.level.goal.most.is_some() && answer < best)
        } else {
            let mut tiles: Vec<Tile> =
                key.cells.iter().map(|&cell| subject.tile_at(cell)).collect();
            tiles.dedup();
            let quick = survey
                .links
                .is_none()
                .then(|| Locks::is_solvable_without(subject, &survey.regions, &tiles, meter));
            let anew = || {
                Survey::new(&Subject::new(&without(subject.level, key)), Ask::Win, meter).verdict()
            };
            !quick.flatten().unwrap_or_else(anew)?
        });
    }
    Ok(())
}

fn is_untouched(subject: &Subject, survey: &Survey, cell: Position) -> bool {
    subject.promises(subject.tile_at(cell), Properties::PICKUP) && !survey.has_reached(cell)
}

/// `level` with floor in place of `key`, and the same goal.
fn without(level: &Level, key: &Key) -> Level {
    let mut start = level.start.clone();
    key.cells.iter().for_each(|&cell| start.changes.set(cell, Some(level.legend().floor)));
    level.resumed(&start, 0)
}
