//! A report as one line of JSON.

use serde::Serialize;

use super::Written;
use crate::check::{Cause, Finding, Policy};
use crate::model::{Position, Route};
use crate::ruleset::Level;

impl Written<'_> {
    pub(crate) fn json(&self, file: &str, case: usize) -> String {
        let (level, report) = (self.level, self.report);
        let cells = |cells| Cells(level, cells);
        let finding = |finding| FindingJson::new(level, finding, self.policy);
        let rounds = report.progression.as_ref().map(|progression| {
            let rounds = progression.rounds.iter();
            rounds.map(|round| RoundJson {
                opened: cells(&round.opened),
                found: cells(&round.found),
                reached: round.reached,
            })
        });
        let keys = report.keys.iter();
        let line = Line {
            file,
            case,
            name: level.name(),
            solvable: report.solvable,
            route: report.route.as_ref().map(Route::to_string),
            collected: report.collected,
            soft_lock: report.soft_lock().map(finding),
            complete: report.is_complete(),
            passed: self.policy.passes(report),
            findings: report.findings.iter().map(finding).collect(),
            soft_locks_omitted: Some(report.soft_locks_omitted).filter(|&count| count > 0),
            rounds: rounds.map(Vec::from_iter),
            keys: keys
                .map(|key| KeyJson {
                    name: &key.name,
                    required: key.required,
                    cells: cells(&key.cells),
                })
                .collect(),
        };
        serde_json::to_string(&line).unwrap_or_default() + "\n"
    }
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    case: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    solvable: Option<bool>,
    route: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    collected: Option<u64>,
    soft_lock: Option<FindingJson<'a>>,
    complete: bool,
    passed: Option<bool>,
    findings: Vec<FindingJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    soft_locks_omitted: Option<usize>,
    rounds: Option<Vec<RoundJson<'a>>>,
    keys: Vec<KeyJson<'a>>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    kind: &'static str,
    severity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<String>,
    cells: Cells<'a>,
    blamed: Cells<'a>,
}

impl<'a> FindingJson<'a> {
    fn new(level: &'a Level, finding: &'a Finding, policy: &Policy) -> Self {
        Self {
            kind: finding.kind.name(),
            severity: policy.severity(finding.kind),
            cause: finding.cause.map(Cause::name),
            message: &finding.message,
            route: finding.route.as_ref().map(Route::to_string),
            cells: Cells(level, &finding.cells),
            blamed: Cells(level, &finding.blamed),
        }
    }
}

#[derive(Serialize)]
struct RoundJson<'a> {
    opened: Cells<'a>,
    found: Cells<'a>,
    reached: usize,
}

#[derive(Serialize)]
struct KeyJson<'a> {
    name: &'a str,
    required: Option<bool>,
    cells: Cells<'a>,
}

/// Each cell counted from 1, and in its file's own terms.
struct Cells<'a>(&'a Level, &'a [Position]);

impl Serialize for Cells<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Cell {
            row: u32,
            column: u32,
            label: String,
        }
        serializer.collect_seq(self.1.iter().map(|&at| Cell {
            row: at.row + 1,
            column: at.column + 1,
            label: self.0.describe_position(at),
        }))
    }
}
