//! One exported environment: its fields, their checks, and the level that they make.

use serde::Deserialize;

use super::columns::Columns;
use super::piece::{GridPiece, Latch, Object, ObjectShape};
use super::{agent, palette};
use crate::{Error, Level, LevelBuilder, Position, PositionNames, RuleSet};

/// Families whose `step` has rules of its own, under which a plan made here would be wrong.
const OTHER_RULES: [&str; 8] = [
    "BabyAI-",
    "MiniGrid-Dynamic-Obstacles-",
    "MiniGrid-Fetch-",
    "MiniGrid-GoToDoor-",
    "MiniGrid-GoToObject-",
    "MiniGrid-Memory",
    "MiniGrid-PutNear-",
    "MiniGrid-RedBlueDoors-",
];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(expecting = "a position as [x, y]")]
struct GridPoint(u32, u32);

#[derive(Deserialize)]
#[serde(expecting = "an object with `pos` and `contains`")]
struct BoxContents {
    pos: GridPoint,
    contains: Option<Object>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `grid`, `agent_pos` and `agent_dir`")]
pub(super) struct Episode {
    grid: Columns,
    agent_pos: GridPoint,
    agent_dir: u32,
    env: Option<String>,
    seed: Option<u64>,
    mission: Option<String>,
    target: Option<Object>,
    target_pos: Option<GridPoint>,
    box_contents: Option<Vec<BoxContents>>,
    carrying: Option<Object>,
    /// What the box in hand holds.
    #[serde(skip)]
    carried_contents: Option<Object>,
    max_steps: Option<u64>,
}

/// Minigrid counts from 0, and gives the column first.
struct Coordinates;

impl PositionNames for Coordinates {
    fn describe(&self, position: Position) -> String {
        format!("x {}, y {}", position.column, position.row)
    }

    fn coordinates(&self, position: Position) -> Option<(i64, i64)> {
        Some((position.column.into(), position.row.into()))
    }
}

impl Episode {
    pub(super) fn into_level(
        mut self,
        unknown_fields: &[String],
        rules: &RuleSet,
        max_cells: u64,
    ) -> Result<Level, Error> {
        if let Some(env) =
            self.env.as_ref().filter(|env| OTHER_RULES.iter().any(|family| env.starts_with(family)))
        {
            let help = "missions can be to reach a goal cell, to pick up one object, or to open the only door";
            return Err(Error::new(format!("`{env}` has rules of its own"))
                .with_help(help)
                .in_field("env"));
        }
        let mut level =
            self.blank_level(rules, max_cells).map_err(|error| error.in_field("grid"))?;
        self.place_agent(&mut level)?;
        self.fill_boxes().map_err(|error| error.in_field("box_contents"))?;
        self.warn(unknown_fields, &mut level);
        self.mark_target().map_err(|error| error.in_field("target"))?;

        let in_hand =
            self.carrying.map(|object| GridPiece::Portable(object, self.carried_contents));
        let tiles =
            palette::define(&mut level, self.pieces().chain(in_hand), self.is_won_by_opening()?)?;
        for (column, pieces) in (0..).zip(self.grid.pieces.chunks(self.grid.height as usize)) {
            for (row, piece) in (0..).zip(pieces) {
                level.set(Position::new(row, column), tiles[piece]);
            }
        }
        if let Some(piece) = in_hand {
            level.hold(&piece.to_string(), 1);
        }
        if let Some(steps) = self.max_steps {
            level.limit(steps);
        }
        if let Some(env) = self.env {
            level.name(self.seed.map_or_else(|| env.clone(), |seed| format!("{env}, seed {seed}")));
        }
        level.position_names(Coordinates);
        level.build()
    }

    fn pieces(&self) -> impl Iterator<Item = GridPiece> + '_ {
        self.grid.pieces.iter().copied()
    }

    fn piece_at(&mut self, GridPoint(x, y): GridPoint) -> Result<&mut GridPiece, Error> {
        self.grid.get_mut(x, y).ok_or_else(|| Error::new(format!("x {x}, y {y} is off the grid")))
    }

    fn blank_level(&self, rules: &RuleSet, max_cells: u64) -> Result<LevelBuilder, Error> {
        let Columns { width, height, .. } = self.grid;
        if u64::from(width) * u64::from(height) > max_cells {
            return Err(Error::new(format!(
                "the grid of {width} x {height} is over the limit of {max_cells} cells"
            )));
        }
        rules.level_builder(height, width)
    }

    fn place_agent(&mut self, level: &mut LevelBuilder) -> Result<(), Error> {
        if self.agent_dir > 3 {
            let error = Error::new(format!("there is no direction {}", self.agent_dir));
            return Err(error
                .with_help("0 is east, 1 south, 2 west and 3 north")
                .in_field("agent_dir"));
        }
        let help = "`agent_pos` is [x, y] counted from 0, and the first index of `grid` is x";
        let blame = |error: Error| error.with_help(help).in_field("agent_pos");
        let GridPoint(x, y) = self.agent_pos;
        let under = *self.piece_at(self.agent_pos).map_err(blame)?;
        if under.is_solid() {
            return Err(blame(Error::new(format!(
                "the agent stands in the {under} at x {x}, y {y}"
            ))));
        }
        level.start(Position::new(y, x)).hold(agent::HEADING, self.agent_dir);
        Ok(())
    }

