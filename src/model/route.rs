//! Moves, and the text form in which people save them.

use std::fmt;

use super::{Direction, Position};
use crate::error::Error;
use crate::words::is_blank;

/// The most moves of a saved route: 512 MiB once read.
const MAX_MOVES: usize = 16 << 20;

/// What a walker does in one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Walks by an offset: `U`, `(DR)`.
    Go(Direction),
    /// Walks from outside the map onto a cell: `R[3,1]`.
    Enter(Direction, Position),
    /// Jumps to another cell of the kind it stands on: `J[2,7]`.
    Jump(Position),
    /// Does one of the [`Movement`](crate::Movement)'s own actions: `{pickup}`.
    Own(&'static str),
    /// Walks by an offset that an earlier kind of move has too, as the kind of this name:
    /// `{warp UR}`.
    Named(&'static str, Direction),
    /// Lets one turn pass: `W`.
    Wait,
    /// Turns on the spot to face this way: `TU`.
    Turn(Direction),
    /// Ends the walk where arriving does not: `!`.
    Stop,
}

/// One action by one walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// Which walker acts, counted from 0 in reading order of their starts.
    pub walker: usize,
    /// What it does.
    pub action: Action,
}

impl Move {
    /// `action`, done by `walker`.
    pub const fn new(walker: usize, action: Action) -> Self {
        Self { walker, action }
    }
}

/// The first walker's step in `direction`.
impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        Self::new(0, Action::Go(direction))
    }
}

/// A list of moves. `Display` writes the saved form, which
/// [`RuleSet::parse_route`](crate::RuleSet::parse_route) reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route(Vec<Move>);

impl Route {
    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.0
    }

    /// How many moves it has for a reader, to whom the final stop is none.
    pub(crate) fn move_count(&self) -> usize {
        self.0.iter().filter(|by| by.action != Action::Stop).count()
    }

    /// Reads the saved form. `actions` are the names that may stand in braces.
    pub(crate) fn parse(text: &str, actions: &[&'static str]) -> Result<Self, Error> {
        // A move takes many times its text, so a text that could hold too many is counted first.
        if text.len() > MAX_MOVES {
            read_moves(text, actions, |_| {})?;
        }
        let mut moves = Vec::new();
        read_moves(text, actions, |next| moves.push(next))?;
        Ok(Self(moves))
    }
}

fn read_moves(
    text: &str,
    actions: &[&'static str],
    mut take: impl FnMut(Move),
) -> Result<(), Error> {
    let (mut parser, mut count) = (Parser { rest: text, walker: 0, actions }, 0);
    loop {
        parser.rest =
            parser.rest.trim_start_matches(|c: char| is_blank(c) || matches!(c, ',' | '"'));
        let offset = text.len() - parser.rest.len();
        let Some(first) = parser.rest.chars().next() else { return Ok(()) };
        let Some(next) = parser.token(first).map_err(|error| error.at_offset(text, offset))? else {
            continue;
        };
        if count == MAX_MOVES {
            let error =
                Error::new(format!("the route has more moves than the limit of {MAX_MOVES}"));
            return Err(error.at_offset(text, offset));
        }
        count += 1;
        take(next);
    }
}

impl FromIterator<Move> for Route {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl Extend<Move> for Route {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        self.0.extend(moves);
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell =
            |at: &Position| format!("[{},{}]", u64::from(at.row) + 1, u64::from(at.column) + 1);
        match self {
            Self::Go(direction) => direction.fmt(f),
            Self::Enter(direction, at) => write!(f, "{direction}{}", cell(at)),
            Self::Jump(at) => write!(f, "J{}", cell(at)),
            Self::Own(name) => write!(f, "{{{name}}}"),
            Self::Named(name, direction) => {
                write!(f, "{{{name} {}}}", direction.to_string().trim_matches(['(', ')']))
            }
            Self::Wait => f.write_str("W"),
            Self::Turn(direction) => write!(f, "T{direction}"),
            Self::Stop => f.write_str("!"),
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut walker = 0;
        for step in &self.0 {
            if step.walker != walker {
                walker = step.walker;
                write!(f, "{}:", walker + 1)?;
            }
            step.action.fmt(f)?;
        }
        Ok(())
    }
}

struct Parser<'a> {
    rest: &'a str,
    walker: usize,
    actions: &'a [&'static str],
}

