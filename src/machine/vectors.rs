//! The choice of vector instructions, made at run time.

use std::sync::OnceLock;

/// A set of instructions that this processor is known to have: only [`Vectors::available`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vectors(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// Every path that this processor can run, narrowest first.
    pub(crate) fn available() -> Vec<Self> {
        let mut widths = vec![Width::Portable];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                widths.push(Width::Avx2);
                if has!("avx512f") && has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi") {
                    widths.push(Width::Avx512);
                }
            }
        }
        widths.into_iter().map(Self).collect()
    }

    /// The widest path, unless `KEYGRID_VECTORS` names another that is available.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: OnceLock<Vectors> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (wanted, all) = (std::env::var("KEYGRID_VECTORS").unwrap_or_default(), Self::available());
            all.iter().copied().find(|path| path.name() == wanted).unwrap_or(all[all.len() - 1])
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            Width::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => "avx512",
        }
    }

    /// AVX2, BMI1, BMI2 and POPCNT.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_avx2(self) -> bool {
        self.0 != Width::Portable
    }

    /// AVX-512 F, BW, VL and VBMI, beside all of [`Self::has_avx2`].
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_avx512(self) -> bool {
        self.0 == Width::Avx512
    }
}
