//! The choice of a vector path, made at run time.

use std::sync::OnceLock;

use super::instructions::{Kernel, Portable};
use super::native::NativePath;

/// The environment variable that forces a path, for tests and benchmarks.
const OVERRIDE: &str = "KEYGRID_VECTORS";

/// A path that this processor can run: one of its own, or else the portable one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vectors(Option<NativePath>);

impl Vectors {
    const PORTABLE: Self = Self(None);

    /// Every path that this processor can run, plainest first.
    pub(crate) fn available() -> Vec<Self> {
        let native = NativePath::available().into_iter().map(|path| Self(Some(path)));
        std::iter::once(Self::PORTABLE).chain(native).collect()
    }

    /// The fastest path, unless `KEYGRID_VECTORS` names another that is available.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Vectors> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let wanted = std::env::var(OVERRIDE).unwrap_or_default();
            let paths = Self::available();
            if let Some(&named) = paths.iter().find(|path| path.name() == wanted) {
                return named;
            }
            let is_quick = |path: &Self| path.0.is_some_and(NativePath::is_quick);
            paths.into_iter().rfind(is_quick).unwrap_or(Self::PORTABLE)
        })
    }

    /// If `KEYGRID_VECTORS` is set, a line that tells which path really runs.
    pub(crate) fn note() -> Option<String> {
        let wanted = std::env::var_os(OVERRIDE)?;
        let name = Self::chosen().name();
        let caveat =
            if wanted == name { "" } else { ", as the path that was asked for is not available" };
        Some(format!("vectors: {name}{caveat}"))
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.map_or("portable", NativePath::name)
    }

    /// Runs the copy of `kernel` that was compiled for this path.
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Some(path) => path.run(kernel),
            None => kernel.run(Portable),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other tests try every available path, so this is what makes them test a named one.
    #[test]
    fn the_path_that_is_asked_for_is_available_and_is_chosen() {
        let names: Vec<_> = Vectors::available().into_iter().map(Vectors::name).collect();
        assert_eq!(names[0], "portable");
        match std::env::var(OVERRIDE) {
            Ok(wanted) => assert_eq!(Vectors::chosen().name(), wanted, "among {names:?}"),
            Err(_) => assert_eq!(Vectors::chosen() == Vectors::PORTABLE, names.len() == 1),
        }
    }
}
