//! A rule set in words.

use unicode_width::UnicodeWidthStr;

use super::showcase::showcase;
use crate::error::Error;
use crate::format::as_ranges;
use crate::model::Direction;
use crate::rule::{ItemKind, Legend, TileInfo};
use crate::ruleset::RuleSet;
use crate::search::Strategy;
use crate::words::{listed, printable};

/// Its goal, legend and source, and which strategy it gets and why.
pub(crate) fn summary(set: &RuleSet) -> Result<String, Error> {
    let rules = set;
    let answer = match (rules.goal().yes_no, rules.goal().most) {
        (true, _) => "; the answer is yes or no",
        (false, None) => ", at the lowest cost",
        (false, Some(_)) => "",
    };
    let input = match rules.reader() {
        Some(reader) => {
            format!(
                "{} files",
                listed(reader.extensions().iter().map(|end| format!(".{end}")), "or")
            )
        }
        None => rules.layout().summary(),
    };
    let facts = [
        ("Source", set.origin().unwrap_or_default().into()),
        ("Start", rules.start().in_words(rules.legend())),
        ("Goal", rules.goal().in_words(rules.legend(), None) + answer),
        ("Moves", moves(rules)),
        ("Items", items(rules.legend())),
        ("Input", input),
    ];
    let facts = facts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name.into(), text));
    let heading = format!("{}: {}", set.name(), set.about());
    let mut text = format!(
        "{}\n\n{}",
        printable(heading.trim_end_matches([':', ' '])),
        table(facts.collect(), "")
    );
    let mut legend = legend(rules);
    legend.extend(rules.reader().iter().flat_map(|reader| reader.legend()));
    if !legend.is_empty() {
        text += &format!("\nLegend\n{}", table(legend, "  "));
    }
    let sample = match rules.reader() {
        None => "with every kind of cell (one with fewer may get a faster one)",
        Some(_) => "without the cells that its reader makes (those may need a slower one)",
    };
    Ok(format!("{text}\nStrategy, for a small level {sample}\n{}", table(strategies(set)?, "  ")))
}

fn table(rows: Vec<(String, String)>, indent: &str) -> String {
    let width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let line = |(name, text): &(String, String)| {
        format!(
            "{indent}{}{:gap$}  {}\n",
            printable(name),
            "",
            printable(text),
            gap = width - name.width()
        )
    };
    rows.iter().map(line).collect()
}

fn moves(rules: &RuleSet) -> String {
    let (ways, own) = (
        rules.movement().directions().iter().copied().map(Direction::in_words),
        rules.movement().actions(),
    );
    let wraps = if rules.movement().wraps() { ", wrapping round the edges" } else { "" };
    let limit = if rules.limit().is_some() { ", within a limit" } else { "" };
    listed(ways.chain(own.iter().map(|&name| name.into())), "and") + wraps + limit
}

fn items(legend: &Legend) -> String {
    let kinds = [
        (ItemKind::Kept, "kept"),
        (ItemKind::Counted, "counted"),
        (ItemKind::Spent, "spent"),
        (ItemKind::Slot, "remembered"),
    ];
    let group = |(kind, word)| {
        let names = legend.items().filter(|info| info.kind == kind).map(|info| info.name.as_str());
        let letters = as_ranges(names.clone().filter_map(|name| name.parse().ok()));
        let all: Vec<&str> = [&*letters]
            .into_iter()
            .chain(names.filter(|name| name.chars().count() > 1))
            .filter(|name| !name.is_empty())
            .collect();
        (!all.is_empty()).then(|| format!("{} ({word})", all.join(", ")))
    };
    let limit = legend.carry_limit.map(|limit| format!("at most {limit} carried"));
    kinds.into_iter().filter_map(group).chain(limit).collect::<Vec<_>>().join("; ")
}

/// Glyphs that are alike but for their items share a row.
fn legend(rules: &RuleSet) -> Vec<(String, String)> {
    let meaning = |info: &TileInfo| match info.noun() {
        noun if noun == info.handler || info.handler == "empty" => noun.to_owned(),
        noun => format!("{noun} ({})", info.handler),
    };
    let mut rows: Vec<(Vec<char>, String)> = Vec::new();
    for (tile, info) in rules.legend().bound() {
        let meaning = meaning(info)
            + if rules.start().glyph() == Some(tile) { ", and the start" } else { "" };
        match (info.glyph(), rows.iter_mut().find(|row| row.1 == meaning)) {
            (Some(glyph), Some(row)) => row.0.push(glyph),
            (Some(glyph), None) => rows.push((vec![glyph], meaning)),
            (None, _) => {}
        }
    }
    rows.into_iter().map(|(glyphs, meaning)| (as_ranges(glyphs), meaning)).collect()
}

fn strategies(rules: &RuleSet) -> Result<Vec<(String, String)>, Error> {
    let (level, mut is_taken) = (showcase(rules)?, false);
    let row = |strategy: &Strategy| {
        let verdict = match strategy.objection(&level) {
            Some(reason) => format!("no: {reason}"),
            None if std::mem::replace(&mut is_taken, true) => "would also do".into(),
            None => format!("chosen: {}", strategy.condition()),
        };
        (strategy.to_string(), verdict)
    };
    Ok(Strategy::ALL.iter().map(row).collect())
}
