//! A solution as JSON.

use super::{Answer, Solution, Status};
use crate::model::Action;
use crate::ruleset::RuleSet;

impl Solution {
    /// The object that `solve --json` prints.
    pub(crate) fn json(&self, rules: &RuleSet, case: usize, file: Option<&str>) -> String {
        #[derive(serde::Serialize)]
        struct Line<'a> {
            case: usize,
            status: &'a str,
            answer: serde_json::Value,
            strategy: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            route: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            actions: Option<Vec<usize>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            file: Option<&'a str>,
        }
        let own = rules.movement().actions();
        let number = |action| own.iter().position(|&name| action == Action::Own(name));
        let route = self.route.as_ref();
        let line = Line {
            case,
            status: match self.status {
                Status::Solved => "solved",
                Status::Unsolvable => "unsolvable",
                Status::Unknown(_) => "unknown",
            },
            answer: match self.answer {
                Some(Answer::Number(number)) => number.into(),
                Some(Answer::YesNo(yes)) => yes.into(),
                None => serde_json::Value::Null,
            },
            strategy: self.strategy.name(),
            route: route.map(ToString::to_string),
            actions: route
                .filter(|_| !own.is_empty())
                .and_then(|route| route.moves().iter().map(|next| number(next.action)).collect()),
            file,
        };
        serde_json::to_string(&line).unwrap_or_default()
    }
}
