//! A rule set in words.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::reporter::to_json;
use crate::audit::showcase;
use crate::error::Error;
use crate::format::as_ranges;
use crate::rule::schedule::{Behavior, Motion};
use crate::rule::{ItemKind, Legend, MoveKind, Steering};
use crate::ruleset::{Measure, RuleSet};
use crate::search::Strategy;
use crate::words::{listed, printable};

/// What `keygrid rules show` tells of a rule set: its goal, its legend and its source, and which
/// strategy it gets and why.
#[derive(Clone, Debug)]
pub struct Summary {
    rules: RuleSet,
    /// For each strategy, why it declines a small level with every kind of cell, if it does.
    objections: Vec<(Strategy, Option<String>)>,
}

/// A name and its text, as one line of a table.
type Row = (String, String);

#[derive(Serialize)]
struct CellJson<'a> {
    glyph: &'a str,
    name: &'a str,
    handler: &'a str,
    role: &'static str,
    start: bool,
}

impl Summary {
    /// The summary of `rules`.
    ///
    /// # Errors
    /// If no level can be made under them.
    pub fn new(rules: &RuleSet) -> Result<Self, Error> {
        let level = showcase(rules)?;
        let objections = Strategy::ALL.iter().map(|&one| (one, one.objection(&level)));
        Ok(Self { rules: rules.clone(), objections: objections.collect() })
    }

    /// What `keygrid rules show` prints.
    #[must_use]
    pub fn text(&self) -> String {
        let rules = &self.rules;
        let heading = format!("{}: {}", rules.name(), rules.about());
        let mut text = format!("{}\n\n", printable(heading.trim_end_matches([':', ' '])));
        let facts = facts(rules).into_iter().filter(|(_, fact)| !fact.is_empty());
        text += &table(&Vec::from_iter(facts.map(|(name, fact)| (name.into(), fact))), "");

        let legend = legend(rules);
        if !legend.is_empty() {
            text += &format!("\nLegend\n{}", table(&legend, "  "));
        }
        let remarks = rules.remarks();
        if !remarks.is_empty() {
            text += "\nNotes\n";
            text.extend(remarks.iter().map(|remark| format!("  {}\n", printable(remark))));
        }
        let sample = match rules.reader() {
            None => "with every kind of cell (one with fewer may get a faster one)",
            Some(_) => "without the cells that its reader makes (those may need a slower one)",
        };
        text + &format!("\nStrategy, for a small level {sample}\n{}", table(&self.verdicts(), "  "))
    }

    /// An object with these fields:
    ///
    /// - `name`, `about`, `source`, `start`, `goal`, `moves`, `items` and `input`, in words;
    /// - `cells`, each with its `glyph`, `name`, `handler` and `role`, and whether it is the `start`;
    /// - `strategy`, the one that is chosen, and `strategies`, each with its `name` and `verdict`;
    /// - `notes`, on how the handlers of a cell combine.
    #[must_use]
    pub fn json(&self) -> String {
        let rules = &self.rules;
        let cells = rules.legend().bound().map(|(tile, info)| CellJson {
            glyph: &info.name,
            name: info.noun(),
            handler: &info.handler,
            role: info.description.role.name(),
            start: rules.start_tiles().contains(&tile),
        });
        let strategies = self
            .verdicts()
            .into_iter()
            .map(|(name, verdict)| serde_json::json!({ "name": name, "verdict": verdict }));
        let mut object = serde_json::json!({
            "name": rules.name(),
            "about": rules.about(),
            "cells": Vec::from_iter(cells),
            "strategy": self.chosen().name(),
            "strategies": Vec::from_iter(strategies),
            "notes": rules.remarks(),
        });
        for (name, fact) in facts(rules) {
            object[name.to_lowercase()] = fact.into();
        }
        to_json(&object)
    }

    fn chosen(&self) -> Strategy {
        let first = self.objections.iter().find(|(_, objection)| objection.is_none());
        first.map_or(Strategy::General, |&(strategy, _)| strategy)
    }

    fn verdicts(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (strategy, objection) in &self.objections {
            let verdict = match objection {
                Some(reason) => format!("no: {reason}"),
                None if *strategy == self.chosen() => format!("chosen: {}", strategy.condition()),
                None => "would also do".into(),
            };
            rows.push((strategy.to_string(), verdict));
        }
        rows
    }
}

