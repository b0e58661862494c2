//! A hunt's report in words.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use crate::budget::Budget;
use crate::ruleset::Level;
use crate::stress::{Fault, Finding, Report};
use crate::view::Scene;
use crate::words::{counted, printable};

/// The most lines of a text, and characters of a line, that are shown.
const MAX_LINES: usize = 40;
const MAX_COLUMNS: usize = 200;
const MAX_ERROR_LINES: usize = 12;
const LONGEST_EXPLAINING: Duration = Duration::from_secs(2);

/// What a hunt that found nothing has tried.
pub(super) fn summary(report: &Report) -> String {
    let opening =
        if report.was_cancelled { "Interrupted. No fault so far" } else { "No fault found" };
    let (cases, runs) = (counted(report.cases, "case"), counted(report.runs, "run"));
    let ((low, narrow), (high, wide), time) =
        (report.smallest, report.largest, report.elapsed.as_secs_f64());
    let mut text = match (report.runs, report.judge_limit) {
        (0, _) => "No verdict: no run was finished.\n".into(),
        (_, limit) => format!(
            "{opening}: {cases} in {runs}, from {low}x{narrow} to {high}x{wide}, in {time:.1} s.\nThe slowest run took {:.3} s; {}.\n",
            report.slowest.as_secs_f64(),
            limit.map_or("the rule file states no time limit".into(), |limit| format!(
                "the problem allows {} s",
                limit.as_secs_f64()
            )),
        ),
    };
    if report.skipped > 0 {
        text += &format!(
            "Left out: {} that keygrid could not answer quickly.\n",
            counted(report.skipped, "case")
        );
    }
    text
}

/// Where the failing input was saved, and the files through which the program must get it again.
pub(super) struct Reproduction<'a> {
    pub(super) saved: &'a Path,
    pub(super) input_file: Option<&'a Path>,
    pub(super) output_file: Option<&'a Path>,
}

impl Reproduction<'_> {
    /// A line for this system's shell.
    fn line(&self, command: &[OsString]) -> String {
        let (copy, show) = if cfg!(windows) { ("copy", "type") } else { ("cp", "cat") };
        let command = Vec::from_iter(command.iter().map(|word| quoted(word))).join(" ");
        let saved = quoted(self.saved.as_os_str());
        let mut line = match self.input_file {
            Some(name) => format!("{copy} {saved} {} && {command}", quoted(name.as_os_str())),
            None => format!("{command} < {saved}"),
        };
        if let Some(name) = self.output_file {
            line += &format!(" && {show} {}", quoted(name.as_os_str()));
        }
        line
    }
}

/// What the program got wrong, why, and how to see it again if the input was saved.
pub(super) fn account(finding: &Finding, report: &Report, saved: Option<Reproduction>) -> String {
    let cells: u64 = finding.levels.iter().map(|level| level.grid().area() as u64).sum();
    let size = match counted(finding.original_cells, "cell") {
        at_first if cells < finding.original_cells => {
            format!("and shrank the input from {at_first} to {cells}")
        }
        at_first => format!("on an input of {at_first}"),
    };
    let mut text =
        format!("Found a {} after {:.1} s, {size}.\n", finding.fault, report.elapsed.as_secs_f64());
    if finding.was_cut_short {
        let cause = if report.was_cancelled { "was interrupted" } else { "ran out of time" };
        text += &format!("Shrinking {cause}; this is the smallest failure so far.\n");
    }
    text += &section("Input", &finding.input, saved.is_some());
    text += &section("Expected", &finding.expected, true);
    text += &section("Your program printed", &finding.actual, true);
    if !finding.stderr.trim().is_empty() {
        let lines: Vec<&str> = finding.stderr.trim_matches('\n').lines().collect();
        let end = lines[lines.len().saturating_sub(MAX_ERROR_LINES)..].join("\n");
        text += &section("Its standard error ended with", &end.replace('\t', "    "), true);
    }
    if let Some(exception) = finding.exception() {
        text += &section("The exception", exception, true);
    }
    if let Some(hint) = finding.hint {
        text += &section("Hint", hint, true);
    }
    // Output that was cut off may only have been waiting in a buffer, so it points at no case.
    let at_fault = finding.first_wrong.filter(|_| finding.fault == Fault::WrongAnswer);
    let index = at_fault.unwrap_or(finding.levels.len() - 1);
    let title = if finding.levels.len() == 1 {
        "Why".into()
    } else {
        format!("Why, for case {}", index + 1)
    };
    text += &section(&title, &explanation(&finding.levels[index]), true);
    if let Some(saved) = saved {
        let line = saved.line(&report.command);
        text += &format!("\nThe input is saved. To see the fault again:\n  {}\n", printable(&line));
    }
    text
}

fn explanation(level: &Level) -> String {
    let scene = Scene::new(level).with_budget(Budget::default().with_timeout(LONGEST_EXPLAINING));
    scene.explain().unwrap_or_else(|error| format!("(no explanation: {})", error.message()))
}

/// `body` under a title, set in, and safe for a terminal.
fn section(title: &str, body: &str, may_cut: bool) -> String {
    let (most_lines, most_columns) =
        if may_cut { (MAX_LINES, MAX_COLUMNS) } else { (usize::MAX, usize::MAX) };
    let mut text = format!("\n{title}:\n");
    for line in body.trim_end_matches('\n').lines().take(most_lines) {
        let (shown, rest) =
            line.split_at(line.char_indices().nth(most_columns).map_or(line.len(), |(at, _)| at));
        let indent = if line.is_empty() { "" } else { "  " };
        text +=
            &format!("{indent}{}{}\n", printable(shown), if rest.is_empty() { "" } else { " ..." });
    }
    match body.trim_end_matches('\n').lines().count() {
        0 => text + "  (nothing)\n",
        lines if lines > most_lines => {
            text + &format!("  ... and {}\n", counted(lines - most_lines, "more line"))
        }
        _ => text,
    }
}

/// `word` as one word of this system's shell.
fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let is_plain =
        |c: char| c.is_alphanumeric() || "_-+./:".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else if printable(&word) == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        let escape = |byte: u8| {
            if is_plain(byte.into()) && byte.is_ascii() {
                char::from(byte).into()
            } else {
                format!("\\x{byte:02x}")
            }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    }
}
