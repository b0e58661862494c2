//! The timelines that a page offers for one level.
//!
//! The frames are written as two flat lists of numbers. `frames` has four for each frame: the index
//! of its move in `moves` or -1, the walker who moves, the index of its situation, and where its
//! part of `edits` ends. `edits` has three for each change: an [`EditCode`] and two arguments.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::art::SpriteSheet;
use crate::budget::Meter;
use crate::collections::{IndexMap, IndexSet};
use crate::error::Error;
use crate::model::{Item, Move, Tile};
use crate::view::analysis::{Analysis, SceneContent, Show, ShownFinding};
use crate::view::captions::{capitalized, move_in_words, unquoted};
use crate::view::color::Paint;
use crate::view::legend::{self, LegendEntry};
use crate::view::look::Looks;
use crate::view::mark::CellMark;
use crate::view::overlay::{Overlay, OverlayChanges};
use crate::view::replay::{replay, replay_finding};
use crate::view::sprite;
use crate::view::timeline::{HopKind, Situation, Timeline};
use crate::view::waves::rounds_timeline;
use crate::words::{counted, printable};

const MAX_FINDINGS: usize = 200;
/// How often the things that move may change a cell, over all timelines of a level.
const MAX_OVERLAY_EDITS: usize = 2_000_000;

/// `page/data.js` has the same numbers.
#[derive(Clone, Copy)]
enum EditCode {
    /// The walker comes to `x`, `y`, in one of the ways of [`HopKind`].
    Step = 0,
    Leap = 1,
    Unseen = 2,
    /// A cell gets a tile.
    Tile = 3,
    /// An item gets a count.
    Count = 4,
    /// A cell is reached in a round, counted from 1.
    Round = 5,
    /// A cell gets an overlay, counted from 1, or 0 for none.
    Overlay = 6,
}

#[derive(Default, Serialize)]
pub(super) struct TimelineData {
    kind: &'static str,
    name: String,
    note: String,
    /// The cell, the sprite of the frame, the sprite of the number, and the number.
    marks: Vec<(usize, usize, Option<usize>, Option<usize>)>,
    legend: Vec<Value>,
    moves: Vec<String>,
    situations: Vec<Value>,
    frames: Vec<i32>,
    edits: Vec<i64>,
    /// By frame. It is empty if every move costs 1.
    costs: Vec<u64>,
}

pub(super) struct TimelineWriter<'a> {
    looks: &'a Looks<'a>,
    sheet: &'a mut SpriteSheet,
    pub(super) timelines: Vec<TimelineData>,
    /// The tiles that edits have put on the map.
    pub(super) tiles: BTreeSet<Tile>,
    /// The items that edits have counted, by the numbers that they gave them.
    pub(super) items: IndexSet<Item>,
    pub(super) overlays: IndexSet<Overlay>,
    overlay_edits: usize,
}

impl<'a> TimelineWriter<'a> {
    pub(super) fn new(looks: &'a Looks<'a>, sheet: &'a mut SpriteSheet) -> Self {
        Self {
            looks,
            sheet,
            timelines: Vec::new(),
            tiles: BTreeSet::new(),
            items: IndexSet::default(),
            overlays: IndexSet::default(),
            overlay_edits: 0,
        }
    }