impl<'a> Parser<'a> {
    /// Reads a move, or a change of walker.
    fn token(&mut self, first: char) -> Result<Option<Move>, Error> {
        let action = match first {
            '0'..='9' => {
                self.walker = self.walker_number()?;
                return Ok(None);
            }
            '{' => self.named()?,
            'W' | 'w' | '!' => {
                self.rest = &self.rest[1..];
                if first == '!' { Action::Stop } else { Action::Wait }
            }
            'T' | 't' => {
                self.rest = &self.rest[1..];
                let missing = || Error::new("a turn needs its direction, as in `TU`");
                Action::Turn(self.direction(self.rest.chars().next().ok_or_else(missing)?)?)
            }
            'J' | 'j' => {
                self.rest = &self.rest[1..];
                Action::Jump(
                    self.cell()?
                        .ok_or_else(|| Error::new("a jump needs its cell, as in `J[2,7]`"))?,
                )
            }
            _ => {
                let direction = self.direction(first)?;
                self.cell()?.map_or(Action::Go(direction), |at| Action::Enter(direction, at))
            }
        };
        Ok(Some(Move::new(self.walker, action)))
    }

    /// Reads `{action}` or `{kind letters}`.
    fn named(&mut self) -> Result<Action, Error> {
        let inside = self.enclosed('}')?;
        let (name, letters) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let Some(&name) = self.actions.iter().find(|&&known| known == name) else {
            return Err(Error::unknown("action", name, self.actions.iter().copied()));
        };
        if letters.is_empty() {
            return Ok(Action::Own(name));
        }
        let direction = Direction::from_letters(letters.trim()).ok_or_else(|| {
            Error::new("the name of a kind of move is followed by its letters, as in `{warp UR}`")
        })?;
        Ok(Action::Named(name, direction))
    }

    fn walker_number(&mut self) -> Result<usize, Error> {
        let malformed = || {
            Error::new("a number picks a walker, counted from 1, and ends in a colon, as in `2:`")
        };
        if self.rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['\r', '\n']) {
            return Err(malformed().with_help(
                "if this line is the answer, leave it out: a route is the moves alone",
            ));
        }
        let (digits, rest) = self.rest.split_once(':').ok_or_else(malformed)?;
        self.rest = rest;
        digits.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).ok_or_else(malformed)
    }

    fn direction(&mut self, first: char) -> Result<Direction, Error> {
        if first == '(' {
            let letters = self.enclosed(')')?;
            return Direction::from_letters(letters).ok_or_else(|| {
                Error::new("parentheses hold the letters of one move, as in `(UR)`")
            });
        }
        let (letter, rest) = self.rest.split_at(first.len_utf8());
        self.rest = rest;
        Direction::from_letters(letter).ok_or_else(|| {
            Error::new(format!("`{first}` is not a move"))
                .with_help("moves are U, D, L, R, a diagonal `(UR)`, an entry `R[3,1]`, a jump `J[2,7]`, `+` and `-` between floors, a wait `W`, a turn `TU`, a stop `!` and `{action}`")
        })
    }

    fn cell(&mut self) -> Result<Option<Position>, Error> {
        if !self.rest.starts_with('[') {
            return Ok(None);
        }
        let number = |text: &str| text.trim().parse::<u32>().ok()?.checked_sub(1);
        let pair = self.enclosed(']')?.split_once(',');
        let cell =
            pair.and_then(|(row, column)| Some(Position::new(number(row)?, number(column)?)));
        cell.map(Some).ok_or_else(|| Error::new("a cell is `[row,column]`, both counted from 1"))
    }

    /// What stands between the bracket at the front and `close`.
    fn enclosed(&mut self, close: char) -> Result<&'a str, Error> {
        let (inside, rest) = self.rest[1..]
            .split_once(close)
            .ok_or_else(|| Error::new(format!("missing `{close}`")))?;
        self.rest = rest;
        Ok(inside.trim())
    }
}
