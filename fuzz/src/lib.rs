//! What every target asks of the levels that it reads.

use std::io::Cursor;

use keygrid::{Budget, Error, Input, Level, RuleSet, Solver, Strategy, Verdict};

const MAX_CELLS: u64 = 10_000;
const MAX_LEVELS: usize = 4;

/// A solver whose budget keeps each run short.
pub fn solver() -> Solver {
    Solver::new()
        .with_route(true)
        .with_budget(Budget::default().with_max_states(2_000).with_max_memory(16 << 20))
}

/// The value, or else `None` once the error has been worded, which has slicing of its own to get wrong.
pub fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    result
        .map_err(|error| assert!(!error.to_string().contains('\x1b'), "an escape in {error:?}"))
        .ok()
}

/// Whether `bytes` quotes a path that is absolute or climbs. Maps and rule files open the files that
/// they name, and a run must not depend on what else is on the disk.
pub fn names_outside_file(bytes: &[u8]) -> bool {
    bytes.windows(3).any(|three| {
        three == b"../" || matches!(three, [b'"' | b'\'', b'/', next] if *next != b'>')
    })
}

/// Reads `bytes` as a file of levels, and solves the first few.
pub fn read_and_solve(rules: &RuleSet, bytes: &[u8]) {
    let input = Input::new("fuzz", Cursor::new(bytes.to_vec())).with_max_cells(MAX_CELLS);
    for level in rules.read(input).take(MAX_LEVELS).filter_map(accepted) {
        solve(&level);
    }
}

/// All strategies that finish must agree, and each route must survive saving and then win.
fn solve(level: &Level) {
    let solver = solver();
    let mut agreed = None;
    for solution in
        Strategy::ALL.iter().filter_map(|&strategy| solver.solve_by(strategy, level).ok())
    {
        if matches!(solution.status, keygrid::Status::Unknown(_)) {
            continue;
        }
        let result = (solution.status, solution.answer);
        assert_eq!(result, *agreed.get_or_insert(result), "{} disagrees", solution.strategy);
        if let Some(route) = &solution.route {
            assert_eq!(level.rules().parse_route(&route.to_string()).as_ref(), Ok(route));
            let verdict = solver.replay(level, route);
            assert!(
                matches!(verdict, Verdict::Wins { .. } | Verdict::Unknown(_)),
                "{route}: {verdict:?}"
            );
        }
    }
}
