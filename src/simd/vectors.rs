//! The choice of vector instructions, made at run time.

use std::sync::OnceLock;

/// The environment variable that forces a path, for tests and benchmarks.
const OVERRIDE: &str = "KEYGRID_VECTORS";

/// A set of instructions that this processor is known to have: only [`Vectors::available`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vectors(Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx2AndPext,
}

impl Vectors {
    /// Every path that this processor can run, plainest first.
    pub(crate) fn available() -> Vec<Self> {
        let paths = std::iter::once(Path::Portable);
        #[cfg(target_arch = "x86_64")]
        let paths = paths.chain(x86_paths().iter().copied());
        paths.map(Self).collect()
    }

    /// The fastest path, unless `KEYGRID_VECTORS` names another that is available.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Vectors> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let wanted = std::env::var(OVERRIDE).unwrap_or_default();
            let all = Self::available();
            let named = all.iter().find(|path| path.name() == wanted);
            named
                .or(all.iter().rfind(|path| path.is_quick()))
                .copied()
                .unwrap_or(Self(Path::Portable))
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

    /// Some processors have `pext`, but take hundreds of cycles for it.
    fn is_quick(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.uses_pext() {
            return super::x86::has_quick_pext();
        }
        true
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            Path::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2AndPext => "pext",
        }
    }

    /// AVX2, BMI1, BMI2 and POPCNT.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_avx2(self) -> bool {
        self.0 != Path::Portable
    }

    /// Whether it uses BMI2's `pext` and `pdep` too.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn uses_pext(self) -> bool {
        self.0 == Path::Avx2AndPext
    }
}

#[cfg(target_arch = "x86_64")]
fn x86_paths() -> &'static [Path] {
    use std::arch::is_x86_feature_detected as has;
    let has_all = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
    if has_all { &[Path::Avx2, Path::Avx2AndPext] } else { &[] }
}
