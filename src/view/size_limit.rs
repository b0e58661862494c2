//! The largest level that each kind of output takes.

use crate::error::Error;
use crate::ruleset::Level;

pub(super) struct SizeLimit {
    output: &'static str,
    pub(super) cells: usize,
    side: u32,
    advice: &'static str,
}

impl SizeLimit {
    pub(super) const STILL: Self = Self {
        output: "an SVG or PNG",
        cells: 1_000_000,
        side: 2000,
        advice: "draw a page (.html), which can be zoomed",
    };
    #[cfg(feature = "images")]
    pub(super) const GIF: Self = Self {
        output: "a GIF",
        cells: 128 * 128,
        side: 128,
        advice: "draw a page (.html), which replays larger levels",
    };
    pub(super) const PAGE: Self = Self {
        output: "a page",
        cells: 4_000_000,
        side: 10_000,
        advice: "`keygrid explain` crops a level to where things happen",
    };
    pub(super) const EXPLANATION: Self = Self {
        output: "an explanation",
        cells: 16_000_000,
        side: u32::MAX,
        advice: "`keygrid solve` takes larger levels",
    };

    pub(super) fn admit(&self, level: &Level) -> Result<(), Error> {
        let height = level.grid().height();
        let width = level.grid().width();
        let most = if level.grid().area() > self.cells {
            format!("{} cells", self.cells)
        } else if level.topology().floor_height().max(width) > self.side {
            format!("{} cells a side", self.side)
        } else {
            return Ok(());
        };
        let output = self.output;
        let message =
            format!("a level of {height} x {width} is too large for {output}, which takes {most}");
        Err(Error::new(message).with_help(self.advice))
    }
}
