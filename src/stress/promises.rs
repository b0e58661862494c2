//! What `[limits]` promises of a case's cells: the test for it, and the mending of a case that fails it.

use super::case::{Case, is_on_border};
use super::palette::Palette;
use crate::model::{Grid, Position, Tile};
use crate::random::Random;
use crate::rule::expand_glyphs;
use crate::ruleset::{Anchor, RuleSet, Span, Start};

/// How many cells may hold any of `tiles`.
#[derive(Clone, Debug)]
struct Quota {
    tiles: Vec<Tile>,
    span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct Promises {
    quotas: Vec<Quota>,
    /// For each k, the tiles that come with it.
    series: Vec<Vec<Tile>>,
    pub(super) border: Option<Tile>,
    pins: Vec<(Anchor, Tile)>,
    doors_have_keys: bool,
    kinds: usize,
}

impl Promises {
    const USUAL_WALKERS: u32 = 4;

    pub(super) fn new(rules: &RuleSet, palette: &Palette) -> Self {
        let limits = rules.limits();
        let tile = |glyph: char| rules.tile(&glyph.to_string());
        let tiles = |text: &str| expand_glyphs(text).unwrap_or_default().into_iter().map(tile);
        let mut quotas = Vec::new();
        for (glyphs, &span) in limits.count.iter().flatten() {
            let mut tiles: Vec<Tile> = tiles(glyphs).flatten().collect();
            tiles.sort_unstable();
            tiles.dedup();
            quotas.extend((!tiles.is_empty()).then_some(Quota { tiles, span }));
        }
        for (glyphs, &span) in limits.each.iter().flatten() {
            quotas.extend(tiles(glyphs).flatten().map(|tile| Quota { tiles: vec![tile], span }));
        }
        let is_stated = |tiles: &[Tile]| {
            quotas.iter().any(|quota| quota.tiles.iter().all(|tile| tiles.contains(tile)))
        };
        let mut implied = Vec::new();
        if let Start::Glyph { tile, several } = rules.start() {
            let max = if several {
                (!is_stated(&[tile])).then_some(Self::USUAL_WALKERS)
            } else {
                Some(1)
            };
            implied.push(Quota { tiles: vec![tile], span: Span { min: 1, max } });
        }
        if rules.goal().asks_for_exit() && !palette.exits.is_empty() && !is_stated(&palette.exits) {
            implied.push(Quota { tiles: palette.exits.clone(), span: Span { min: 1, max: None } });
        }
        quotas.append(&mut implied);

        let runs: Vec<Vec<Option<Tile>>> =
            limits.series.iter().flatten().map(|run| tiles(run).collect()).collect();
        let column =
            |index: usize| runs.iter().map(|run| *run.get(index)?).collect::<Option<Vec<Tile>>>();
        let anchors = rules.anchors().into_iter().flatten().map(|anchor| (anchor, palette.floor));
        Self {
            quotas,
            series: (0..runs.first().map_or(0, Vec::len)).map_while(column).collect(),
            border: limits.border().and_then(tile),
            pins: anchors
                .chain(limits.corners().filter_map(|(anchor, glyph)| Some((anchor, tile(glyph)?))))
                .collect(),
            doors_have_keys: limits.doors_have_keys.unwrap_or(false),
            kinds: rules.legend().tiles.len(),
        }
    }

    pub(super) fn has_series(&self) -> bool {
        !self.series.is_empty()
    }

    /// Whether a case cannot do without some cell of `tile`'s kind.
    pub(super) fn requires(&self, tile: Tile) -> bool {
        self.quotas.iter().any(|quota| quota.span.min > 0 && quota.tiles.contains(&tile))
            || self.series.iter().flatten().any(|&member| member == tile)
    }

    /// The tile that `cell` must hold, if any.
    pub(super) fn pin(&self, grid: &Grid, cell: Position) -> Option<Tile> {
        let anchored = self.pins.iter().rev().find(|(anchor, _)| anchor.on(grid) == cell);
        anchored.map(|&(_, tile)| tile).or(self.border.filter(|_| is_on_border(grid, cell)))
    }

    fn pinned(&self, grid: &Grid) -> Vec<(Position, Tile)> {
        let border = self
            .border
            .iter()
            .flat_map(|_| grid.iter().filter(|&(cell, _)| is_on_border(grid, cell)));
        let cells =
            border.map(|(cell, _)| cell).chain(self.pins.iter().map(|(anchor, _)| anchor.on(grid)));
        cells
            .filter(|&cell| grid.contains(cell))
            .filter_map(|cell| Some((cell, self.pin(grid, cell)?)))
            .collect()
    }

