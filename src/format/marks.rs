//! Puts a start and a goal that were given beside a file on levels whose reader knows nothing of them.

use crate::error::Error;
use crate::input::{Mark, Marks};
use crate::model::Position;
use crate::ruleset::Level;

impl Marks {
    pub(super) fn put_on(&self, mut level: Level) -> Result<Level, Error> {
        if level.has_marks() {
            return Ok(level);
        }
        let find = |mark: &Option<Mark>, what| {
            mark.as_ref().map(|mark| find(mark, what, &level)).transpose()
        };
        let (start, goal) = (find(&self.start, "start")?, find(&self.goal, "goal")?);
        if start.is_some() || goal.is_some() {
            level.relocate(start, goal);
        }
        Ok(level)
    }

    /// A start for text that may mark none, until [`put_on`](Self::put_on) moves it to its place.
    pub(super) fn stand_in(&self) -> Vec<Position> {
        self.start.iter().map(|_| Position::default()).collect()
    }
}

fn find(mark: &Mark, what: &str, level: &Level) -> Result<Position, Error> {
    let (grid, is_text) = (level.grid(), level.rules().reader().is_none());
    let cell = match *mark {
        Mark::Cell(None, row, column) if is_text => {
            Some((i64::from(row) - 1, i64::from(column) - 1))
        }
        Mark::Cell(None, x, y) => Some((y.into(), x.into())),
        _ => None,
    };
    let cell = cell.and_then(|(row, column)| {
        Some(Position::new(row.try_into().ok()?, column.try_into().ok()?))
    });
    cell.filter(|&cell| grid.contains(cell)).ok_or_else(|| {
        let help = match is_text {
            true => format!("give ROW,COLUMN, from 1,1 to {},{}", grid.height(), grid.width()),
            false => format!("give X,Y, from 0,0 to {},{}", grid.width() - 1, grid.height() - 1),
        };
        Error::new(format!("the {what} `{mark}` is not a cell of the map")).with_help(help)
    })
}
