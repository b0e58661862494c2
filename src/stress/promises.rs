//! What `[limits]` promises of a case's cells: the test for it, and the mending of a case that fails it.

use super::case::is_on_border;
use super::palette::Palette;
use crate::model::{Grid, Position, Tile};
use crate::random::Random;
use crate::rule::expand_glyphs;
use crate::ruleset::{Anchor, Case, RuleSet, Span, Start};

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
    /// What the rewrites look for. They stand side by side in the middle of the first floor.
    patterns: Vec<Grid>,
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
            patterns: rules.layout().rewrites.iter().map(|rewrite| rewrite.from.clone()).collect(),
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
    pub(super) fn pin(&self, case: &Case, cell: Position) -> Option<Tile> {
        let anchored = self.pins.iter().rev().find(|(anchor, _)| anchor.on(&case.grid) == cell);
        let border = self.border.filter(|_| is_on_border(case.size(), cell));
        let patterned =
            || self.pattern_cells(case).find(|&(at, _)| at == cell).map(|(_, tile)| tile);
        anchored.map(|&(_, tile)| tile).or(border).or_else(patterned)
    }

    /// The cells of the patterns. In a small grid, some are off it.
    fn pattern_cells(&self, case: &Case) -> impl Iterator<Item = (Position, Tile)> {
        let (height, width) = case.size();
        let mut left = width.saturating_sub(self.patterns.iter().map(Grid::width).sum()) / 2;
        self.patterns.iter().flat_map(move |pattern| {
            let corner = Position::new(height.saturating_sub(pattern.height()) / 2, left);
            left += pattern.width();
            pattern.iter().map(move |(cell, tile)| {
                (Position::new(corner.row + cell.row, corner.column + cell.column), tile)
            })
        })
    }

    /// Every cell that has a [`pin`](Self::pin), with that tile.
    fn pinned(&self, case: &Case) -> Vec<(Position, Tile)> {
        let grid = &case.grid;
        let mut cells: Vec<Position> =
            self.pins.iter().map(|(anchor, _)| anchor.on(grid)).collect();
        cells.extend(self.pattern_cells(case).map(|(cell, _)| cell));
        if self.border.is_some() {
            let all = grid.iter().map(|(cell, _)| cell);
            cells.extend(all.filter(|&cell| is_on_border(case.size(), cell)));
        }
        cells.retain(|&cell| grid.contains(cell));
        cells.into_iter().filter_map(|cell| Some((cell, self.pin(case, cell)?))).collect()
    }

    pub(super) fn hold(&self, case: &Case, palette: &Palette) -> bool {
        let grid = &case.grid;
        let is_there = |(cell, tile): (Position, Tile)| grid.get(cell) == Some(tile);
        let counts = grid.tile_counts(self.kinds);
        let are = |tiles: &[Tile], count| tiles.iter().all(|tile| counts[tile.index()] == count);
        let k = self.series.iter().take_while(|tiles| are(tiles, 1)).count();
        self.quotas.iter().all(|quota| quota.span.contains(total(&counts, &quota.tiles)))
            && (k > 0 || self.series.is_empty())
            && self.series[k..].iter().all(|tiles| are(tiles, 0))
            && self.pinned(case).into_iter().chain(self.pattern_cells(case)).all(is_there)
            && self.keyless_doors(case, palette).is_empty()
    }

    fn keyless_doors(&self, case: &Case, palette: &Palette) -> Vec<Tile> {
        if !self.doors_have_keys {
            return Vec::new();
        }
        let counts = case.grid.tile_counts(self.kinds);
        let keyless = palette
            .locks
            .iter()
            .filter(|lock| total(&counts, &lock.keys) == 0 && !case.keys.contains(&lock.item));
        keyless
            .flat_map(|lock| &lock.doors)
            .copied()
            .filter(|door| counts[door.index()] > 0)
            .collect()
    }

    /// Changes as few cells as it readily can to keep the promises. A grid may be too small for them.
    pub(super) fn mend(&self, case: &mut Case, palette: &Palette, random: &mut Random) {
        for (cell, tile) in self.pinned(case) {
            case.grid.set(cell, tile);
        }
        let counts = case.grid.tile_counts(self.kinds);
        let mut quotas = self.series_quotas(&counts);
        quotas.extend_from_slice(&self.quotas);
        for quota in &quotas {
            if quota.span.max.is_some_and(|max| total(&counts, &quota.tiles) > max) {
                self.remove_excess(case, quota, palette, random);
            }
        }
        for quota in quotas.iter().filter(|quota| quota.span.min > 0) {
            let present = total(&case.grid.tile_counts(self.kinds), &quota.tiles);
            if present < quota.span.min {
                self.add(case, &quota.tiles, (quota.span.min - present) as usize, palette, random);
            }
        }
        for door in self.keyless_doors(case, palette) {
            for cell in case.grid.find(door) {
                case.grid.set(cell, palette.floor);
            }
        }
    }

    /// The series as quotas: one of each tile up to the last that is present, and none after it.
    fn series_quotas(&self, counts: &[u32]) -> Vec<Quota> {
        let last = self.series.iter().rposition(|tiles| total(counts, tiles) > 0).unwrap_or(0);
        let mut quotas = Vec::new();
        for (index, tiles) in self.series.iter().enumerate() {
            let span = Span::exactly(u32::from(index <= last));
            quotas.extend(tiles.iter().map(|&tile| Quota { tiles: vec![tile], span }));
        }
        quotas
    }

    fn remove_excess(
        &self,
        case: &mut Case,
        quota: &Quota,
        palette: &Palette,
        random: &mut Random,
    ) {
        let mut cells: Vec<Position> =
            quota.tiles.iter().flat_map(|&tile| case.grid.find(tile)).collect();
        let excess = cells.len().saturating_sub(quota.span.max.unwrap_or(u32::MAX) as usize);
        cells.retain(|&cell| self.pin(case, cell).is_none());
        random.keep(&mut cells, excess);
        let filler =
            if quota.tiles.contains(&palette.floor) { palette.wall } else { palette.floor };
        for cell in cells {
            case.grid.set(cell, filler);
        }
    }

    /// Puts `count` of `tiles` on floor if there is enough, or else on anything that can be spared.
    fn add(
        &self,
        case: &mut Case,
        tiles: &[Tile],
        count: usize,
        palette: &Palette,
        random: &mut Random,
    ) {
        let is_free = |cell, tile| !tiles.contains(&tile) && self.pin(case, cell).is_none();
        let mut cells = case.grid.find(palette.floor);
        cells.retain(|&cell| is_free(cell, palette.floor));
        if cells.len() < count {
            let spare = case
                .grid
                .iter()
                .filter(|&(cell, tile)| is_free(cell, tile) && !self.requires(tile));
            cells = spare.map(|(cell, _)| cell).collect();
        }
        random.keep(&mut cells, count);
        for cell in cells {
            case.grid.set(cell, tiles[random.index(tiles.len())]);
        }
    }
}

fn total(counts: &[u32], tiles: &[Tile]) -> u32 {
    tiles.iter().map(|tile| counts[tile.index()]).sum()
}
