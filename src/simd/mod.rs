//! Vector instructions behind one small trait, with a portable path beside them.
//!
//! A loop that wants them is written once, as a [`Kernel`] that is generic over [`Instructions`].
//! [`Vectors`] names one *path*, and runs the copy of the kernel that was compiled for it.

mod byte_set;
mod classifier;
mod instructions;
// The paths of the processor that this is compiled for. `Cargo.toml` has the second condition too.
#[cfg_attr(target_arch = "x86_64", path = "native/x86.rs")]
#[cfg_attr(
    any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"),
    path = "native/neon_and_wasm.rs"
)]
mod native;
mod vectors;

pub(crate) use byte_set::ByteSet;
pub(crate) use classifier::ByteClassifier;
pub(crate) use instructions::{Instructions, Kernel, load_block};
pub(crate) use vectors::Vectors;
