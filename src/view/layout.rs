//! The layout of a picture, from the top down: a heading, any close-ups, the map, the inventory of
//! an animation, and a legend. All lengths are in pixels.

use super::color::{Paint, Rgb};
use super::drawing::{Drawing, FigureGroup, Primitive, TextAnchor, TextRun};
use super::floor_plan::SquareRect;
use super::frame_state::FrameState;
use super::legend::LegendEntry;
use super::look::Looks;
use super::map_figures::{Annotations, Viewport, map_figures};
use super::outline::{Outline, Point};
use super::wrap::{shortened, wrapped};

const MARGIN: f32 = 28.0;
const ICON: f32 = 22.0;
const LINE: f32 = 30.0;
const SMALL_TEXT: f32 = 14.0;
const NARROWEST: f32 = 520.0;
/// The room for a ruler to the left of a map, and above it.
const RULER: Point = (30.0, 14.0);
/// The room for a name above a floor or a close-up.
const NAME: f32 = 20.0;
const CLOSE_UP_CELL: f32 = 28.0;
const CLOSE_UPS_PER_ROW: usize = 2;
/// The side that a map aims for. It is less if close-ups show what matters.
const MAP_SIDE: f32 = 920.0;
const OVERVIEW_SIDE: f32 = 640.0;
const LARGEST_MAP_SIDE: f32 = 4100.0;

/// All of a picture but the frame that it shows.
pub(super) struct PictureLayout {
    pub(super) title: String,
    pub(super) headline: String,
    pub(super) annotations: Annotations,
    pub(super) has_rulers: bool,
    /// Parts of the map that are also drawn large, each with its heading.
    pub(super) close_ups: Vec<(String, SquareRect)>,
    /// Each group starts a new line.
    pub(super) legend: Vec<Vec<LegendEntry>>,
}

impl PictureLayout {
    /// `caption` adds a line with the inventory, for a frame of an animation.
    pub(super) fn draw(&self, state: &FrameState, caption: Option<&str>) -> Drawing {
        let (mut viewport, map_size) = self.whole_map(state.looks);
        let close_up_size = self.close_up_size();
        let close_ups_width = close_up_size.0 * self.close_ups.len().min(CLOSE_UPS_PER_ROW) as f32;
        let mut column = TextColumn::new(map_size.0.max(close_ups_width).max(NARROWEST));
        column.heading(&self.title, &self.headline);

        let mut groups = Vec::new();
        for row in self.close_ups.chunks(CLOSE_UPS_PER_ROW) {
            for (index, (name, area)) in row.iter().enumerate() {
                let left = column.centered(close_ups_width) + index as f32 * close_up_size.0;
                let corner = (left + RULER.0, column.y + NAME + RULER.1);
                let name = shortened(name, (close_up_size.0 / 9.0) as usize);
                column
                    .text
                    .add(TextRun::new(name, (corner.0, column.y + 12.0), 13.0).bold().into());
                let close_up =
                    Viewport { area: *area, corner, cell_size: CLOSE_UP_CELL, has_rulers: true };
                groups.extend(map_figures(state, &self.annotations, &close_up));
            }
            column.y += close_up_size.1;
        }

        viewport.corner.0 += column.centered(map_size.0);
        viewport.corner.1 += column.y;
        groups.extend(map_figures(state, &self.annotations, &viewport));
        for (_, area) in &self.close_ups {
            let corner = viewport.pixel((area.left, area.top));
            let [width, height] = [area.width, area.height].map(|n| n as f32 * viewport.cell_size);
            let frame = Outline::rectangle(corner, (width, height), 2.0);
            column.text.add(Primitive::Stroke(frame, Paint::INK, 1.2));
        }
        column.y += map_size.1 + 20.0;

        if let Some(caption) = caption {
            column.inventory(caption, state);
        }
        for entries in &self.legend {
            column.legend(entries);
        }
        let size = (column.width + 2.0 * MARGIN, column.y + MARGIN - 8.0);
        groups.extend([column.text, column.icons]);
        Drawing { title: format!("{}: {}", self.title, self.headline), size, groups }
    }

    /// The viewport of the whole map within a box at the origin, and the size of that box.
    fn whole_map(&self, looks: &Looks) -> (Viewport, Point) {
        let area = looks.plan.bounds();
        let ring = if looks.level.topology().has_outside() { 0.6 } else { 0.0 };
        let longest = area.longest_side() as f32 + 2.0 * ring;
        let cell_size = if self.close_ups.is_empty() {
            (MAP_SIDE / longest).clamp(16.0, 44.0).min(LARGEST_MAP_SIDE / longest)
        } else {
            OVERVIEW_SIDE / longest
        };
        let cell_size = cell_size.floor().max(1.0);
        let ring = (ring * cell_size).floor();
        let ruler = if self.has_rulers { RULER } else { (0.0, 0.0) };
        let name = if looks.plan.floor_count() > 1 { NAME } else { 0.0 };
        let corner = (ring.max(ruler.0), ring.max(ruler.1 + name));
        let size = (
            corner.0 + area.width as f32 * cell_size + ring,
            corner.1 + area.height as f32 * cell_size + (ring / 2.0).floor(),
        );
        (Viewport { area, corner, cell_size, has_rulers: self.has_rulers }, size)
    }

