//! The verdict on a route, in words.

use crate::model::Route;
use crate::search::Verdict;
use crate::words::{counted, printable};

/// The line that `keygrid replay` prints for the `verdict` on `route`.
#[must_use]
pub fn verdict_text(verdict: &Verdict, route: &Route) -> String {
    let moves = counted(route.move_count(), "move");
    let nth = |index: usize| {
        let alone = Route::from_iter(route.moves().get(index).copied());
        format!("move {} (`{alone}`)", index + 1)
    };
    let line = match verdict {
        Verdict::Wins { collected: Some(count), .. } => {
            format!("wins: {moves}, collecting {count}, all that can be had")
        }
        Verdict::Wins { cost, .. } => format!("wins: {moves}, at a cost of {cost}"),
        Verdict::Illegal { index, refusal } => format!("{} is illegal: {refusal}", nth(*index)),
        Verdict::Dies { index } => format!("{} kills the walker", nth(*index)),
        Verdict::Unfinished => format!("does not win: after {moves} the goal is not met"),
        Verdict::FallsShort { collected, best } => {
            format!("does not win: it collects {collected}, and {best} can be had")
        }
        Verdict::Unknown(cause) => {
            format!("unknown: no fault was found in its {moves} before {cause}")
        }
    };
    format!("{}\n", printable(&line))
}
