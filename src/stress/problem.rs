//! A rule set as a source of valid cases.

use super::case::{Size, grid_of};
use super::details::Details;
use super::paint::{Painter, Style};
use super::palette::Palette;
use super::promises::Promises;
use super::terrain;
use crate::error::Error;
use crate::model::{Grid, Position};
use crate::random::Random;
use crate::ruleset::{Case, Cases, Count, Field, Level, RuleSet, Span, WinPlace};
use crate::search::{Solution, Status};

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) rules: RuleSet,
    pub(super) palette: Palette,
    pub(super) promises: Promises,
    pub(super) details: Details,
    floors: Span,
    pub(super) height: Span,
    pub(super) width: Span,
    pub(super) cases: Span,
    pub(super) is_square: bool,
}

impl Problem {
    /// The most cells of one generated input.
    pub(super) const MAX_CELLS: u64 = 100_000_000;
    /// What stands in for a top that the rule file leaves open.
    const USUAL_SIDE: u32 = 30;
    const USUAL_FLOORS: u32 = 4;
    /// More floors than the least are drawn only while a case stays within this many cells.
    const MAX_CELLS_OF_FLOORS: u32 = 1_000_000;

    pub(super) fn new(rules: &RuleSet) -> Result<Self, Error> {
        if rules.reader().is_some() {
            let cause = format!(
                "levels of `{}` cannot be generated: it reads them with a `[reader]`",
                rules.name()
            );
            return Err(Error::new(cause)
                .with_help("only rule sets whose input is text laid out by `[input]` can"));
        }
        let limits = rules.limits();
        let layout = rules.layout();
        let palette = Palette::new(rules)?;
        let details = Details::new(rules, palette.floor);
        let stated = |span: Option<Span>| span.unwrap_or_default().intersection(Span::at_least(1));
        let mut height = stated(limits.height);
        let mut width = stated(limits.width);
        // A corner fits any grid, but a start or a goal at a row and column needs room.
        let one_cell = Grid::filled(1, 1, palette.floor);
        for cell in rules.anchors().into_iter().flatten().map(|anchor| anchor.on(&one_cell)) {
            height = height.intersection(Span::at_least(cell.row.saturating_add(1)));
            width = width.intersection(Span::at_least(cell.column.saturating_add(1)));
        }
        if let Some([rows, columns]) = layout.size {
            height = height.intersection(Span::exactly(rows));
            width = width.intersection(Span::exactly(columns));
        }
        let is_square = layout.has_field(Field::Size) || limits.square == Some(true);
        if is_square {
            height = height.intersection(width);
            width = height;
        }
        let floors = stated(limits.floors).intersection(match layout.floors {
            Count::Fixed(floors) => Span::exactly(floors as u32),
            Count::Header(number) => details.numbers[number].span,
            Count::Any => Span::default(),
        });
        if [height, width, floors].iter().any(|span| !span.contains(span.min)) {
            let error = Error::new(
                "no size is within `[limits]` and also fits the layout, the start and the goal",
            );
            return Err(rules.locate(error.in_field("limits")));
        }
        Ok(Self {
            rules: rules.clone(),
            promises: Promises::new(rules, &palette),
            palette,
            details,
            floors,
            height,
            width,
            cases: if layout.cases == Cases::Single {
                Span::exactly(1)
            } else {
                stated(limits.cases)
            },
            is_square,
        })
    }

    pub(super) fn smallest(&self) -> Size {
        (self.height.min, self.width.min)
    }

    /// The size within the limits that is nearest to `size`, and no larger if that can be.
    pub(super) fn fit(&self, (height, width): Size) -> Size {
        let (height, width) =
            if self.is_square { (height.min(width), height.min(width)) } else { (height, width) };
        (self.height.clamp(height), self.width.clamp(width))
    }

    pub(super) fn largest(&self) -> Size {
        let top = |span: Span| span.max.unwrap_or(Self::USUAL_SIDE.max(span.min.saturating_mul(2)));
        (top(self.height), top(self.width))
    }

    /// Refuses an input that the limits rule out, or that is too large to hold.
    pub(super) fn allow(&self, (height, width): Size, cases: u32) -> Result<(), Error> {
        let refusal = |span: Span, asked: u32, what: &str| {
            let allowed = match span.max {
                Some(max) if max == span.min => format!("exactly {max}"),
                Some(max) => format!("{} to {max}", span.min),
                None => format!("at least {}", span.min),
            };
            let error = Error::new(format!(
                "the {what} in `{}` is {allowed}, not {asked}",
                self.rules.name()
            ));
            Err(error.with_help("a rule file that extends it can state other `[limits]`"))
        };
        if !self.height.contains(height) {
            refusal(self.height, height, "height of a grid")
        } else if !self.width.contains(width) {
            refusal(self.width, width, "width of a grid")
        } else if self.is_square && height != width {
            Err(Error::new(format!(
                "the grids of `{}` are square, not {height}x{width}",
                self.rules.name()
            )))
        } else if self.rules.layout().cases == Cases::Single && cases != 1 {
            let error = Error::new(format!(
                "an input of `{}` holds one case, not {cases}",
                self.rules.name()
            ));
            Err(error.with_help("another seed gives another case"))
        } else if !self.cases.contains(cases) {
            refusal(self.cases, cases, "number of cases")
        } else if (u64::from(height) * u64::from(width))
            .saturating_mul(u64::from(cases) * u64::from(self.floors.min))
            > Self::MAX_CELLS
        {
            Err(Error::new(format!("a generated input can have at most {} cells", Self::MAX_CELLS)))
        } else {
            Ok(())
        }
    }

