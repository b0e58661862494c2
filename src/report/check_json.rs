//! A report as one line of JSON.

use serde::Serialize;

use super::reporter::{Reporter, to_json};
use crate::check::{Cause, Finding, Policy, Report};
use crate::model::{Position, Route};
use crate::ruleset::Level;

impl Reporter<'_> {
    /// The object that `keygrid check --json` prints. Its `file` is `-` if none was named.
    #[must_use]
    pub fn check_json(&self, report: &Report) -> String {
        let level = self.level;
        let cells = |cells| CellsJson(level, cells);
        let finding = |finding| FindingJson::new(level, finding, &self.policy);
        let rounds = report.progression.as_ref().map(|progression| {
            let rounds = progression.rounds.iter();
            rounds.map(|round| RoundJson {
                opened: cells(&round.opened),
                found: cells(&round.found),
                reached: round.reached,
            })
        });
        let keys = report.keys.iter();
        to_json(&ReportJson {
            file: self.file.unwrap_or("-"),
            case: self.case,
            name: level.name(),
            solvable: report.solvable,
            route: report.route.as_ref().map(Route::to_string),
            collected: report.collected,
            soft_lock: report.soft_lock().map(finding),
            complete: report.is_complete(),
            passed: self.policy.passes(report),
            findings: report.findings.iter().map(finding).collect(),
            soft_locks_omitted: Some(report.soft_locks_omitted).filter(|&count| count > 0),
            soft_locks_partial: report.soft_locks_partial.then_some(true),
            rounds: rounds.map(Vec::from_iter),
            keys: keys
                .map(|key| KeyJson {
                    name: &key.name,
                    required: key.required,
                    cells: cells(&key.cells),
                })
                .collect(),
        })
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    soft_locks_partial: Option<bool>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    culprit: Option<PositionJson>,
    cells: CellsJson<'a>,
    blamed: CellsJson<'a>,
}

impl<'a> FindingJson<'a> {
    fn new(level: &'a Level, finding: &'a Finding, policy: &Policy) -> Self {
        Self {
            kind: finding.kind.name(),
            severity: policy.severity(finding.kind),
            cause: finding.cause.map(Cause::name),
            message: &finding.message,
            route: finding.route.as_ref().map(Route::to_string),
            culprit: finding.culprit.map(|cell| PositionJson::new(level, cell)),
            cells: CellsJson(level, &finding.cells),
            blamed: CellsJson(level, &finding.blamed),
        }
    }
}

#[derive(Serialize)]
struct RoundJson<'a> {
    opened: CellsJson<'a>,
    found: CellsJson<'a>,
    reached: usize,
}

#[derive(Serialize)]
struct KeyJson<'a> {
    name: &'a str,
    required: Option<bool>,
    cells: CellsJson<'a>,
}

/// A cell counted from 1, and in its file's own terms.
#[derive(Serialize)]
struct PositionJson {
    row: u32,
    column: u32,
    label: String,
}

impl PositionJson {
    fn new(level: &Level, cell: Position) -> Self {
        Self { row: cell.row + 1, column: cell.column + 1, label: level.describe_position(cell) }
    }
}

struct CellsJson<'a>(&'a Level, &'a [Position]);

impl Serialize for CellsJson<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&cell| PositionJson::new(self.0, cell)))
    }
}
