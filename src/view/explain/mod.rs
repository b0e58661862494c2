//! The solution told in the terminal. Marks beside the symbols say all that the colours say.

mod legs;
mod map;
mod rounds;

use std::collections::BTreeMap;
use std::fmt::Display;

use super::color::{Paint, Rgb};
use super::look::Looks;
use super::reel::{Flag, Reel, Status};
use super::story::Story;
use super::terminal::Block;
use super::words::wrapped;
use crate::collections::Map;
use crate::model::{Position, Tile};
use crate::words::{printable, some_of};

/// Later rounds and legs are told without a map.
const MAX_MAPS: usize = 60;
const MAX_FINDINGS: usize = 30;
const MAX_PLACES_NAMED: usize = 5;
const MAX_KINDS_NAMED: usize = 30;

pub(super) fn text(looks: &Looks, story: &Story, colored: bool) -> String {
    let mut teller = Teller { looks, colored, text: String::new() };
    teller.paragraph(&story.headline(looks.level));
    let route = story.solution.route.as_ref().filter(|_| looks.level.goal.most.is_none());
    match route.and_then(|route| Reel::walk(looks, route).ok()) {
        Some(reel) => teller.legs(&reel),
        None => teller.rounds(&story.rounds),
    }
    teller.findings(story);
    teller.text
}

struct Teller<'a> {
    looks: &'a Looks<'a>,
    colored: bool,
    text: String,
}

impl Teller<'_> {
    fn paragraph(&mut self, words: &str) {
        self.text.extend(wrapped(words, 80).into_iter().map(|line| line + "\n"));
    }

    fn heading(&mut self, words: impl Display) {
        self.text += &if self.colored {
            format!("\n\x1b[1m{words}\x1b[0m\n")
        } else {
            format!("\n{words}\n")
        };
    }

    /// A labelled line, unless there is nothing to say.
    fn fact(&mut self, label: &str, words: &str) {
        for (index, line) in
            wrapped(words, 68).into_iter().enumerate().filter(|_| !words.is_empty())
        {
            self.text += &format!("  {:9} {line}\n", if index == 0 { label } else { "" });
        }
    }

    fn inventory(&mut self, label: &str, status: &Status) {
        let held: Vec<&str> = status.held.iter().map(|held| held.text.as_str()).collect();
        self.fact(label, &if held.is_empty() { "nothing".into() } else { held.join(", ") });
        self.fact("state", &status.notes.join(", "));
    }

    /// What the level has at `cells`, kind by kind: with places, unless there are many kinds.
    fn named(&self, cells: &[Position]) -> String {
        let (level, mut kinds) = (self.looks.level, BTreeMap::new());
        for &at in cells {
            kinds.entry(level.grid().tile(level.grid().index(at))).or_insert((at, 0)).1 += 1;
        }
        let name = |(&tile, &(first, count)): (&Tile, &(Position, usize))| {
            let name = match kinds.len() {
                ..=MAX_PLACES_NAMED => self.looks.name(tile, first),
                _ => printable(&level.legend().tile(tile).title()).into(),
            };
            if count > 1 { format!("{name} (and {} more)", count - 1) } else { name }
        };
        some_of(kinds.iter().map(name), MAX_KINDS_NAMED)
    }

    fn findings(&mut self, story: &Story) {
        let (level, looks) = (self.looks.level, self.looks);
        let findings: Vec<_> = story.findings.iter().filter(|found| found.matters).collect();
        if findings.is_empty() {
            return;
        }
        self.heading(if findings.iter().any(|found| found.is_fault) {
            "What is wrong"
        } else {
            "Out of reach"
        });
        let flagged: Vec<(Position, Flag)> =
            findings.iter().flat_map(|found| found.flags()).collect();
        let (focus, flags): (Vec<_>, Map<_, _>) =
            (flagged.iter().map(|&(at, _)| at).collect(), flagged.iter().rev().copied().collect());
        self.text += &map::map(level.grid(), &focus, self.colored, |at| {
            let mark =
                flags.get(&at).map_or(' ', |&flag| if flag == Flag::Unreached { '?' } else { '!' });
            let floor =
                if mark == ' ' { Paint::FLOOR } else { Paint::FLOOR.mixed(Rgb::ALARM, 0.45) };
            Block::new(looks.of(level.grid().tile(level.grid().index(at))), false, floor, mark)
        });
        for finding in findings.iter().take(MAX_FINDINGS) {
            for (index, line) in wrapped(&finding.text, 76).into_iter().enumerate() {
                let mark = if index > 0 {
                    ' '
                } else if finding.flag == Flag::Unreached {
                    '?'
                } else {
                    '!'
                };
                self.text += &format!("  {mark} {line}\n");
            }
            self.text.extend(finding.route.iter().map(|route| format!("    route: {route}\n")));
        }
        if findings.len() > MAX_FINDINGS {
            self.text += &format!(
                "  and {} more, which `keygrid check` lists\n",
                findings.len() - MAX_FINDINGS
            );
        }
    }
}
