//! Vector kernels, each with a portable path beside it, chosen at run time.

mod classifier;
mod instructions;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use classifier::{ByteClassifier, ByteSet};
pub(crate) use instructions::{Instructions, Kernel, load_block};
pub(crate) use vectors::Vectors;
