//! The lines of an input together with the rule set that says what they mean.

use super::alphabet::Alphabet;
use super::lines::{Line, Lines};
use crate::error::{Error, Setting};
use crate::input::Input;
use crate::ruleset::RuleSet;

/// What every part of the reader works on. The other files of this module add its methods.
pub(super) struct TextSource {
    pub(super) rules: RuleSet,
    pub(super) lines: Lines,
    pub(super) alphabet: Alphabet,
    /// What was skipped above the current case, until its grid shows whether that was right.
    pub(super) titles: Vec<Line>,
}

impl TextSource {
    pub(super) fn new(rules: RuleSet, input: Input) -> Self {
        let layout = rules.layout();
        let alphabet = Alphabet::new(&rules);
        let is_glyph = |glyph| alphabet.tile(glyph).is_some();
        let mut lines = Lines::new(input, is_glyph, layout.comments.clone());
        lines.spaces_are_rows = layout.space_is_glyph && layout.starts_with_grid();
        Self { rules, lines, alphabet, titles: Vec::new() }
    }

    /// The next line that is not blank. `awaited` says what it should hold, in case there is none.
    pub(super) fn expect_line(
        &mut self,
        longest: usize,
        awaited: impl FnOnce() -> String,
    ) -> Result<Line, Error> {
        self.lines.next_filled(longest)?.ok_or_else(|| self.ended_before(&awaited()))
    }

    pub(super) fn ended_before(&self, what: &str) -> Error {
        Error::new(format!("the input ends before {what}")).at_line(self.lines.count + 1, 1, "")
    }

    /// Refuses a grid that is too large, at the line that was read last.
    #[inline]
    pub(super) fn check_size(&self, height: usize, width: usize) -> Result<(), Error> {
        let most = self.lines.input.max_cells();
        if (height as u64).saturating_mul(width as u64) <= most {
            return Ok(());
        }
        let cause = format!("a grid of {height} x {width} is past the limit of {most} cells");
        let help = "raise the limit, up to 2 billion";
        Err(Error::new(cause).mended_by(Setting::MaxCells, help).at_line(self.lines.count, 1, ""))
    }
}
