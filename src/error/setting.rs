//! The choices of a caller that can mend an error.

/// The library words its advice for any caller; the command line adds the flag that makes the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "tiled", feature = "ldtk")), allow(dead_code))]
pub(crate) enum Setting {
    Rules,
    MaxCells,
    Start,
    Goal,
    Case,
    Show,
}

impl Setting {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::MaxCells => "max-cells",
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Case => "case",
            Self::Show => "show",
        }
    }
}