    fn fill_boxes(&mut self) -> Result<(), Error> {
        for BoxContents { pos: pos @ GridPoint(x, y), contains } in
            self.box_contents.take().into_iter().flatten()
        {
            if pos == self.agent_pos
                && self.carrying.is_some_and(|object| object.shape == ObjectShape::Box)
            {
                self.carried_contents = contains;
                continue;
            }
            match self.piece_at(pos)? {
                GridPiece::Portable(Object { shape: ObjectShape::Box, .. }, contents @ None) => {
                    *contents = contains
                }
                GridPiece::Portable(_, Some(_)) => {
                    return Err(Error::new(format!("x {x}, y {y} is listed twice")));
                }
                other => return Err(Error::new(format!("the {other} at x {x}, y {y} is no box"))),
            }
        }
        Ok(())
    }

    fn warn(&self, unknown_fields: &[String], level: &mut LevelBuilder) {
        if !unknown_fields.is_empty() {
            let names: Vec<String> =
                unknown_fields.iter().map(|name| format!("`{name}`")).collect();
            level.warn(format!("unknown fields are ignored: {}", names.join(", ")));
        }
        let is_key =
            |object: Option<Object>| object.is_some_and(|object| object.shape == ObjectShape::Key);
        let mut has_lock = false;
        let mut has_box = false;
        let mut has_key = is_key(self.carrying) || is_key(self.carried_contents);
        for piece in self.pieces() {
            has_lock |= matches!(piece, GridPiece::Door(_, Latch::Locked));
            if let GridPiece::Portable(object, contents) = piece {
                has_box |= object.shape == ObjectShape::Box;
                has_key |= is_key(Some(object)) || is_key(contents);
            }
        }
        if has_lock && has_box && !has_key {
            level.warn("a door is locked and there is no key; if a box holds one, list it in `box_contents`");
        }
    }

    /// Minigrid rewards one particular object, so a lookalike must not stand in for it.
    fn mark_target(&mut self) -> Result<(), Error> {
        let Some(target) = self.target else {
            return self
                .target_pos
                .map_or(Ok(()), |_| Err(Error::new("`target_pos` needs a `target`")));
        };
        let is_held = self.carrying == Some(target) && self.target_pos.is_none();
        let mut boxed = self.carried_contents;
        let may_be_boxed = self.target_pos.is_none_or(|at| at == self.agent_pos);
        let (places, place): (Vec<&mut GridPiece>, _) = match self.target_pos {
            Some(pos @ GridPoint(x, y)) => (vec![self.piece_at(pos)?], format!("at x {x}, y {y}")),
            None => {
                let portables = self
                    .grid
                    .pieces
                    .iter_mut()
                    .filter(|piece| matches!(piece, GridPiece::Portable(..)));
                (portables.collect(), "on the grid".into())
            }
        };
        let objects = places
            .into_iter()
            .flat_map(GridPiece::objects_mut)
            .chain(boxed.as_mut().filter(|_| may_be_boxed));
        let mut matching = objects.filter(|object| **object == target);
        match (matching.next(), matching.next(), is_held) {
            (Some(only), None, false) => {
                only.is_target = true;
                drop(matching);
                self.carried_contents = boxed;
                Ok(())
            }
            (None, _, true) => Err(Error::new(format!("the agent already carries the {target}"))),
            (None, _, false) => Err(Error::new(format!("there is no {target} {place}"))),
            _ => Err(Error::new(format!("there is more than one {target}"))
                .with_help("say which is the target, as in \"target_pos\": [3, 1]")),
        }
    }

    /// Whether this is an Unlock environment, which only its name or its mission tells.
    fn is_won_by_opening(&self) -> Result<bool, Error> {
        if self.target.is_some() || self.pieces().any(|piece| matches!(piece, GridPiece::Goal(_))) {
            return Ok(false);
        }
        let is_named = self.env.as_ref().is_some_and(|env| env.starts_with("MiniGrid-Unlock-"));
        if !is_named && self.mission.as_deref() != Some("open the door") {
            let help =
                "give the grid a goal cell, add a `target`, or set `mission` to \"open the door\"";
            return Err(Error::new("nothing wins this environment").with_help(help));
        }
        let mut doors = self.pieces().filter(|piece| matches!(piece, GridPiece::Door(..)));
        match (doors.next(), doors.next()) {
            (Some(door), None) if door.is_solid() => Ok(true),
            _ => Err(Error::new("to \"open the door\", the grid needs exactly one door, shut")
                .in_field("grid")),
        }
    }
}
