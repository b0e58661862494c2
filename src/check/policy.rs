//! Which findings fail a check.

use super::finding::Kind;
use super::report::Report;

/// Says which kinds of finding are errors, and so fail a check. The others are warnings.
///
/// By default the errors are the [faults](Kind::is_fault).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Policy {
    /// A bit for each kind that is not treated as it is by default.
    inverted: u64,
}

impl Policy {
    /// The default policy.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `kind` a warning.
    #[must_use]
    pub fn with_allowed(self, kind: Kind) -> Self {
        if self.is_error(kind) { self.inverting(kind) } else { self }
    }

    /// Makes `kind` an error.
    #[must_use]
    pub fn with_denied(self, kind: Kind) -> Self {
        if self.is_error(kind) { self } else { self.inverting(kind) }
    }

    /// Whether `report` has no error; `None` if a budget ran out before that was known.
    pub fn passes(&self, report: &Report) -> Option<bool> {
        if report.findings.iter().any(|finding| self.is_error(finding.kind)) {
            return Some(false);
        }
        let mut errors = Kind::ALL.iter().filter(|&&kind| self.is_error(kind));
        errors.all(|&kind| report.is_settled(kind)).then_some(true)
    }

    /// Whether it fails on a kind that only a check [with every
    /// finding](super::Checker::with_every_finding) is sure to settle.
    pub fn needs_every_finding(&self) -> bool {
        self.is_error(Kind::Missable)
    }

    /// "error" or "warning".
    pub(crate) fn severity(&self, kind: Kind) -> &'static str {
        if self.is_error(kind) { "error" } else { "warning" }
    }

    fn is_error(&self, kind: Kind) -> bool {
        kind.is_fault() != (self.inverted & bit(kind) != 0)
    }

    fn inverting(self, kind: Kind) -> Self {
        Self { inverted: self.inverted ^ bit(kind) }
    }
}

fn bit(kind: Kind) -> u64 {
    1 << kind as u32
}
