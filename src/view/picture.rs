//! What a picture of a scene shows: one timeline, with its marks and its legend.

use std::collections::BTreeMap;

use super::analysis::{Analysis, SceneContent, Show, ShownFinding, close_ups};
use super::captions::unquoted;
use super::drawing::Drawing;
use super::floor_plan::SquareRect;
use super::frame_state::FrameState;
use super::layout::PictureLayout;
use super::legend::{self, LegendEntry};
use super::look::Looks;
use super::map_figures::Annotations;
use super::mark::CellMark;
use super::replay::{replay, replay_finding};
use super::sprite;
use super::timeline::Timeline;
use super::waves::rounds_timeline;
use super::wrap::shortened;
use crate::budget::Meter;
use crate::error::Error;
use crate::words::counted;

const MAX_FINDINGS_LISTED: usize = 6;
const MAX_ICONS_PER_WORD: usize = 13;
/// The findings on a map with a longer side than this get close-ups.
const LONGEST_SIDE_WITHOUT_CLOSE_UPS: i32 = 48;
const CLOSE_UP_ROWS_AND_COLUMNS: (u32, u32) = (11, 15);
const MAX_CLOSE_UPS: usize = 6;

pub(super) struct Picture<'a> {
    pub(super) looks: Looks<'a>,
    pub(super) timeline: Timeline,
    pub(super) layout: PictureLayout,
}

impl<'a> Picture<'a> {
    pub(super) fn new(content: &SceneContent<'a>) -> Result<Self, Error> {
        let level = content.level;
        let looks = Looks::new(level);
        let analysis = Analysis::new(content, content.show);
        let show = analysis.resolve(level, content.show);
        let (timeline, timeline_legend) = choose_timeline(content, &looks, &analysis, show)?;

        let is_shown = |finding: &&ShownFinding| match show {
            Show::Map => false,
            Show::Findings => true,
            _ => finding.bears_on_answer(),
        };
        let findings: Vec<&ShownFinding> = analysis.findings.iter().filter(is_shown).collect();
        let listed = &findings[..findings.len().min(MAX_FINDINGS_LISTED)];
        let mut marks = CellMark::goals(&looks);
        for (index, finding) in findings.iter().enumerate() {
            marks.extend(finding.marks((index < listed.len()).then_some(index + 1)));
        }

        let mut symbols = legend::things(&looks, &timeline.situations[0], MAX_ICONS_PER_WORD);
        symbols.extend(legend::marks(&marks));
        let mut cell_costs: BTreeMap<u64, Vec<_>> = BTreeMap::new();
        for (cell, cost) in analysis.cell_costs() {
            cell_costs.entry(cost).or_default().push(cell);
        }
        if let Some(&highest) = cell_costs.keys().last() {
            symbols.push(LegendEntry::new(sprite::cost_tag(highest), "lowest cost"));
        }
        let mut legend = vec![symbols, timeline_legend];
        for (index, finding) in listed.iter().enumerate() {
            let number = sprite::mark_number(finding.mark_kind(), index + 1);
            legend.push(vec![LegendEntry::new(number, shortened(&unquoted(&finding.text), 400))]);
        }
        if let more @ 1.. = findings.len() - listed.len() {
            let remark = format!("and {more} more, which keygrid check lists");
            legend.push(vec![LegendEntry::remark(remark)]);
        }
        let layout = PictureLayout {
            title: content.title.clone(),
            headline: unquoted(&analysis.headline(level)),
            annotations: Annotations { marks, cell_costs, hop_count: timeline.hop_count() },
            has_rulers: show == Show::Findings || !findings.is_empty(),
            close_ups: if show == Show::Findings {
                named_close_ups(&looks, listed)
            } else {
                vec![]
            },
            legend,
        };
        Ok(Self { looks, timeline, layout })
    }

    /// The level at its start, with the whole timeline traced on it.
    pub(super) fn into_still(mut self) -> Drawing {
        let state = FrameState::summary(&self.looks, &self.timeline);
        if let Some(&(_, block)) = state.final_blocks.first() {
            let ghost = sprite::ghost(self.looks.of(block));
            self.layout.legend[0].push(LegendEntry::new(ghost, "moved here"));
        }
        self.layout.draw(&state, None)
    }
}

/// The timeline that `show` asks for, and its entries in the legend.
fn choose_timeline(
    content: &SceneContent,
    looks: &Looks,
    analysis: &Analysis,
    show: Show,
) -> Result<(Timeline, Vec<LegendEntry>), Error> {
    let meter = &mut Meter::new(&content.budget);
    let (timeline, name) = match (content.played, show, analysis.route(), analysis.soft_lock()) {
        (Some(played), ..) => (replay(looks, played, meter)?, "the way so far"),
        (_, Show::Route, Some(route), _) => (replay(looks, route, meter)?, "route"),
        (_, Show::Findings, _, Some(soft_lock)) => {
            (replay_finding(looks, soft_lock, meter)?, "the way into the first soft-lock")
        }
        (_, Show::Route | Show::Map, ..) => return Ok((Timeline::still(looks), Vec::new())),
        _ => {
            let rounds = &analysis.rounds;
            return Ok((rounds_timeline(looks, rounds), legend::rounds(looks, rounds)));
        }
    };
    let last = timeline.frames.len() - 1;
    let words = match &timeline.cut_short {
        Some(why) => format!("{name}. {why}"),
        None if timeline.has_costs() => {
            format!("{name}, {}, cost {}", counted(last, "move"), timeline.frames[last].cost)
        }
        None => format!("{name}, {}", counted(last, "move")),
    };
    let mut entries = vec![LegendEntry::new(sprite::track_sample(), words)];
    if timeline.has_waits() {
        entries.push(LegendEntry::new(sprite::wait_sample(), "waits"));
    }
    Ok((timeline, entries))
}

fn named_close_ups(looks: &Looks, findings: &[&ShownFinding]) -> Vec<(String, SquareRect)> {
    let plan = &looks.plan;
    if plan.bounds().longest_side() <= LONGEST_SIDE_WITHOUT_CLOSE_UPS {
        return Vec::new();
    }
    let mut named = Vec::new();
    for (index, area) in close_ups(plan, findings, CLOSE_UP_ROWS_AND_COLUMNS, MAX_CLOSE_UPS) {
        let corner = plan.cell((area.left, area.top)).unwrap_or_default();
        let name = match plan.floor_name(plan.floor_of(corner)) {
            Some(floor) => format!("Finding {}, {floor}", index + 1),
            None => format!("Finding {}", index + 1),
        };
        named.push((name, area));
    }
    named
}
