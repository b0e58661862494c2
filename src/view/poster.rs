//! The layout of a picture: a heading, the map, and a legend that wraps to the map's width.

use std::collections::BTreeMap;

use super::color::{Paint, Rgb};
use super::drawing::{Drawing, Layer, Shape, Sprite, Text};
use super::look::Looks;
use super::path::{Path, Point};
use super::reel::Status;
use super::sprite;
use super::stage::Stage;
use super::words::{shortened, wrapped};

const MARGIN: f32 = 28.0;
const HEADING: f32 = 84.0;
const ICON: f32 = 22.0;
const LINE: f32 = 30.0;
const SMALL: f32 = 14.0;
const NARROWEST: f32 = 520.0;
/// The most pictures beside one word of the legend.
const MAX_ICONS: usize = 13;

/// Pictures, and the words that they stand for.
#[derive(Clone)]
pub(super) struct Entry(pub(super) Vec<Sprite>, pub(super) String);

/// All of a picture but the moment that it shows.
pub(super) struct Poster {
    title: String,
    headline: String,
    /// Each group starts a new line.
    legend: Vec<Vec<Entry>>,
    cell: f32,
    /// The size of the map, with a ring round it if it has an outside.
    map: Point,
    ring: f32,
    width: f32,
}

impl Poster {
    pub(super) fn new(
        looks: &Looks,
        title: String,
        headline: String,
        legend: Vec<Vec<Entry>>,
    ) -> Self {
        let (grid, ring) =
            (looks.level.grid(), if looks.level.topology().has_outside() { 0.6 } else { 0.0 });
        let (columns, rows) = (grid.width() as f32 + 2.0 * ring, grid.height() as f32 + 2.0 * ring);
        let longest = columns.max(rows);
        let cell = (920.0 / longest).clamp(16.0, 44.0).min(4100.0 / longest).floor();
        let map = ((columns * cell).ceil(), (rows * cell).ceil());
        Self {
            title,
            headline,
            legend,
            cell,
            map,
            ring: (ring * cell).floor(),
            width: map.0.max(NARROWEST),
        }
    }

    /// `caption` adds a line with the inventory, for a frame of an animation.
    pub(super) fn draw(&self, stage: &Stage, hops: usize, caption: Option<&str>) -> Drawing {
        let mut page = Page {
            text: Layer::new((0.0, 0.0), 1.0),
            icons: Layer::new((0.0, 0.0), ICON),
            width: self.width,
        };
        let title = Text::new(
            shortened(&self.title, (self.width / 14.0) as usize),
            (MARGIN, 44.0),
            22.0,
            Paint::INK,
        );
        page.text.add(Shape::Text(Text { bold: true, ..title }));
        let mut y = HEADING - 20.0;
        for line in wrapped(&self.headline, (self.width / 8.0) as usize) {
            page.text.add(Shape::Text(Text::new(line, (MARGIN, y + 4.0), 15.0, Paint::MUTED)));
            y += 20.0;
        }
        let left = MARGIN + ((self.width - self.map.0) / 2.0).floor();
        let mut map = Layer::new((left + self.ring, y + self.ring), self.cell);
        stage.draw(&mut map, hops);
        y += self.map.1 + 20.0 - self.ring / 2.0;
        if let Some(caption) = caption {
            page.inventory(y, caption, stage.status);
            y += LINE + 6.0;
        }
        let bottom = self.legend.iter().fold(y.floor(), |y, group| page.flow(y, group));
        let size = (self.width + 2.0 * MARGIN, bottom + MARGIN - 8.0);
        Drawing {
            title: format!("{}: {}", self.title, self.headline),
            size,
            layers: vec![map, page.text, page.icons],
        }
    }
}

/// One entry for each word that the things on the map go by.
pub(super) fn things(looks: &Looks, status: &Status) -> Vec<Entry> {
    let mut kinds: BTreeMap<_, Vec<Sprite>> = BTreeMap::new();
    for tile in looks.level.board.tiles_on_grid().filter(|&tile| !looks.of(tile).is_ground) {
        let (look, open) = (looks.of(tile), status.open.contains(&tile));
        let (sprites, sprite) =
            (kinds.entry((look.role, &look.noun)).or_default(), sprite::thing(look, open));
        if sprites.len() < MAX_ICONS && !sprites.contains(&sprite) {
            sprites.push(sprite);
        }
    }
    let start = looks
        .level
        .start()
        .walkers()
        .flatten()
        .next()
        .map(|_| Entry(vec![sprite::walker(None, status.heading)], "walker".into()));
    start
        .into_iter()
        .chain(
            kinds
                .into_iter()
                .take(40)
                .map(|((_, noun), sprites)| Entry(sprites, shortened(noun, 40))),
        )
        .collect()
}

struct Page {
    text: Layer,
    icons: Layer,
    width: f32,
}

impl Page {
    /// Sets `entries` from `top` down, and returns where they end.
    fn flow(&mut self, top: f32, entries: &[Entry]) -> f32 {
        let (mut x, mut y) = (0.0, top);
        for Entry(sprites, words) in entries {
            let icons =
                sprites.len() as f32 * (ICON + 2.0) + if sprites.is_empty() { 0.0 } else { 5.0 };
            let room = icons + Text::room(words, SMALL);
            if x > 0.0 && x + room > self.width {
                (x, y) = (0.0, y + LINE);
            }
            for (index, sprite) in sprites.iter().enumerate() {
                self.icons.stamp(
                    sprite.clone(),
                    vec![((MARGIN + x + index as f32 * (ICON + 2.0)) / ICON, y / ICON)],
                );
            }
            for (index, line) in wrapped(words, ((self.width - icons) / (0.55 * SMALL)) as usize)
                .into_iter()
                .enumerate()
            {
                y += if index > 0 { 19.0 } else { 0.0 };
                let paint = Paint::MUTED.mixed(Paint::INK, 0.4);
                self.text.add(Shape::Text(Text::new(
                    line,
                    (MARGIN + x + icons, y + 16.0),
                    SMALL,
                    paint,
                )));
            }
            x = (x + room + 16.0).ceil();
        }
        if entries.is_empty() { top } else { y + LINE }
    }

    /// One line, however much is held, so that every frame has the same size.
    fn inventory(&mut self, y: f32, caption: &str, status: &Status) {
        self.text.add(Shape::Text(Text {
            bold: true,
            ..Text::new(caption, (MARGIN, y + 16.0), SMALL, Paint::INK)
        }));
        let held =
            status.held.iter().map(|held| (&held.text, Paint::from(held.color), held.color.ink()));
        let mut x = MARGIN + Text::room(caption, SMALL).max(130.0) + 12.0;
        for (words, paint, ink) in
            held.chain(status.notes.iter().map(|note| (note, Paint::WALL, Rgb::WHITE)))
        {
            let room = Text::room(words, 13.0) + 14.0;
            if x + room > MARGIN + self.width {
                return self.text.add(Shape::Text(Text::new(
                    "...",
                    (x, y + 16.0),
                    SMALL,
                    Paint::MUTED,
                )));
            }
            self.text.add(Shape::Fill(Path::rectangle((x, y), (room, ICON), 7.0), paint));
            let text = Text::new(words, (x + room / 2.0, y + 15.5), 13.0, ink);
            self.text.add(Shape::Text(Text { bold: true, centered: true, ..text }));
            x += room + 5.0;
        }
    }
}
