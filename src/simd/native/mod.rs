//! For a processor that has only the portable path.

use super::Kernel;

/// No value of this type exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NativePath {}

impl NativePath {
    pub(super) fn available() -> Vec<Self> {
        Vec::new()
    }

    pub(super) fn name(self) -> &'static str {
        match self {}
    }

    pub(super) fn is_quick(self) -> bool {
        match self {}
    }

    pub(super) fn run<K: Kernel>(self, _kernel: K) -> K::Output {
        match self {}
    }
}
