//! A level with the facts that its reports mention.

use crate::check::Policy;
use crate::ruleset::Level;

/// Writes the solution or the check of one level, as `keygrid solve` and `keygrid check` do.
#[derive(Clone, Copy, Debug)]
pub struct Reporter<'a> {
    pub(super) level: &'a Level,
    pub(super) file: Option<&'a str>,
    pub(super) case: usize,
    pub(super) policy: Policy,
}

impl<'a> Reporter<'a> {
    /// A reporter on `level`, as the first case of an input that is no file.
    pub fn new(level: &'a Level) -> Self {
        Self { level, file: None, case: 1, policy: Policy::default() }
    }

    /// Names the file that the level came from.
    #[must_use]
    pub fn with_file(self, name: &'a str) -> Self {
        Self { file: Some(name), ..self }
    }

    /// Sets the level's number in its input, counted from 1.
    #[must_use]
    pub fn with_case(self, case: usize) -> Self {
        Self { case, ..self }
    }

    /// Sets which findings of a check are called errors.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }
}

/// `value` as one line of JSON.
pub(super) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a report has only strings as keys")
}