fn facts(rules: &RuleSet) -> [(&'static str, String); 6] {
    let answer = match (rules.goal().yes_no, rules.goal().most) {
        (true, _) => "; the answer is yes or no",
        (false, None) if rules.goal().measure == Measure::Sum => ", at the lowest cost",
        (false, _) => "",
    };
    let input = match rules.reader() {
        Some(reader) => {
            let extensions = reader.extensions().iter().map(|extension| format!(".{extension}"));
            format!("{} files", listed(extensions, "or"))
        }
        None => rules.layout().summary(),
    };
    [
        ("Source", rules.origin().unwrap_or_default().into()),
        ("Start", rules.start().in_words(rules.legend())),
        ("Goal", rules.goal().in_words(rules.legend(), None) + answer),
        ("Moves", moves(rules)),
        ("Items", items(rules.legend())),
        ("Input", input),
    ]
}

fn table(rows: &[Row], indent: &str) -> String {
    let width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let mut lines = String::new();
    for (name, text) in rows {
        let gap = " ".repeat(width - name.width());
        lines += &format!("{indent}{}{gap}  {}\n", printable(name), printable(text));
    }
    lines
}

fn moves(rules: &RuleSet) -> String {
    let legend = rules.legend();
    let movement = rules.movement();
    let mut parts = Vec::new();
    for (index, kind) in legend.moves.kinds.iter().enumerate() {
        let actions = if index == 0 { movement.actions() } else { &[] };
        parts.push(kind_of_move(kind, actions, legend));
    }
    if movement.wraps() {
        parts[0] += ", wrapping round the edges";
    }
    parts.extend(legend.moves.steering.as_ref().map(|steering| turning(steering, legend)));
    parts.join("; ") + if rules.limit().is_some() { ", within a limit" } else { "" }
}

fn kind_of_move(kind: &MoveKind, actions: &[&str], legend: &Legend) -> String {
    let mut ways: Vec<String> = match kind.steps.len() {
        count @ 9.. => vec![format!("{count} offsets")],
        _ => kind.steps.iter().map(|(direction, _)| direction.in_words()).collect(),
    };
    ways.extend(kind.wait.map(|_| "waiting".into()));
    ways.extend(actions.iter().map(|&name| name.into()));
    let mut words = listed(ways, "and");
    if kind.run.constant() != Some(1) {
        words += &format!(", in runs of up to {}", legend.text_of(kind.run));
    }
    if !kind.terms.is_empty() {
        words += &format!(" ({})", kind.terms);
    }
    words
}

fn turning(steering: &Steering, legend: &Legend) -> String {
    let mut terms = vec!["the walker has a heading".to_owned()];
    if steering.quarter_turn_cost.constant() != Some(0) {
        terms.push(format!("pays {} a quarter turn", legend.text_of(steering.quarter_turn_cost)));
    }
    if let Some(max) = steering.max_straight {
        let min = legend.text_of(steering.min_straight);
        terms.push(format!("goes {min} to {} cells straight on", legend.text_of(max)));
    }
    terms.extend(steering.turns_in_place.then(|| "can turn on the spot".into()));
    terms.extend((!steering.reverses).then(|| "cannot reverse".into()));
    listed(terms, "and")
}

/// "drifts left and watches".
fn doings(behavior: &Behavior) -> String {
    let motion = match behavior.motion {
        Motion::Still => None,
        Motion::Spreads { .. } => Some("spreads".into()),
        Motion::Drifts { direction, .. } => Some(format!("drifts {}", direction.in_words())),
        Motion::Paces(_) | Motion::Patrols(_) => Some("patrols".into()),
    };
    let blinks = behavior.blinks.contains(&false).then(|| "blinks".into());
    let watches = behavior.gaze.as_ref().map(|_| "watches".into());
    listed([motion, blinks, watches].into_iter().flatten(), "and")
}

fn items(legend: &Legend) -> String {
    let kinds = [
        (ItemKind::Kept, "kept"),
        (ItemKind::Counted, "counted"),
        (ItemKind::Spent, "spent"),
        (ItemKind::Slot, "remembered"),
    ];
    let mut groups = Vec::new();
    for (kind, word) in kinds {
        let names = legend.items().filter(|info| info.kind == kind).map(|info| info.name.as_str());
        let letters = as_ranges(names.clone().filter_map(|name| name.parse().ok()));
        let mut all: Vec<&str> = names.filter(|name| name.chars().count() > 1).collect();
        if !letters.is_empty() {
            all.insert(0, &letters);
        }
        if !all.is_empty() {
            groups.push(format!("{} ({word})", all.join(", ")));
        }
    }
    if let Some(limit) = legend.carry_limit.map(|limit| legend.text_of(limit)) {
        groups.push(format!("at most {limit} carried"));
    }
    groups.join("; ")
}

/// Glyphs that are alike but for their items share a row.
fn legend(rules: &RuleSet) -> Vec<Row> {
    let mut groups: Vec<(Vec<char>, String)> = Vec::new();
    for (tile, info) in rules.legend().bound() {
        let Some(glyph) = info.glyph() else { continue };
        let mut meaning = info.noun().to_owned();
        if meaning != info.handler && info.handler != "empty" {
            meaning += &format!(" ({})", info.handler);
        }
        if let Some(behavior) = &info.behavior {
            meaning += &format!(" that {}", doings(behavior));
        }
        if rules.start_tiles().contains(&tile) {
            meaning += ", and the start";
        }
        match groups.iter_mut().find(|(_, other)| *other == meaning) {
            Some((glyphs, _)) => glyphs.push(glyph),
            None => groups.push((vec![glyph], meaning)),
        }
    }
    let mut rows: Vec<Row> =
        groups.into_iter().map(|(glyphs, meaning)| (as_ranges(glyphs), meaning)).collect();
    if let Some(reader) = rules.reader() {
        rows.extend(reader.legend());
    }
    rows
}
