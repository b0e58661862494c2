//! Floods within 8 x 8 cells held in one word: bit `8 * row + column`.

pub(super) const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
pub(super) const RIGHT_EDGE: u64 = LEFT_EDGE << 7;
pub(super) const TOP_EDGE: u64 = 0xff;
/// How many patches [`fill_all`] takes.
pub(super) const LANES: usize = 8;

/// `cells` and their neighbours, as far as they are `open`.
#[inline(always)]
pub(super) fn widen(cells: u64, open: u64) -> u64 {
    (cells | cells << 8 | cells >> 8 | (cells << 1 & !LEFT_EDGE) | (cells >> 1 & !RIGHT_EDGE)) & open
}

/// Runs `cells` on through `open` in one direction, by 1, then 2, then 4 steps.
#[inline(always)]
fn run(mut cells: u64, mut open: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    for steps in [1, 2, 4] {
        cells |= open & shift(cells, steps);
        open &= shift(open, steps);
    }
    cells
}

#[inline(always)]
fn along_columns(cells: u64, open: u64) -> u64 {
    run(cells, open, |bits, steps| bits << (8 * steps)) | run(cells, open, |bits, steps| bits >> (8 * steps))
}

#[inline(always)]
fn along_rows(cells: u64, open: u64) -> u64 {
    let inner = open & !RIGHT_EDGE;
    // An addition's carry runs right through a stretch of ones in one instruction.
    let rightward = ((cells & inner).wrapping_add(inner) ^ inner) & open;
    rightward | run(cells, inner, |bits, steps| bits >> steps)
}

/// All of `open` that is connected to `seeds`, which must be part of it.
#[inline(always)]
pub(super) fn fill(seeds: u64, open: u64) -> u64 {
    let mut cells = along_columns(seeds, open);
    // Two rounds between looks, as a wrongly guessed branch costs more than a round.
    while widen(cells, open) != cells {
        cells = along_columns(along_rows(along_columns(along_rows(cells, open), open), open), open);
    }
    cells
}

/// [`fill`] on several patches at once. It is one plain loop over the lanes, which the compiler turns
/// into the vector instructions of whichever path it is built for.
#[inline(always)]
pub(super) fn fill_all(cells: &mut [u64; LANES], open: &[u64; LANES]) {
    loop {
        let mut growth = 0;
        for (cells, &open) in cells.iter_mut().zip(open) {
            let filled = along_columns(along_rows(widen(*cells, open), open), open);
            *cells = widen(filled, open);
            growth |= *cells ^ filled;
        }
        if growth == 0 {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fill_equals_widening_step_by_step() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let open = random.u64(..) | (random.u64(..) & if random.bool() { random.u64(..) } else { !0 });
            let seeds = open & (1 << random.u32(..64) | 1 << random.u32(..64));
            let mut lanes = [0, 0, 0, seeds, 0, 1, 0, 0];
            fill_all(&mut lanes, &[0, 0, !0, open, 0, !0, 0, 0]);
            assert_eq!(lanes, [0, 0, 0, fill(seeds, open), 0, !0, 0, 0]);
            assert_eq!(fill(seeds, open), (0..64).fold(seeds, |cells, _| widen(cells, open)), "{open:x}");
        }
    }
}
