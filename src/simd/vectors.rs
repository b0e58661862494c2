//! The choice of vector instructions, made at run time.

use std::sync::OnceLock;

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
    /// Every path that this processor can run, slowest first.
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
            let (wanted, all) =
                (std::env::var("KEYGRID_VECTORS").unwrap_or_default(), Self::available());
            all.iter().copied().find(|path| path.name() == wanted).unwrap_or(all[all.len() - 1])
        })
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

    /// Whether BMI2's `pext` and `pdep` are worth using too.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn uses_pext(self) -> bool {
        self.0 == Path::Avx2AndPext
    }
}

#[cfg(target_arch = "x86_64")]
fn x86_paths() -> &'static [Path] {
    use std::arch::is_x86_feature_detected as has;
    match has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
        true if super::x86::has_quick_pext() => &[Path::Avx2, Path::Avx2AndPext],
        true => &[Path::Avx2],
        false => &[],
    }
}
