//! A report as text for people.

use std::fmt::Write;

use super::excerpt;
use super::reporter::Reporter;
use crate::check::{Kind, Progression, Report};
use crate::model::{Position, Route, Tile};
use crate::ruleset::{Cases, WinPlace};
use crate::words::{counted, listed, printable};

const MAX_MAPS: usize = 5;
const MAX_NAMED: usize = 12;
const MAX_MOVES_SHOWN: usize = 10_000;

impl Reporter<'_> {
    /// What `keygrid check` prints: the verdict, the findings with their maps, and the rounds.
    #[must_use]
    pub fn check_text(&self, report: &Report) -> String {
        let mut out = String::with_capacity(1024);
        let case = self.case;
        let mut title = String::from(self.file.unwrap_or("level"));
        match self.level.name() {
            Some(name) => title += &format!(", {name}"),
            None if case > 1 || self.level.rules.layout().cases != Cases::Single => {
                title += &format!(", case {case}")
            }
            None => {}
        }
        let has_unmatched = report.findings_of(Kind::Unmatched).next().is_some();
        let caveat = if has_unmatched { "; this rests on ignoring what is unmatched" } else { "" };
        let _ = writeln!(out, "{}: {}{caveat}", printable(&title), self.verdict(report));
        if let Some(route) = &report.route {
            write_route(&mut out, "  route", route);
        }
        for (index, finding) in report.findings.iter().enumerate() {
            let severity = self.policy.severity(finding.kind);
            let _ =
                writeln!(out, "  {severity}[{}]: {}", finding.kind, printable(&finding.message));
            if let Some(route) = &finding.route {
                write_route(&mut out, "    route", route);
            }
            if index < MAX_MAPS {
                excerpt::write(&mut out, self.level, finding);
            }
        }
        if let Some(progression) = &report.progression {
            self.write_rounds(&mut out, progression);
        }
        for (label, required) in [("required", true), ("optional", false)] {
            let keys = report.keys.iter().filter(|key| key.required == Some(required));
            let names = listed(keys.map(|key| format!("`{}`", printable(&key.name))), "and");
            if !names.is_empty() {
                let _ = writeln!(out, "  {label}: {names}");
            }
        }
        out
    }

    fn verdict(&self, report: &Report) -> String {
        let traps = report.findings_of(Kind::SoftLock).count() + report.soft_locks_omitted;
        match (report.solvable, traps, report.is_settled(Kind::SoftLock)) {
            (None, ..) => "unknown whether it can be won".into(),
            (Some(false), ..) => "cannot be won".into(),
            _ if self.level.goal.place == WinPlace::NoWin => self.collection(report),
            (_, 0, true) => "can be won, with no soft-lock".into(),
            (_, 0, false) => "can be won; unknown whether it has a soft-lock".into(),
            _ if report.soft_locks_partial => {
                format!("can be won, but has at least {}", counted(traps, "soft-lock"))
            }
            _ => format!("can be won, but has {}", counted(traps, "soft-lock")),
        }
    }

    /// For a goal that only counts.
    fn collection(&self, report: &Report) -> String {
        match self.level.goal.most.zip(report.collected) {
            Some((item, count)) => {
                let all = self.level.total_of(item);
                let name = printable(&self.level.legend().item(item).name);
                format!("{count} of {} {name} can be collected", all.max(count))
            }
            None if self.level.goal.most.is_none() => "has no win to lose".into(),
            None => "unknown how much can be collected".into(),
        }
    }

    fn write_rounds(&self, out: &mut String, progression: &Progression) {
        for (index, round) in progression.rounds.iter().enumerate() {
            let _ = write!(out, "  round {}: ", index + 1);
            if !round.opened.is_empty() {
                let _ = write!(out, "opens {}; ", self.things(&round.opened));
            }
            let _ = write!(out, "reaches {}", counted(round.reached, "cell"));
            if !round.found.is_empty() {
                let _ = write!(out, "; finds {}", self.things(&round.found));
            }
            out.push('\n');
        }
    }

    /// "key `a` and small key `k` x3".
    fn things(&self, cells: &[Position]) -> String {
        let mut tiles: Vec<Tile> =
            cells.iter().filter_map(|&cell| self.level.grid().get(cell)).collect();
        tiles.sort_unstable();
        let kinds = tiles.chunk_by(Tile::eq);
        let more = kinds.clone().skip(MAX_NAMED).map(<[Tile]>::len).sum::<usize>();
        let named = kinds.take(MAX_NAMED).map(|same| {
            match (self.level.legend().tile(same[0]).title(), same.len()) {
                (title, 1) => title,
                (title, count) => format!("{title} x{count}"),
            }
        });
        printable(&listed(named.chain((more > 0).then(|| format!("{more} more"))), "and"))
            .into_owned()
    }
}

fn write_route(out: &mut String, label: &str, route: &Route) {
    let _ = match route.move_count() {
        0 => writeln!(out, "{label}: no moves"),
        count @ ..=MAX_MOVES_SHOWN => {
            writeln!(out, "{label}: {route} ({})", counted(count, "move"))
        }
        count => writeln!(out, "{label}: {count} moves, which the JSON report lists"),
    };
}
