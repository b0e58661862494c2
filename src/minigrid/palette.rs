//! Gives each piece of a level a tile, with its handler and its look.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::{Color, Latch, Object, Piece, Shape};
use crate::{Binding, Error, LevelBuilder, Tile};

/// Defines a tile for each of `pieces`, and for all that they can turn into.
pub(super) fn define(
    level: &mut LevelBuilder,
    pieces: impl Iterator<Item = Piece>,
    opening_wins: bool,
) -> Result<BTreeMap<Piece, Tile>, Error> {
    let mut all = BTreeSet::from([Piece::Empty]);
    for piece in pieces {
        let mut next = Some(piece);
        while let Some(piece) = next.filter(|&piece| all.insert(piece)) {
            next = piece.toggled();
        }
    }
    let tile = |&piece: &Piece| {
        let binding = handler(piece, &all, opening_wins).with_param("look", look(piece));
        Ok((piece, level.define(&piece.to_string(), binding)?))
    };
    all.iter().map(tile).collect()
}

fn handler(piece: Piece, all: &BTreeSet<Piece>, opening_wins: bool) -> Binding {
    let toggling = |binding: Binding, field| match piece.toggled() {
        Some(next) => binding.with_param(field, next.to_string()),
        None => binding,
    };
    match piece {
        Piece::Wall(_) => "wall".into(),
        Piece::Floor(_) => "empty".into(),
        Piece::Goal(_) => "exit".into(),
        Piece::Lava => "pit".into(),
        Piece::Empty => {
            let objects = all.iter().filter(|piece| matches!(piece, Piece::Portable(..)));
            Binding::new("minigrid-empty")
                .with_param("objects", objects.map(Piece::to_string).collect::<Vec<_>>())
        }
        Piece::Portable(object, _) => {
            let portable =
                Binding::new("minigrid-object").with_param("leaves", Piece::Empty.to_string());
            toggling(portable.with_param("wins", object.is_target), "opens-to")
        }
        Piece::Door(color, latch) => {
            let door = toggling(Binding::new("minigrid-door"), "toggles-to");
            match latch {
                Latch::Open => door.with_param("open", true),
                Latch::Closed => door.with_param("wins", opening_wins),
                Latch::Locked => door
                    .with_param("wins", opening_wins)
                    .with_param("key", Object::new(Shape::Key, color).to_string()),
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

fn look(piece: Piece) -> LookParam {
    let color = match piece {
        Piece::Empty | Piece::Lava | Piece::Wall(Color::Grey) => None,
        Piece::Wall(color) | Piece::Floor(color) | Piece::Door(color, _) | Piece::Goal(color) => {
            Some(color)
        }
        Piece::Portable(object, _) => Some(object.color),
    };
    let symbol = match piece {
        Piece::Door(_, latch) => Some(['/', 'D', 'L'][latch as usize]),
        Piece::Portable(object, _) => Some(['k', 'o', 'B'][object.shape as usize]),
        _ => None,
    };
    let role = match piece {
        Piece::Portable(Object { is_target: true, .. }, _) => Some("treasure"),
        Piece::Portable(Object { shape: Shape::Key, .. }, _) => Some("key"),
        _ => None,
    };
    LookParam { name: piece.to_string(), role, color: color.map(Color::name), symbol }
}
