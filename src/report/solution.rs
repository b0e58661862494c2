//! A solution as text and as JSON.

use std::fmt::Write;

use super::reporter::{Reporter, to_json};
use crate::model::{Action, Route};
use crate::search::{Answer, Solution, Status};

#[derive(serde::Serialize)]
struct SolutionJson<'a> {
    case: usize,
    status: &'a str,
    answer: serde_json::Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<&'a [Vec<Option<u64>>]>,
    strategy: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
}

impl Reporter<'_> {
    /// The answer as a judge expects it, with the route on the next line if there is one.
    #[must_use]
    pub fn solution_text(&self, solution: &Solution) -> String {
        let mut text = solution.text(self.level.rules(), self.case);
        if let Some(route) = &solution.route {
            let _ = write!(text, "\n{route}");
        }
        text + "\n"
    }

    /// The object that `keygrid solve --json` prints.
    #[must_use]
    pub fn solution_json(&self, solution: &Solution) -> String {
        let route = solution.route.as_ref();
        to_json(&SolutionJson {
            case: self.case,
            status: match solution.status {
                Status::Solved => "solved",
                Status::Unsolvable => "unsolvable",
                Status::Unknown(_) => "unknown",
            },
            answer: match solution.answer {
                Some(Answer::Number(number)) => number.into(),
                Some(Answer::YesNo(yes)) => yes.into(),
                None => serde_json::Value::Null,
            },
            cells: solution.cells.as_deref(),
            strategy: solution.strategy.name(),
            route: route.map(Route::to_string),
            actions: route.and_then(|route| self.action_numbers(route)),
            file: self.file,
        })
    }

    /// The index of each move among the movement's own actions, if all moves are such actions.
    fn action_numbers(&self, route: &Route) -> Option<Vec<usize>> {
        let names = self.level.movement().actions();
        if names.is_empty() {
            return None;
        }
        let number = |action| names.iter().position(|&name| action == Action::Own(name));
        route.moves().iter().map(|next| number(next.action)).collect()
    }
}