    /// The room that each close-up takes. They all show equally many cells.
    fn close_up_size(&self) -> Point {
        let Some((_, area)) = self.close_ups.first() else { return (0.0, 0.0) };
        (
            RULER.0 + area.width as f32 * CLOSE_UP_CELL + 12.0,
            NAME + RULER.1 + area.height as f32 * CLOSE_UP_CELL + 20.0,
        )
    }
}

/// The text of a picture, which is set from the top down.
struct TextColumn {
    text: FigureGroup,
    icons: FigureGroup,
    width: f32,
    /// Where the next thing goes.
    y: f32,
}

impl TextColumn {
    fn new(width: f32) -> Self {
        let text = FigureGroup::new((0.0, 0.0), 1.0);
        Self { text, icons: FigureGroup::new((0.0, 0.0), ICON), width, y: 0.0 }
    }

    /// The left edge of something this wide in the middle of the column.
    fn centered(&self, width: f32) -> f32 {
        MARGIN + ((self.width - width) / 2.0).floor()
    }

    fn heading(&mut self, title: &str, headline: &str) {
        let title = shortened(title, (self.width / 14.0) as usize);
        self.text.add(TextRun::new(title, (MARGIN, 44.0), 22.0).bold().into());
        self.y = 64.0;
        for line in wrapped(headline, (self.width / 8.0) as usize) {
            let line = TextRun::new(line, (MARGIN, self.y + 4.0), 15.0);
            self.text.add(TextRun { paint: Paint::MUTED, ..line }.into());
            self.y += 20.0;
        }
    }

    /// Sets `entries` side by side, in as many lines as they need.
    fn legend(&mut self, entries: &[LegendEntry]) {
        const ICON_STEP: f32 = ICON + 2.0;
        let paint = Paint::MUTED.mixed(Paint::INK, 0.4);
        let mut x = 0.0;
        for LegendEntry { sprites, words } in entries {
            let indent =
                if sprites.is_empty() { 0.0 } else { sprites.len() as f32 * ICON_STEP + 5.0 };
            let room = indent + TextRun::room(words, SMALL_TEXT);
            if x > 0.0 && x + room > self.width {
                x = 0.0;
                self.y += LINE;
            }
            for (index, sprite) in sprites.iter().enumerate() {
                let left = MARGIN + x + index as f32 * ICON_STEP;
                self.icons.stamp(sprite.clone(), vec![(left / ICON, self.y / ICON)]);
            }
            let columns = (self.width - indent) / (0.55 * SMALL_TEXT);
            for (index, line) in wrapped(words, columns as usize).into_iter().enumerate() {
                if index > 0 {
                    self.y += 19.0;
                }
                let line = TextRun::new(line, (MARGIN + x + indent, self.y + 16.0), SMALL_TEXT);
                self.text.add(TextRun { paint, ..line }.into());
            }
            x = (x + room + 16.0).ceil();
        }
        if !entries.is_empty() {
            self.y += LINE;
        }
    }

    /// One line, however much is held, so that every frame has the same size.
    fn inventory(&mut self, caption: &str, state: &FrameState) {
        let top = self.y;
        self.y += LINE + 6.0;
        self.text.add(TextRun::new(caption, (MARGIN, top + 16.0), SMALL_TEXT).bold().into());
        let situation = state.situation;
        let note_color = if situation.is_lost { Rgb::DANGER } else { Rgb::SLATE };
        let notes = situation.notes.iter().map(|note| (note.clone(), note_color));
        let held = state.looks.held(&state.inventory).into_iter();
        let mut x = MARGIN + TextRun::room(caption, SMALL_TEXT).max(130.0) + 12.0;
        for (words, color) in notes.chain(held.map(|held| (held.text, held.color))) {
            let room = TextRun::room(&words, 13.0) + 14.0;
            if x + room > MARGIN + self.width {
                self.text.add(TextRun::new("...", (x, top + 16.0), SMALL_TEXT).into());
                return;
            }
            let chip = Outline::rectangle((x, top), (room, ICON), 7.0);
            self.text.add(Primitive::Fill(chip, color.into()));
            let text = TextRun::new(words, (x + room / 2.0, top + 15.5), 13.0).bold();
            let paint = color.ink().into();
            self.text.add(TextRun { anchor: TextAnchor::Middle, paint, ..text }.into());
            x += room + 5.0;
        }
    }
}
