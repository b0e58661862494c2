//! What depends on the processor or the operating system, each with a portable path beside it.

mod bits;
#[cfg(feature = "cli")]
mod cores;
mod instructions;
mod pages;
mod sieve;
#[cfg(feature = "cli")]
mod threads;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use bits::{lowest, members};
pub(crate) use instructions::{Instructions, Kernel, sixty_four};
pub(crate) use pages::with_capacity;
pub(crate) use sieve::{ByteSet, Sieve};
#[cfg(feature = "cli")]
pub(crate) use threads::in_order;
pub(crate) use vectors::Vectors;
