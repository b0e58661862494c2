//! A rule set as a source of valid cases.

use super::case::{Case, has_field};
use super::paint::{Painter, Style};
use super::palette::Palette;
use super::promises::Promises;
use crate::error::Error;
use crate::model::Grid;
use crate::random::Random;
use crate::ruleset::{Cases, Field, Level, RuleSet, Span, WinPlace};
use crate::search::{Solution, Status};

/// Rows and columns.
pub(super) type Size = (u32, u32);

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) rules: RuleSet,
    pub(super) palette: Palette,
    pub(super) promises: Promises,
    pub(super) height: Span,
    pub(super) width: Span,
    pub(super) cases: Span,
    pub(super) numbers: Vec<Span>,
    /// Whether the layout gives one number for both sides.
    pub(super) is_square: bool,
}

impl Problem {
    /// The most cells of one generated input.
    pub(super) const MAX_CELLS: u64 = 100_000_000;
    /// What stands in for a top that the rule file leaves open.
    const USUAL_SIDE: u32 = 30;
    const USUAL_NUMBER: u32 = 1000;

    pub(super) fn new(rules: &RuleSet) -> Result<Self, Error> {
        if rules.reader().is_some() {
            let cause = format!(
                "levels of `{}` cannot be generated: it reads them with a `[reader]`",
                rules.name()
            );
            return Err(Error::new(cause)
                .with_help("only rule sets whose input is text laid out by `[input]` can"));
        }
        let (limits, layout, palette) = (rules.limits(), rules.layout(), Palette::new(rules)?);
        let from = |span: Option<Span>, min: u32| {
            span.map_or(Span { min, max: None }, |span| Span { min: span.min.max(min), ..span })
        };
        let speck = Grid::filled(1, 1, palette.floor);
        let anchors = || rules.anchors().into_iter().flatten().map(|anchor| anchor.on(&speck));
        let mut height = from(
            limits.height,
            anchors().map(|cell| cell.row.saturating_add(1)).max().unwrap_or(1),
        );
        let mut width = from(
            limits.width,
            anchors().map(|cell| cell.column.saturating_add(1)).max().unwrap_or(1),
        );
        let is_square = has_field(rules, Field::Size);
        if is_square {
            height = Span {
                min: height.min.max(width.min),
                max: height.max.into_iter().chain(width.max).min(),
            };
            width = height;
        }
        if !height.contains(height.min) || !width.contains(width.min) {
            let error = Error::new(
                "no size is within `[limits]` and also fits the layout, the start and the goal",
            );
            return Err(rules.locate(error.in_field("limits")));
        }
        let number = |name| limits.numbers.as_ref().and_then(|numbers| numbers.get(name).copied());
        Ok(Self {
            rules: rules.clone(),
            promises: Promises::new(rules, &palette),
            palette,
            height,
            width,
            cases: if layout.cases == Cases::Single {
                Span { min: 1, max: Some(1) }
            } else {
                from(limits.cases, 1)
            },
            numbers: layout
                .numbers
                .iter()
                .map(|name| number(name).unwrap_or(from(None, 1)))
                .collect(),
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
        (clamp(height, self.height), clamp(width, self.width))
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
        } else if (u64::from(height) * u64::from(width)).saturating_mul(cases.into())
            > Self::MAX_CELLS
        {
            Err(Error::new(format!("a generated input can have at most {} cells", Self::MAX_CELLS)))
        } else {
            Ok(())
        }
    }

    /// A valid case, unless this draw could not be mended into one. The more `restraint`, the tamer it is.
    pub(super) fn draw(
        &self,
        random: &mut Random,
        size: Size,
        style: Style,
        restraint: u32,
    ) -> Option<Case> {
        let (grid, keys) = Painter::paint(self, random, size, style, restraint);
        let numbers = self.draw_numbers(random, size, style == Style::Worst && restraint == 0);
        self.mended(Case { grid, numbers, keys }, random)
    }

    /// Mostly numbers on the scale of a route's length, where a deadline starts to bite.
    pub(super) fn draw_numbers(
        &self,
        random: &mut Random,
        (height, width): Size,
        is_worst: bool,
    ) -> Vec<u32> {
        let draw = |span: &Span| {
            let area = height.saturating_mul(width);
            let top = span.max.unwrap_or(span.min.saturating_add(Self::USUAL_NUMBER.max(area)));
            let reach = random.one_of([
                2,
                height + width,
                height + width,
                2 * (height + width),
                area,
                u32::MAX,
            ]);
            if is_worst || random.percent(10) {
                top
            } else {
                random.between(span.min, span.min.saturating_add(reach).min(top))
            }
        };
        self.numbers.iter().map(draw).collect()
    }

    pub(super) fn mended(&self, mut case: Case, random: &mut Random) -> Option<Case> {
        self.promises.mend(&mut case, &self.palette, random);
        self.is_valid(&case).then_some(case)
    }

    /// Whether `case` keeps every promise that needs no search.
    pub(super) fn is_valid(&self, case: &Case) -> bool {
        let size = (case.grid.height(), case.grid.width());
        self.fit(size) == size
            && self.promises.hold(case, &self.palette)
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

pub(super) fn clamp(number: u32, span: Span) -> u32 {
    number.min(span.max.unwrap_or(u32::MAX)).max(span.min)
}

/// Whether `level` is won. Where only a count is asked, something must be had.
pub(super) fn is_won(level: &Level, solution: &Solution) -> bool {
    let is_count = level.goal.place == WinPlace::NoWin;
    solution.status == Status::Solved && !(is_count && solution.achieved(level) == Some(0))
}