    /// A valid case, unless this draw could not be mended into one. The more `restraint`, the fewer
    /// walls it has, and the fewer things that swell a search.
    pub(super) fn draw(
        &self,
        random: &mut Random,
        size: Size,
        style: Style,
        restraint: u32,
    ) -> Option<Case> {
        let is_worst = style == Style::Worst && restraint == 0;
        let mut floors = Vec::new();
        let mut keys = Vec::new();
        for _ in 0..self.draw_floors(random, size, is_worst) {
            let (grid, held) = Painter::paint(
                &self.rules,
                &self.palette,
                &self.promises,
                random,
                size,
                style,
                restraint,
            );
            floors.push(grid);
            keys = held;
        }
        let (height, width) = size;
        let grid = grid_of(floors.len() as u32 * height, width, |cell| {
            let floor = &floors[(cell.row / height) as usize];
            floor.tile(floor.index(Position::new(cell.row % height, cell.column)))
        });
        let mut case =
            Case { floors: floors.len() as u32, keys, ..Case::of_grid(grid, &self.rules) };
        self.add_stairs(&mut case, random);
        self.details.draw_numbers(&mut case, is_worst, random);
        self.details.draw_lists(&mut case, is_worst, random);
        let mut case = self.mended(case, random)?;
        if self.palette.terrain.is_empty() {
            return Some(case);
        }
        // The terrain depends on where mending has put the start and the goal.
        self.add_terrain(&mut case, random);
        self.is_valid(&case).then_some(case)
    }

    /// Floors that are painted apart would seldom have stairs one above the other.
    fn add_stairs(&self, case: &mut Case, random: &mut Random) {
        if self.palette.stairs.is_empty() {
            return;
        }
        let floor_area = case.grid.area() / case.floors as usize;
        for floor in 1..case.floors as usize {
            for _ in 0..random.one_of([0, 1, 1, 2, 3]) {
                let index = floor * floor_area + random.index(floor_area);
                let stairs = self.palette.stairs[random.index(self.palette.stairs.len())];
                for index in [index - floor_area, index] {
                    case.grid.set(case.grid.position(index), stairs);
                }
            }
        }
    }

    fn add_terrain(&self, case: &mut Case, random: &mut Random) {
        let grid = &case.grid;
        let marks = [self.rules.start_tiles(), &self.palette.exits];
        let ends = [0, 1].map(|end| {
            let marked = marks[end].iter().find_map(|&tile| grid.find(tile).pop());
            let anchored = self.rules.anchors()[end].map(|anchor| anchor.on(grid));
            case.ends[end].or(anchored).or(marked).unwrap_or_default()
        });
        let mut cells = grid.find(self.palette.floor);
        cells.retain(|&cell| {
            self.promises.pin(case, cell).is_none() && !case.ends.contains(&Some(cell))
        });
        terrain::paint(&mut case.grid, cells, ends, &self.palette, random);
    }

    /// Mostly a few floors, and never more than a floor has rows or columns unless the limits demand it.
    fn draw_floors(&self, random: &mut Random, (height, width): Size, is_worst: bool) -> u32 {
        if self.floors == Span::exactly(self.floors.min) {
            return self.floors.min;
        }
        let room = Self::MAX_CELLS_OF_FLOORS / (height * width);
        let most = self.floors.max.unwrap_or(Self::USUAL_FLOORS).min(room).min(height.max(width));
        let few = most.min(Self::USUAL_FLOORS);
        let top = random.one_of([few, few, few, most]);
        self.floors.clamp(if is_worst { most } else { random.between(1, top) })
    }

    pub(super) fn mended(&self, mut case: Case, random: &mut Random) -> Option<Case> {
        self.promises.mend(&mut case, &self.palette, random);
        (self.details.mend(&mut case, random) && self.is_valid(&case)).then_some(case)
    }

    /// Whether `case` keeps every promise that needs no search.
    pub(super) fn is_valid(&self, case: &Case) -> bool {
        self.fit(case.size()) == case.size()
            && self.floors.contains(case.floors)
            && self.promises.hold(case, &self.palette)
            && self.details.hold(case)
            && case.reads_back(&self.rules)
    }

    pub(super) fn promises_a_win(&self) -> bool {
        self.rules.limits().solvable.unwrap_or(false)
    }

    pub(super) fn no_case_fits(&self, (height, width): Size) -> Error {
        let cause = format!(
            "found no {height}x{width} grid that keeps the promises of `{}`",
            self.rules.name()
        );
        Error::new(cause).with_help(
            "try a larger size, or see whether the rule file's `[limits]` can all hold at once",
        )
    }
}

/// Whether `level` is won. Where only a count is asked, something must be had.
pub(super) fn is_won(level: &Level, solution: &Solution) -> bool {
    let is_count = level.goal.place == WinPlace::NoWin;
    solution.status == Status::Solved && !(is_count && solution.achieved(level) == Some(0))
}