    pub(super) fn hold(&self, case: &Case, palette: &Palette) -> bool {
        let grid = &case.grid;
        let census = grid.tile_counts(self.kinds);
        let are = |tiles: &[Tile], count| tiles.iter().all(|tile| census[tile.index()] == count);
        let k = self.series.iter().take_while(|tiles| are(tiles, 1)).count();
        self.quotas.iter().all(|quota| quota.span.contains(total(&census, &quota.tiles)))
            && (k > 0 || self.series.is_empty())
            && self.series[k..].iter().all(|tiles| are(tiles, 0))
            && self.pinned(grid).iter().all(|&(cell, tile)| grid.get(cell) == Some(tile))
            && self.keyless_doors(case, palette).is_empty()
    }

    fn keyless_doors(&self, case: &Case, palette: &Palette) -> Vec<Tile> {
        if !self.doors_have_keys {
            return Vec::new();
        }
        let census = case.grid.tile_counts(self.kinds);
        let keyless = palette
            .locks
            .iter()
            .filter(|lock| total(&census, &lock.keys) == 0 && !case.keys.contains(&lock.item));
        keyless
            .flat_map(|lock| &lock.doors)
            .copied()
            .filter(|door| census[door.index()] > 0)
            .collect()
    }

    /// Changes as few cells as it readily can to keep the promises. A grid may be too small for them.
    pub(super) fn mend(&self, case: &mut Case, palette: &Palette, random: &mut Random) {
        let grid = &mut case.grid;
        self.pinned(grid).into_iter().for_each(|(cell, tile)| grid.set(cell, tile));
        let census = grid.tile_counts(self.kinds);
        let k = self.series.iter().rposition(|tiles| total(&census, tiles) > 0).unwrap_or(0) + 1;
        let exactly = |count| Span { min: count, max: Some(count) };
        let members = self.series.iter().enumerate().flat_map(|(index, tiles)| {
            tiles
                .iter()
                .map(move |&tile| Quota { tiles: vec![tile], span: exactly(u32::from(index < k)) })
        });
        let series: Vec<Quota> = members.collect();
        let quotas = || series.iter().chain(&self.quotas);

        for quota in quotas() {
            if let Some(max) = quota.span.max.filter(|&max| total(&census, &quota.tiles) > max) {
                let mut cells: Vec<Position> =
                    quota.tiles.iter().flat_map(|&tile| grid.find(tile)).collect();
                let excess = cells.len().saturating_sub(max as usize);
                cells.retain(|&cell| self.pin(grid, cell).is_none());
                random.keep(&mut cells, excess);
                let filler =
                    if quota.tiles.contains(&palette.floor) { palette.wall } else { palette.floor };
                cells.into_iter().for_each(|cell| grid.set(cell, filler));
            }
        }
        for quota in quotas().filter(|quota| quota.span.min > 0) {
            let missing =
                quota.span.min.saturating_sub(total(&grid.tile_counts(self.kinds), &quota.tiles))
                    as usize;
            if missing > 0 {
                self.add(grid, &quota.tiles, missing, palette, random);
            }
        }
        for door in self.keyless_doors(case, palette) {
            case.grid.find(door).into_iter().for_each(|cell| case.grid.set(cell, palette.floor));
        }
    }

    /// Puts `count` of `tiles` on floor if there is enough, or else on anything that can be spared.
    fn add(
        &self,
        grid: &mut Grid,
        tiles: &[Tile],
        count: usize,
        palette: &Palette,
        random: &mut Random,
    ) {
        let is_free = |cell, tile| !tiles.contains(&tile) && self.pin(grid, cell).is_none();
        let mut cells = grid.find(palette.floor);
        cells.retain(|&cell| is_free(cell, palette.floor));
        if cells.len() < count {
            let spare =
                grid.iter().filter(|&(cell, tile)| is_free(cell, tile) && !self.requires(tile));
            cells = spare.map(|(cell, _)| cell).collect();
        }
        random.keep(&mut cells, count);
        for cell in cells {
            grid.set(cell, tiles[random.index(tiles.len())]);
        }
    }
}

fn total(census: &[u32], tiles: &[Tile]) -> u32 {
    tiles.iter().map(|tile| census[tile.index()]).sum()
}
