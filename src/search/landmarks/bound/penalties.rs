//! Held and Karp's penalties, which make a spanning tree look more like a route.
//!
//! A route meets each prize with two legs, counting its own end as one. So charging a penalty for
//! each leg at a prize, and paying back two, leaves every route's cost as it was: the bound holds
//! for any penalties. They are raised where the tree branches and lowered at its leaves, which is
//! subgradient ascent.

use super::table::SCALE;

/// The first step is this share of a typical leg, and the search ends at the smallest.
const FIRST_STEP: f64 = 0.3;
const SMALLEST_STEP: f64 = SCALE as f64 / 8.0;

/// The best `count` penalties found, where each step is `decay` times the one before.
///
/// `bound_under` returns the bound under some penalties. It adds to its second argument how many
/// more legs meet at each vertex of the tree than would on a route.
pub(super) fn tune(
    count: usize,
    typical_leg: i64,
    decay: f64,
    mut bound_under: impl FnMut(&[i64], &mut [i64]) -> i64,
) -> Vec<i64> {
    let mut penalties = vec![0; count];
    let mut excess = vec![0; count];
    let mut momentum = vec![0.0; count];
    let mut best = penalties.clone();
    let mut best_bound = i64::MIN;
    let mut step = FIRST_STEP * typical_leg as f64;
    while step >= SMALLEST_STEP {
        excess.fill(0);
        let bound = bound_under(&penalties, &mut excess);
        if bound > best_bound {
            best_bound = bound;
            best.copy_from_slice(&penalties);
        }
        if excess.iter().all(|&legs| legs == 0) {
            break;
        }
        for ((penalty, &legs), momentum) in penalties.iter_mut().zip(&excess).zip(&mut momentum) {
            // Remembering the last direction damps the zigzag between two trees.
            *momentum = 0.6 * legs as f64 + 0.4 * *momentum;
            *penalty += (step * *momentum) as i64;
        }
        step *= decay;
    }
    best
}
