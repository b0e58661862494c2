//! Which findings fail a check.

use super::{Kind, Report};

/// The kinds of finding that are errors. The others are warnings.
pub(crate) struct Policy(Vec<Kind>);

impl Policy {
    /// The faults but those `allowed`, and all that are `denied`.
    ///
    /// # Errors
    /// A kind that is both.
    pub(crate) fn new(allowed: &[Kind], denied: &[Kind]) -> Result<Self, Kind> {
        if let Some(&both) = allowed.iter().find(|kind| denied.contains(kind)) {
            return Err(both);
        }
        let is_error =
            |kind: &Kind| denied.contains(kind) || (kind.is_fault() && !allowed.contains(kind));
        Ok(Self(Kind::ALL.iter().copied().filter(is_error).collect()))
    }

    pub(super) fn severity(&self, kind: Kind) -> &'static str {
        if self.0.contains(&kind) { "error" } else { "warning" }
    }

    /// Whether `report` has no error; `None` if a budget ran out before that was known.
    pub(crate) fn passes(&self, report: &Report) -> Option<bool> {
        if report.findings.iter().any(|finding| self.0.contains(&finding.kind)) {
            return Some(false);
        }
        self.0.iter().all(|&kind| report.is_settled(kind)).then_some(true)
    }
}
