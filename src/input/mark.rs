//! A start or a goal that is given beside a file, in that file's own terms.

use std::fmt;

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub(crate) start: Option<Mark>,
    pub(crate) goal: Option<Mark>,
}

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    /// Two numbers, perhaps after the name of a level: `3,4` or `Cellar:3,4`.
    Cell(Option<String>, i32, i32),
    /// The id or name of an object.
    Named(String),
}

impl Mark {
    pub(super) fn new(text: &str) -> Self {
        let (level, numbers) = text
            .rsplit_once(':')
            .map_or((None, text), |(level, rest)| (Some(level.trim().into()), rest));
        let pair = numbers
            .split_once(',')
            .and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        pair.map_or_else(
            || Self::Named(text.trim().into()),
            |(first, second)| Self::Cell(level, first, second),
        )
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
