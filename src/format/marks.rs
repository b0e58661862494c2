//! A start and a goal that are given beside a file, in that file's own terms.

use std::fmt;

use crate::error::Error;
use crate::input::Input;
use crate::model::Position;
use crate::ruleset::Level;

#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(super) start: Option<Mark>,
    pub(super) goal: Option<Mark>,
}

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    /// Two numbers, perhaps after the name of a level: `3,4` or `Cellar:3,4`.
    Cell(Option<String>, i32, i32),
    /// The id or name of an object.
    Named(String),
}

impl Marks {
    pub(super) fn of(input: &Input) -> Self {
        Self {
            start: input.start.as_deref().map(Mark::new),
            goal: input.goal.as_deref().map(Mark::new),
        }
    }

    /// Moves the start and the goal of `level`, unless its reader has seen to that.
    pub(super) fn put_on(&self, mut level: Level) -> Result<Level, Error> {
        if level.has_marks() {
            return Ok(level);
        }
        let start = self.start.as_ref().map(|mark| mark.cell_of(&level, "start")).transpose()?;
        let goal = self.goal.as_ref().map(|mark| mark.cell_of(&level, "goal")).transpose()?;
        if start.is_some() || goal.is_some() {
            level.relocate(start, goal);
        }
        Ok(level)
    }
}

impl Mark {
    fn new(text: &str) -> Self {
        let (level, numbers) = match text.rsplit_once(':') {
            Some((level, numbers)) => (Some(level.trim().into()), numbers),
            None => (None, text),
        };
        if let Some((first, second)) = numbers.split_once(',')
            && let (Ok(first), Ok(second)) = (first.trim().parse(), second.trim().parse())
        {
            return Self::Cell(level, first, second);
        }
        Self::Named(text.trim().into())
    }

    /// Text counts rows and columns from 1. Other files count x and y from 0. Floors count from 1.
    fn cell_of(&self, level: &Level, what: &str) -> Result<Position, Error> {
        let floors = level.topology().floors();
        let height = level.topology().floor_height();
        let width = level.grid().width();
        let is_text = level.rules().reader().is_none();
        if let Self::Cell(floor, first, second) = self {
            let floor = match floor {
                Some(number) if floors > 1 => number.parse().unwrap_or(0),
                Some(_) => 0,
                None => 1,
            };
            let (row, column) = match is_text {
                true => (first.saturating_sub(1), second.saturating_sub(1)),
                false => (*second, *first),
            };
            if let (Ok(row), Ok(column)) = (u32::try_from(row), u32::try_from(column))
                && (1..=floors).contains(&floor)
                && row < height
                && column < width
            {
                return Ok(Position::new((floor - 1) * height + row, column));
            }
        }
        let help = match is_text {
            true if floors > 1 => {
                format!("give FLOOR:ROW,COLUMN, from 1:1,1 to {floors}:{height},{width}")
            }
            true => format!("give ROW,COLUMN, from 1,1 to {height},{width}"),
            false => format!("give X,Y, from 0,0 to {},{}", width - 1, height - 1),
        };
        Err(Error::new(format!("the {what} `{self}` is not a cell of the map")).with_help(help))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(Some(level), first, second) => write!(f, "{level}:{first},{second}"),
            Self::Cell(None, first, second) => write!(f, "{first},{second}"),
            Self::Named(name) => f.write_str(name),
        }
    }
}
