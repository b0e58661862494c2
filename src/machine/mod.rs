//! What depends on the processor or the operating system, each with a portable path beside it.

mod byte_set;
#[cfg(feature = "cli")]
mod cores;
mod lookup;
#[cfg(target_arch = "x86_64")]
mod lookup_x86;
mod pages;
#[cfg(feature = "cli")]
mod threads;
mod vectors;

pub(crate) use byte_set::ByteSet;
pub(crate) use lookup::{Kernel, Lookup};
pub(crate) use pages::with_capacity;
#[cfg(feature = "cli")]
pub(crate) use threads::in_order;
pub(crate) use vectors::Vectors;