    /// Writes every timeline, and returns the index of the one to open with.
    pub(super) fn write_all(&mut self, content: &SceneContent, analysis: &Analysis) -> usize {
        let looks = self.looks;
        let meter = &mut Meter::new(&content.budget);
        let listed = &analysis.findings[..analysis.findings.len().min(MAX_FINDINGS)];
        let mut out_of_reach = Vec::new();
        for (index, finding) in analysis.findings.iter().enumerate() {
            if finding.bears_on_answer() && !finding.kind.is_fault() {
                out_of_reach.extend(finding.marks((index < listed.len()).then_some(index + 1)));
            }
        }
        if let Some(played) = content.played {
            self.write("moves", "Your moves".into(), replay(looks, played, meter), &[]);
        }
        if let Some(route) = analysis.route() {
            self.write("route", "Route".into(), replay(looks, route, meter), &out_of_reach);
        }
        if !analysis.rounds.is_empty() {
            let timeline = rounds_timeline(looks, &analysis.rounds);
            let legend = self.sheet.add_legend(legend::rounds(looks, &analysis.rounds));
            self.write("rounds", "Rounds".into(), Ok(timeline), &out_of_reach)
                .legend
                .extend(legend);
        }
        for (index, finding) in listed.iter().enumerate() {
            let name = format!("{}. {}", index + 1, finding_name(looks, finding));
            let marks: Vec<CellMark> = finding.marks(Some(index + 1)).collect();
            let written =
                self.write("finding", name, replay_finding(looks, finding, meter), &marks);
            let note = format!("{}. {} {}", index + 1, unquoted(&finding.text), written.note);
            written.note = note.trim_end().into();
        }
        let name = match analysis.findings.len() - listed.len() {
            0 => "Map".into(),
            more => format!("Map (keygrid check lists {more} more findings)"),
        };
        self.write("map", name, Ok(Timeline::still(looks)), &[]);

        let wanted = match analysis.resolve(looks.level, content.show) {
            _ if content.played.is_some() => "moves",
            Show::Rounds => "rounds",
            Show::Findings => "finding",
            Show::Map => "map",
            Show::Route | Show::Auto => "route",
        };
        self.timelines.iter().position(|timeline| timeline.kind == wanted).unwrap_or(0)
    }

    /// Writes `timeline`, or the start and the reason if there is none.
    fn write(
        &mut self,
        kind: &'static str,
        name: String,
        timeline: Result<Timeline, Error>,
        marks: &[CellMark],
    ) -> &mut TimelineData {
        let level = self.looks.level;
        let timeline = timeline.unwrap_or_else(|error| Timeline {
            cut_short: Some(format!("{}.", capitalized(error.message()))),
            ..Timeline::still(self.looks)
        });
        let marks = [&CellMark::goals(self.looks), marks].concat();
        let mut data = TimelineData { kind, name, ..TimelineData::default() };
        let mut mark_sprites = IndexMap::default();
        for mark in &marks {
            let (frame, badge) =
                *mark_sprites.entry((mark.kind, mark.number)).or_insert_with(|| {
                    let badge = mark.number.map(|number| sprite::mark_number(mark.kind, number));
                    let frame = self.sheet.add(&sprite::mark_frame(mark.kind));
                    (frame, badge.map(|badge| self.sheet.add(&badge)))
                });
            data.marks.push((level.grid().index(mark.cell), frame, badge, mark.number));
        }
        let mut legend = self.walk_legend(&timeline);
        legend.extend(legend::marks(&marks));
        let numbered = mark_sprites.keys().find_map(|&(kind, number)| Some((kind, number?)));
        if let Some((kind, number)) = numbered {
            legend.push(LegendEntry::new(sprite::mark_number(kind, number), "number of a finding"));
        }
        data.legend = self.sheet.add_legend(legend);
        data.situations = timeline.situations.iter().map(|one| self.situation(one)).collect();
        data.note = timeline.cut_short.clone().unwrap_or_default();
        if timeline.has_costs() {
            data.costs = timeline.frames.iter().map(|frame| frame.cost).collect();
        }
        self.write_frames(&timeline, &mut data);
        self.timelines.push(data);
        self.timelines.last_mut().expect("one was just added")
    }

