//! What a picture of a scene shows: one reel, with its flags and its legend.

use std::collections::BTreeMap;

use super::color::Paint;
use super::drawing::Drawing;
use super::look::Looks;
use super::poster::{self, Entry, Poster};
use super::reel::{Flag, Reel};
use super::scene::{Scene, Show};
use super::sprite;
use super::stage::Stage;
use super::story::{Finding, Round, Story, goal, goal_flag};
use super::words::{shortened, unquoted};
use crate::error::Error;
use crate::model::Position;
use crate::words::counted;

const MAX_ROUNDS_LISTED: usize = 27;
const MAX_FINDINGS_LISTED: usize = 6;

pub(super) struct Picture<'a> {
    looks: &'a Looks<'a>,
    pub(super) reel: Reel,
    pub(super) poster: Poster,
    flags: BTreeMap<Position, Flag>,
}

impl<'a> Picture<'a> {
    pub(super) fn new(scene: &Scene, looks: &'a Looks) -> Result<Self, Error> {
        let story =
            (scene.show != Show::Map).then(|| Story::new(scene.level, &scene.budget, scene.show));
        let (mut reel, mut flags) = (Reel::still(looks), BTreeMap::<Position, Flag>::new());
        let mut legend = vec![poster::things(looks, &reel.statuses[0])];
        legend[0].extend(
            goal_flag(scene.level).map(|(_, flag)| Entry(vec![sprite::sign(flag)], "goal".into())),
        );
        let mut headline = goal(scene.level);
        if let Some(story) = &story {
            let show = story.resolve(scene.level, scene.show);
            let trap = story.findings.iter().find_map(|finding| finding.route.as_ref());
            let (route, name) = match show {
                Show::Route => (story.solution.route.as_ref(), "route"),
                Show::Findings => (trap, "the way into the first soft-lock"),
                _ => (None, ""),
            };
            if let Some(route) = route {
                reel = Reel::walk(looks, route)?;
                legend[0].push(Entry(
                    vec![sprite::stretch()],
                    format!("{name}, {}", counted(route.moves().len(), "move")),
                ));
            } else if show != Show::Route {
                reel = Reel::flood(looks, &story.rounds)?;
                legend.push(rounds(looks, story));
            }
            let is_shown = |finding: &&Finding| show == Show::Findings || finding.matters;
            let mut findings: Vec<&Finding> = story.findings.iter().filter(is_shown).collect();
            for (at, flag) in findings.iter().flat_map(|finding| finding.flags()) {
                flags.entry(at).and_modify(|old| *old = flag.max(*old)).or_insert(flag);
            }
            findings.dedup_by_key(|finding| &finding.text);
            let entry = |finding: &&Finding| {
                vec![Entry(
                    vec![sprite::sign(finding.flag)],
                    shortened(&unquoted(&finding.text), 300),
                )]
            };
            legend.extend(findings.iter().take(MAX_FINDINGS_LISTED).map(entry));
            if let Some(more @ 1..) = findings.len().checked_sub(MAX_FINDINGS_LISTED) {
                legend.push(vec![Entry(
                    Vec::new(),
                    format!("and {more} more, which keygrid check lists"),
                )]);
            }
            headline = story.headline(scene.level);
        }
        Ok(Self {
            looks,
            reel,
            poster: Poster::new(looks, scene.title.clone(), unquoted(&headline), legend),
            flags,
        })
    }

    pub(super) fn opening(&self) -> Stage<'_> {
        let mut stage = Stage::new(self.looks, &self.reel.statuses[0]);
        stage.flags.clone_from(&self.flags);
        stage
    }

    /// The length of the whole track.
    pub(super) fn hops(&self) -> usize {
        self.reel.frames.iter().map(|frame| frame.hops.len()).sum()
    }

    /// The level at its start, with all of the reel traced on it.
    pub(super) fn still(&self) -> Drawing {
        let mut stage = self.opening();
        self.reel
            .frames
            .iter()
            .for_each(|frame| stage.trace(frame, &self.reel.statuses[frame.status]));
        self.poster.draw(&stage, self.hops(), None)
    }
}

fn rounds(looks: &Looks, story: &Story) -> Vec<Entry> {
    let entry = |(index, round): (usize, &Round)| {
        let number = (index + 1).to_string();
        let words = match round.keys(looks) {
            keys if keys.is_empty() => format!("round {number}"),
            keys => format!("finds {keys}"),
        };
        Entry(vec![sprite::swatch(Paint::round(index), &number)], words)
    };
    let more = story.rounds.len().checked_sub(MAX_ROUNDS_LISTED).filter(|&more| more > 0);
    let listed = story.rounds.iter().enumerate().take(MAX_ROUNDS_LISTED).map(entry);
    listed.chain(more.map(|more| Entry(Vec::new(), format!("and {more} more")))).collect()
}
