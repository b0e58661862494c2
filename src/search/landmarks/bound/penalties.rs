//! Held and Karp's penalties, which make a spanning tree look more like a route.
//!
//! A route meets each prize with two legs, counting its own end as one. So charging a penalty for each
//! leg at a prize, and paying back two, leaves every route's cost as it was: the bound holds for any
//! penalties. They are raised where the tree branches and lowered at its leaves.

use super::table::SCALE;

/// The first step is this share of a typical leg, and each is this much of the one before.
const FIRST_STEP: f64 = 0.3;
const SMALLEST_STEP: f64 = SCALE as f64 / 8.0;

/// The best `count` penalties found. `relax` returns the bound under some penalties, and adds to its
/// second argument how many more legs meet at each place than on a route.
pub(super) fn tune(
    count: usize,
    typical_leg: i64,
    decay: f64,
    mut relax: impl FnMut(&[i64], &mut [i64]) -> i64,
) -> Vec<i64> {
    let (mut penalties, mut excess, mut drift) = (vec![0; count], vec![0; count], vec![0.0; count]);
    let (mut best, mut record) = (penalties.clone(), i64::MIN);
    let mut step = FIRST_STEP * typical_leg as f64;
    while step >= SMALLEST_STEP {
        excess.fill(0);
        let bound = relax(&penalties, &mut excess);
        if bound > record {
            record = bound;
            best.copy_from_slice(&penalties);
        }
        if excess.iter().all(|&legs| legs == 0) {
            break;
        }
        for ((penalty, &legs), drift) in penalties.iter_mut().zip(&excess).zip(&mut drift) {
            // Remembering the last direction damps the zigzag between two trees.
            *drift = 0.6 * legs as f64 + 0.4 * *drift;
            *penalty += (step * *drift) as i64;
        }
        step *= decay;
    }
    best
}
