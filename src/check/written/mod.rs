//! A report, written out.

mod excerpt;
mod json;
mod text;

use super::{Policy, Report};
use crate::ruleset::Level;

/// A report with what it is about.
pub(crate) struct Written<'a> {
    pub(crate) level: &'a Level,
    pub(crate) report: &'a Report,
    pub(crate) policy: &'a Policy,
}
