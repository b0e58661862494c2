//! What the designer should hear of: things that were passed over, or that can have no effect.

use std::collections::{BTreeMap, BTreeSet};

use super::puzzle::Puzzle;
use super::scene::{Laid, Scene};
use crate::format::editors::map::Map;
use crate::rule::Properties;
use crate::words::{counted, some_of};

/// The most things that one warning names, and the most warnings of one kind.
const MAX_NAMED: usize = 12;

/// By whether a kind is nameless, its tile and its words: how many there are, and the words for just one.
type Tally = BTreeMap<(bool, Option<u32>, String), (usize, String)>;

/// A line for each layer with tiles or objects that no entry matches.
pub(super) fn unmatched(map: &Map, puzzle: &Puzzle, scene: &Scene) -> Vec<String> {
    let mut layers = BTreeMap::<&str, Tally>::new();
    for part in &puzzle.parts {
        let things = map.rooms[part.room].things().zip(&scene.handlers.pieces[part.room]);
        for ((thing, object, count), _) in things.filter(|(_, piece)| piece.is_none()) {
            let own = [&thing.class, &thing.name].into_iter().filter(|name| !name.is_empty());
            let mut names: Vec<&str> = own.map(String::as_str).collect();
            names.extend(thing.names().next().filter(|_| names.is_empty()));
            let name =
                if names.is_empty() { String::new() } else { format!(" `{}`", names.join("` `")) };
            let (kind, alone) = match object {
                Some(object) if map.object_noun == "object" => {
                    (format!("object{name}"), format!("{}{name}", object.label))
                }
                Some(object) => (format!("{}{name}", map.object_noun), object.label.clone()),
                None => (format!("tile {}{name}", thing.tile.unwrap_or_default()), String::new()),
            };
            // What has a name is likelier to matter, so it comes first.
            let kinds = layers.entry(&thing.layer.name).or_default();
            kinds
                .entry((name.is_empty(), thing.tile.filter(|_| object.is_none()), kind))
                .or_insert((0, alone))
                .0 += count;
        }
    }
    let line = |(layer, kinds): (&str, Tally)| {
        let word = |((_, _, kind), (count, alone)): ((_, _, String), (usize, String))| match count {
            1 if alone.is_empty() => kind,
            1 => alone,
            _ => format!("{kind} ({count} times)"),
        };
        format!(
            "not matched in layer `{layer}`, so ignored: {}",
            some_of(kinds.into_iter().map(word), MAX_NAMED)
        )
    };
    layers.into_iter().map(line).collect()
}

/// Pieces that lie wholly in walls or off the map.
pub(super) fn buried(scene: &Scene) -> Option<String> {
    let (mut has_effect, mut is_seen) =
        (vec![false; scene.laid.len()], vec![false; scene.canvas.stack_count()]);
    for &stack in &scene.canvas.cells {
        if !std::mem::replace(&mut is_seen[stack as usize], true) {
            let pieces = scene.pieces(stack);
            if !pieces
                .iter()
                .any(|(_, piece)| scene.handlers.any(&piece.handlers, Properties::WALL))
            {
                pieces.iter().for_each(|&(number, _)| has_effect[number] = true);
            }
        }
    }
    let is_plain = |number| {
        [Properties::WALL, Properties::FLOOR]
            .iter()
            .any(|&plain| scene.handlers.any(&[number], plain))
    };
    let pieces = scene.laid.iter().zip(has_effect).filter_map(|(laid, has_effect)| match laid {
        Laid::Piece(piece, _) if !piece.handlers.iter().all(|&number| is_plain(number)) => {
            Some((piece.subject.label(), has_effect))
        }
        _ => None,
    });
    let (free, buried): (BTreeSet<_>, BTreeSet<_>) =
        pieces.partition(|&(_, has_effect)| has_effect);
    let labels: Vec<String> = buried
        .into_iter()
        .map(|(label, _)| label)
        .filter(|label| !free.contains(&(label.clone(), true)))
        .collect();
    (!labels.is_empty()).then(|| {
        format!(
            "in a wall or off the map, so out of reach: {}",
            some_of(labels.into_iter(), MAX_NAMED)
        )
    })
}

/// Items that something needs and nothing gives.
pub(super) fn lacking(scene: &Scene) -> Vec<String> {
    let given: BTreeSet<&String> =
        scene.handlers_in_use().flat_map(|(_, handler)| &handler.gives).collect();
    let mut lacking = BTreeMap::new();
    for (piece, handler) in scene.handlers_in_use() {
        for item in handler.needs.iter().filter(|item| !given.contains(item)) {
            lacking.entry(item).or_insert_with(|| piece.subject.label());
        }
    }
    let more = lacking
        .len()
        .checked_sub(MAX_NAMED + 1)
        .map(|more| format!("nothing gives {} either", counted(more + 1, "other item")));
    let line = |(item, label)| format!("nothing gives `{item}`, which {label} needs");
    lacking.into_iter().take(MAX_NAMED).map(line).chain(more).collect()
}
