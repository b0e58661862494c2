//! The path for Arm's NEON and for WebAssembly's `simd128`, written once over `fearless_simd`.
//!
//! Both are known when the crate is compiled, so there is nothing to detect.

#[cfg(target_arch = "aarch64")]
use fearless_simd::Neon as Token;
#[cfg(not(target_arch = "aarch64"))]
use fearless_simd::WasmSimd128 as Token;
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x16, u8x64};

use super::ByteClassifier;
use super::classifier::{BIT_OF_HIGH_NIBBLE, NibbleTable};
use super::instructions::{Instructions, Kernel, Portable, classify_past_ascii};

/// The one path that these processors add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NativePath;

impl NativePath {
    pub(super) fn available() -> Vec<Self> {
        vec![Self]
    }

    pub(super) fn name(self) -> &'static str {
        if cfg!(target_arch = "aarch64") { "neon" } else { "simd128" }
    }

    pub(super) fn is_quick(self) -> bool {
        true
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "aarch64")]
        let token = Level::baseline().as_neon();
        #[cfg(not(target_arch = "aarch64"))]
        let token = Level::baseline().as_wasm_simd128();
        kernel.run(token.expect("this module is compiled only with these instructions"))
    }
}

/// The bytes of `text` that are not in the set. No byte past ASCII is in it.
#[inline(always)]
fn non_members(token: Token, text: u8x64<Token>, set: &NibbleTable) -> mask8x64<Token> {
    let set = u8x64::block_splat(u8x16::load_array_ref(token, set));
    let bits = u8x64::block_splat(u8x16::load_array(token, BIT_OF_HIGH_NIBBLE));
    let by_low_nibble = set.swizzle_dyn_within_blocks(text & 15);
    let by_high_nibble = bits.swizzle_dyn_within_blocks(text >> 4);
    (by_low_nibble & by_high_nibble).simd_eq(0)
}

impl Instructions for Token {
    #[inline(always)]
    fn classify<const N: usize>(
        self,
        bytes: &[u8; 64],
        classifier: &ByteClassifier<N>,
    ) -> [u64; N] {
        let text = u8x64::load_array_ref(self, bytes);
        if text.simd_gt(127).any_true() {
            return classify_past_ascii(bytes, classifier);
        }
        let mut answers = [0; N];
        for (answer, set) in answers.iter_mut().zip(&classifier.ascii) {
            *answer = !non_members(self, text, set).to_bitmask();
        }
        answers
    }

    #[inline(always)]
    fn are_all_in(self, bytes: &[u8; 128], set: &ByteClassifier<1>) -> bool {
        let halves = bytes.as_chunks::<64>().0;
        let first = non_members(self, u8x64::load_array_ref(self, &halves[0]), &set.ascii[0]);
        let second = non_members(self, u8x64::load_array_ref(self, &halves[1]), &set.ascii[0]);
        !(first | second).any_true()
    }

    #[inline(always)]
    fn fill_runs_unchecked(self, seeds: u64, runs: u64) -> u64 {
        if !cfg!(target_arch = "aarch64") {
            return Portable.fill_runs_unchecked(seeds, runs);
        }
        // Arm reverses a word in one instruction, so a carry can fill the runs downwards too.
        let upwards = |seeds: u64, runs: u64| (runs.wrapping_add(seeds) ^ runs) & runs;
        let downwards = upwards(seeds.reverse_bits(), runs.reverse_bits()).reverse_bits();
        seeds | upwards(seeds, runs) | downwards
    }
}
