//! Gives each piece of a level a tile, with its handler and its look.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::{Color, GridPiece, Latch, Object, ObjectShape};
use crate::{Binding, Error, LevelBuilder, Tile};

/// Defines a tile for each of `pieces`, and for all that they can turn into.
pub(super) fn define(
    level: &mut LevelBuilder,
    pieces: impl Iterator<Item = GridPiece>,
    opening_wins: bool,
) -> Result<BTreeMap<GridPiece, Tile>, Error> {
    let mut all = BTreeSet::from([GridPiece::Empty]);
    for piece in pieces {
        let mut next = Some(piece);
        while let Some(piece) = next.filter(|&piece| all.insert(piece)) {
            next = piece.toggled();
        }
    }
    let tile = |&piece: &GridPiece| {
        let binding = handler(piece, &all, opening_wins).with_param("look", look(piece));
        Ok((piece, level.define(&piece.to_string(), binding)?))
    };
    all.iter().map(tile).collect()
}

fn handler(piece: GridPiece, all: &BTreeSet<GridPiece>, opening_wins: bool) -> Binding {
    let toggling = |binding: Binding, field| match piece.toggled() {
        Some(next) => binding.with_param(field, next.to_string()),
        None => binding,
    };
    match piece {
        GridPiece::Wall(_) => "wall".into(),
        GridPiece::Floor(_) => "empty".into(),
        GridPiece::Goal(_) => "exit".into(),
        GridPiece::Lava => "pit".into(),
        GridPiece::Empty => {
            let objects = all.iter().filter(|piece| matches!(piece, GridPiece::Portable(..)));
            Binding::new("minigrid-empty")
                .with_param("objects", objects.map(GridPiece::to_string).collect::<Vec<_>>())
        }
        GridPiece::Portable(object, _) => {
            let portable =
                Binding::new("minigrid-object").with_param("leaves", GridPiece::Empty.to_string());
            toggling(portable.with_param("wins", object.is_target), "opens-to")
        }
        GridPiece::Door(color, latch) => {
            let door = toggling(Binding::new("minigrid-door"), "toggles-to");
            match latch {
                Latch::Open => door.with_param("open", true),
                Latch::Closed => door.with_param("wins", opening_wins),
                Latch::Locked => door
                    .with_param("wins", opening_wins)
                    .with_param("key", Object::new(ObjectShape::Key, color).to_string()),
            }
        }
    }
}

/// The `look` field of a binding.
#[derive(serde::Serialize)]
struct LookParam {
    name: String,
    role: Option<&'static str>,
    color: Option<&'static str>,
    symbol: Option<char>,
}

fn look(piece: GridPiece) -> LookParam {
    let color = match piece {
        GridPiece::Empty | GridPiece::Lava | GridPiece::Wall(Color::Grey) => None,
        GridPiece::Wall(color)
        | GridPiece::Floor(color)
        | GridPiece::Door(color, _)
        | GridPiece::Goal(color) => Some(color),
        GridPiece::Portable(object, _) => Some(object.color),
    };
    let symbol = match piece {
        GridPiece::Door(_, latch) => Some(['/', 'D', 'L'][latch as usize]),
        GridPiece::Portable(object, _) => Some(['k', 'o', 'B'][object.shape as usize]),
        _ => None,
    };
    let role = match piece {
        GridPiece::Portable(Object { is_target: true, .. }, _) => Some("treasure"),
        GridPiece::Portable(Object { shape: ObjectShape::Key, .. }, _) => Some("key"),
        _ => None,
    };
    LookParam { name: piece.to_string(), role, color: color.map(Color::name), symbol }
}