    /// The entries for what only a walk draws.
    fn walk_legend(&self, timeline: &Timeline) -> Vec<LegendEntry> {
        let mut legend = Vec::new();
        if timeline.hop_count() > 0 {
            legend.push(LegendEntry::new(sprite::tail_sample(), "last moves"));
            legend.push(LegendEntry::new(sprite::swatch(Paint::trodden(), ""), "walked on"));
            if self.looks.level.start().walkers().len() > 1 {
                legend.push(LegendEntry::new(sprite::mover_ring(false), "who moves"));
            }
        }
        if timeline.situations.iter().any(|situation| situation.is_lost) {
            legend.push(LegendEntry::new(sprite::mover_ring(true), "stuck or dead"));
        }
        legend
    }

    fn situation(&mut self, situation: &Situation) -> Value {
        let number = (self.looks.level.start().walkers().len() > 1).then_some(1);
        let facing = situation.heading.map(|heading| sprite::walker(number, Some(heading)));
        json!({
            "notes": situation.notes,
            "open": Vec::from_iter(situation.open.iter().map(|tile| tile.index())),
            "round": situation.round.map(|index| index + 1),
            "facing": facing.map(|sprite| self.sheet.add(&sprite)),
            "isLost": situation.is_lost,
        })
    }

    fn write_frames(&mut self, timeline: &Timeline, data: &mut TimelineData) {
        let level = self.looks.level;
        let index_of = |cell| level.grid().index(cell) as i64;
        let mut moves: IndexSet<Move> = IndexSet::default();
        let at_start: Vec<(Item, u32)> = level.start().inventory().iter().collect();
        let mut overlays = level.schedule().map(|it| OverlayChanges::new(self.looks, it));
        for (index, frame) in timeline.frames.iter().enumerate() {
            if frame.by.is_some() && self.overlay_edits > MAX_OVERLAY_EDITS {
                let shown = counted(index - 1, "move");
                data.note = format!("Only {shown} can be shown, as too many things move.");
                break;
            }
            let mut edit = |code: EditCode, first, second| {
                data.edits.extend([code as i64, first, second]);
            };
            for hop in &frame.hops {
                let code = match hop.kind {
                    HopKind::Step => EditCode::Step,
                    HopKind::Leap => EditCode::Leap,
                    HopKind::Unseen => EditCode::Unseen,
                    HopKind::Wait => continue,
                };
                edit(code, hop.to.0.into(), hop.to.1.into());
            }
            for &(cell, tile) in &frame.tiles {
                self.tiles.insert(tile);
                edit(EditCode::Tile, index_of(cell), tile.0.into());
            }
            for &(item, count) in if index == 0 { &at_start } else { &frame.items } {
                if self.items.contains(&item) || self.looks.held_item(item, 1).is_some() {
                    edit(EditCode::Count, self.items.insert_full(item).0 as i64, count.into());
                }
            }
            let round = timeline.situation(frame).round.map_or(0, |index| index as i64 + 1);
            for &cell in &frame.reached {
                edit(EditCode::Round, index_of(cell), round);
            }
            for (cell, overlay) in overlays.iter_mut().flat_map(|it| it.advance(frame.time)) {
                let number =
                    if overlay.is_empty() { 0 } else { self.overlays.insert_full(overlay).0 + 1 };
                edit(EditCode::Overlay, index_of(cell), number as i64);
                self.overlay_edits += 1;
            }
            data.frames.extend([
                frame.by.map_or(-1, |by| moves.insert_full(by).0 as i32),
                frame.by.map_or(0, |by| by.walker as i32),
                frame.situation as i32,
                data.edits.len() as i32,
            ]);
        }
        data.moves = moves.into_iter().map(|by| move_in_words(level, by)).collect();
    }
}

/// A short name that tells a finding from the others: "Soft-lock at row 2, column 5".
fn finding_name(looks: &Looks, finding: &ShownFinding) -> String {
    let kind = match finding.kind.name() {
        "soft-lock" => "Soft-lock".into(),
        other => capitalized(&other.replace('-', " ")),
    };
    match finding.cells.first() {
        Some(&cell) => format!("{kind} at {}", printable(&looks.level.describe_position(cell))),
        None => kind,
    }
}
