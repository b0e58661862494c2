//! What the pictures on a map stand for.

use std::collections::{BTreeMap, BTreeSet};

use super::analysis::RoundSummary;
use super::color::Paint;
use super::drawing::Sprite;
use super::look::Looks;
use super::mark::{CellMark, MarkKind};
use super::sprite;
use super::timeline::Situation;
use super::wrap::shortened;
use crate::model::Tile;
use crate::rule::Schedule;

const MAX_KINDS: usize = 40;
const MAX_ROUNDS: usize = 27;

/// Pictures, and the words that they stand for.
#[derive(Clone)]
pub(super) struct LegendEntry {
    pub(super) sprites: Vec<Sprite>,
    pub(super) words: String,
}

impl LegendEntry {
    pub(super) fn new(sprite: Sprite, words: impl Into<String>) -> Self {
        Self { sprites: vec![sprite], words: words.into() }
    }

    pub(super) fn remark(words: impl Into<String>) -> Self {
        Self { sprites: Vec::new(), words: words.into() }
    }
}

/// The walker, and one entry for each word that the things on the map go by. An entry has at most
/// `max_sprites` pictures, and counts the rest.
pub(super) fn things(looks: &Looks, start: &Situation, max_sprites: usize) -> Vec<LegendEntry> {
    // For each kind of thing: the pictures listed, and how many more tiles there are.
    let mut kinds: BTreeMap<_, (Vec<Sprite>, usize)> = BTreeMap::new();
    let mut valued = Vec::new();
    let on_map = kinds_on_map(looks);
    for &tile in &on_map {
        let look = looks.of(tile);
        if look.value_share.is_some() {
            valued.push(look);
        }
        if look.is_ground || look.value_share.is_some() {
            continue;
        }
        let (sprites, more) = kinds.entry((look.role, &look.noun)).or_default();
        let sprite = sprite::sample(look, start.is_open(tile));
        if sprites.contains(&sprite) {
            continue;
        }
        if sprites.len() < max_sprites {
            sprites.push(sprite);
        } else {
            *more += 1;
        }
    }
    valued.sort_by(|one, other| one.value_share.partial_cmp(&other.value_share).expect("a number"));
    if let [lowest, ..] = valued[..] {
        let samples = [0, valued.len() / 2, valued.len() - 1];
        let mut sprites = samples.map(|index| sprite::thing(valued[index], false)).to_vec();
        sprites.dedup();
        kinds.insert((lowest.role, &lowest.noun), (sprites, 0));
    }
    let mut entries = vec![LegendEntry::new(sprite::walker(None, start.heading), "walker")];
    let kind_count = kinds.len();
    for ((_, noun), (sprites, more)) in kinds.into_iter().take(MAX_KINDS) {
        let mut words = shortened(noun, 40);
        if more > 0 {
            words += &format!(" (and {more} more)");
        }
        entries.push(LegendEntry { sprites, words });
    }
    if kind_count > MAX_KINDS {
        entries.push(LegendEntry::remark(format!("and {} more kinds", kind_count - MAX_KINDS)));
    }
    let legend = looks.level.legend();
    let watches = |tile| legend.tile(tile).behavior.as_ref().is_some_and(|it| it.gaze.is_some());
    if on_map.into_iter().any(watches) {
        entries.push(LegendEntry::new(sprite::watched(), "watched"));
    }
    if !looks.visited_by_things.is_empty() {
        entries.push(LegendEntry::new(sprite::visited(), "something comes here"));
    }
    entries
}

/// The tiles on the grid, under it and moving over it.
fn kinds_on_map(looks: &Looks) -> BTreeSet<Tile> {
    let level = looks.level;
    let mut kinds: BTreeSet<Tile> =
        level.schedule().into_iter().flat_map(Schedule::tiles).collect();
    for tile in level.board.tiles_on_grid() {
        kinds.insert(tile);
        kinds.extend(level.legend().tile(tile).under);
    }
    kinds
}

/// One entry for each kind among `marks`.
pub(super) fn marks(marks: &[CellMark]) -> Vec<LegendEntry> {
    let kinds: BTreeSet<_> = marks.iter().map(|mark| mark.kind).collect();
    let entry = |kind: MarkKind| LegendEntry::new(sprite::mark_frame(kind), kind.meaning());
    kinds.into_iter().rev().map(entry).collect()
}

/// The tint and the number of each round.
pub(super) fn rounds(looks: &Looks, rounds: &[RoundSummary]) -> Vec<LegendEntry> {
    let mut entries = Vec::new();
    for (index, round) in rounds.iter().enumerate().take(MAX_ROUNDS) {
        let number = (index + 1).to_string();
        let words = match round.keys(looks) {
            keys if keys.is_empty() => format!("round {number}"),
            keys => format!("round {number} finds {keys}"),
        };
        entries.push(LegendEntry::new(sprite::swatch(Paint::round(index), &number), words));
    }
    if rounds.len() > MAX_ROUNDS {
        entries.push(LegendEntry::remark(format!("and {} more", rounds.len() - MAX_ROUNDS)));
    }
    entries
}
