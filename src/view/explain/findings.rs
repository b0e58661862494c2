//! What is wrong or out of reach, on a map whose marks match the captions.

use super::writer::ExplanationWriter;
use crate::collections::Map;
use crate::view::analysis::{ShownFinding, close_ups};
use crate::view::color::{Paint, Rgb};
use crate::view::mark::MarkKind;
use crate::view::overlay::Overlays;
use crate::view::terminal::TerminalCell;
use crate::view::wrap::wrapped;

const MAX_FINDINGS: usize = 30;
/// Raised, so that they cannot be taken for the glyphs beside them.
const NUMBERS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The rows and columns of a map, which leave room for rulers.
const MAP_SIZE: (u32, u32) = (20, 34);
const MAX_MAPS: usize = 4;

pub(super) fn write(out: &mut ExplanationWriter, findings: &[ShownFinding]) {
    let looks = out.looks;
    let findings: Vec<_> = findings.iter().filter(|finding| finding.bears_on_answer()).collect();
    if findings.is_empty() {
        return;
    }
    let has_fault = findings.iter().any(|finding| finding.kind.is_fault());
    out.heading(if has_fault { "What is wrong" } else { "Out of reach" });
    let symbol = |index: usize| NUMBERS.get(index).copied().unwrap_or('!');
    let mut marks = Map::default();
    for (index, finding) in findings.iter().enumerate() {
        for mark in finding.marks(None) {
            marks.entry(mark.cell).or_insert((symbol(index), mark.kind));
        }
    }
    let grid = looks.level.grid();
    let overlays = Overlays::new(looks, looks.level.start().time());
    let draw = |cell| {
        let (mark, floor) = match marks.get(&cell) {
            Some(&(mark, MarkKind::Blamed)) => (mark, Paint::FLOOR.mixed(Rgb::AMBER, 0.35)),
            Some(&(mark, _)) => (mark, Paint::FLOOR.mixed(Rgb::ALARM, 0.45)),
            None => (' ', Paint::FLOOR),
        };
        let tile = grid.tile(grid.index(cell));
        TerminalCell::on_map(looks, (cell, tile), &overlays.at(cell), false, floor, mark)
    };
    for (_, area) in close_ups(&looks.plan, &findings, MAP_SIZE, MAX_MAPS) {
        out.map(area, true, draw);
    }
    for (index, finding) in findings.iter().enumerate().take(MAX_FINDINGS) {
        let mut mark = symbol(index);
        for line in wrapped(&finding.text, 76) {
            out.line(&format!("  {mark} {line}"));
            mark = ' ';
        }
        if let Some(route) = &finding.route {
            out.line(&format!("    route: {route}"));
        }
    }
    if findings.len() > MAX_FINDINGS {
        let more = findings.len() - MAX_FINDINGS;
        out.line(&format!("  and {more} more, which `keygrid check` lists"));
    }
}
