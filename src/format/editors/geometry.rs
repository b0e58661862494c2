//! Rectangles, outlines and their transformations, and the cells that they cover.

use std::ops::Range;

/// `x` and `y`, which may be negative in an infinite map.
pub(super) type MapCell = (i64, i64);
pub(super) type MapPoint = (f64, f64);

/// Editors save positions with a few decimals, so an edge this near to a grid line lies on it.
const SLACK: f64 = 1e-3;
/// Coordinates are held within this, so that no sum of them overflows.
const FARTHEST: f64 = 1e12;

/// The cell that a coordinate lies in.
pub(super) fn cell_at(coordinate: f64) -> i64 {
    (coordinate + SLACK).clamp(-FARTHEST, FARTHEST).floor() as i64
}

/// The first cell whose middle lies at or after a coordinate.
pub(super) fn first_middle(coordinate: f64) -> i64 {
    -cell_at(0.5 - coordinate)
}

/// The cells whose middles lie between two coordinates.
pub(super) fn middles(from: f64, to: f64) -> Range<i64> {
    cell_at(from + 0.5)..cell_at(to + 0.5)
}

/// The cells that a stretch overlaps, and at least one.
fn touched(from: f64, to: f64) -> Range<i64> {
    cell_at(from)..cell_at(to - 2.0 * SLACK).max(cell_at(from)) + 1
}

/// A rectangle of whole cells or pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MapRect {
    pub(super) x: Range<i64>,
    pub(super) y: Range<i64>,
}

impl MapRect {
    pub(super) fn new((x, y): MapCell, width: i64, height: i64) -> Self {
        Self { x: x..x + width, y: y..y + height }
    }

    pub(super) fn width(&self) -> i64 {
        (self.x.end - self.x.start).max(0)
    }

    pub(super) fn height(&self) -> i64 {
        (self.y.end - self.y.start).max(0)
    }

    pub(super) fn size(&self) -> u64 {
        (self.width() as u64).saturating_mul(self.height() as u64)
    }

    pub(super) fn contains(&self, (x, y): MapCell) -> bool {
        self.x.contains(&x) && self.y.contains(&y)
    }

    pub(super) fn shifted(&self, (x, y): MapCell) -> Self {
        Self::new((self.x.start + x, self.y.start + y), self.width(), self.height())
    }

    pub(super) fn grown(&self, x: i64, y: i64) -> Self {
        Self { x: self.x.start - x..self.x.end + x, y: self.y.start - y..self.y.end + y }
    }

    pub(super) fn within(&self, other: &Self) -> Self {
        let shared = |a: &Range<i64>, b: &Range<i64>| a.start.max(b.start)..a.end.min(b.end);
        Self { x: shared(&self.x, &other.x), y: shared(&self.y, &other.y) }
    }

    /// The least area that holds both.
    pub(super) fn around(self, other: Self) -> Self {
        let both = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        match (self.size(), other.size()) {
            (0, _) => other,
            (_, 0) => self,
            _ => Self { x: both(self.x, other.x), y: both(self.y, other.y) },
        }
    }

    /// Whether the two share a stretch of edge.
    pub(super) fn adjoins(&self, other: &Self) -> bool {
        let Self { x, y } = self.within(other);
        (x.start == x.end && !y.is_empty()) || (y.start == y.end && !x.is_empty())
    }
}

/// An affine transformation of the plane, given by what it makes of the origin and the unit steps.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    origin: MapPoint,
    x_step: MapPoint,
    y_step: MapPoint,
}

impl Affine {
    /// The same as `transform`, which must be affine.
    pub(super) fn of(transform: impl Fn(MapPoint) -> MapPoint) -> Self {
        let origin = transform((0.0, 0.0));
        let step = |unit| {
            let (x, y) = transform(unit);
            (x - origin.0, y - origin.1)
        };
        Self { origin, x_step: step((1.0, 0.0)), y_step: step((0.0, 1.0)) }
    }

    fn apply(&self, (x, y): MapPoint) -> MapPoint {
        let Self { origin, x_step, y_step } = self;
        (origin.0 + x * x_step.0 + y * y_step.0, origin.1 + x * x_step.1 + y * y_step.1)
    }
}

pub(super) enum ObjectOutline {
    /// An upright rectangle by its top left and bottom right corners, which are one for a point.
    Box(MapPoint, MapPoint),
    Polygon(Vec<MapPoint>),
    Line(Vec<MapPoint>),
}

impl ObjectOutline {
    /// A closed outline, which is a box if it is one.
    pub(super) fn closed(points: Vec<MapPoint>) -> Self {
        let is_upright =
            |(a, b): (MapPoint, MapPoint)| (a.0 - b.0).abs() < SLACK || (a.1 - b.1).abs() < SLACK;
        let is_box = points.len() <= 4 && edges(&points, true).all(is_upright);
        let (low, high) = corners(&points);
        if is_box { Self::Box(low, high) } else { Self::Polygon(points) }
    }

    pub(super) fn transformed(&self, transform: &Affine) -> Self {
        let moved = |points: &[MapPoint]| -> Vec<MapPoint> {
            points.iter().map(|&point| transform.apply(point)).collect()
        };
        match *self {
            Self::Box(low, high) => {
                Self::closed(moved(&[low, (high.0, low.1), high, (low.0, high.1)]))
            }
            Self::Polygon(ref points) => Self::closed(moved(points)),
            Self::Line(ref points) => Self::Line(moved(points)),
        }
    }

    /// The points of an outline. A box needs none.
    pub(super) fn points(&self) -> &[MapPoint] {
        match self {
            Self::Box(..) => &[],
            Self::Polygon(points) | Self::Line(points) => points,
        }
    }

    fn corners(&self) -> (MapPoint, MapPoint) {
        match self {
            Self::Box(low, high) => (*low, *high),
            Self::Polygon(points) | Self::Line(points) => corners(points),
        }
    }

    /// Whether `point` lies within the least box around it, or on the edge of that.
    pub(super) fn spans(&self, (x, y): MapPoint) -> bool {
        let (low, high) = self.corners();
        (low.0 - SLACK..high.0 + SLACK).contains(&x) && (low.1 - SLACK..high.1 + SLACK).contains(&y)
    }

    pub(super) fn middle(&self) -> MapCell {
        let (low, high) = self.corners();
        (cell_at((low.0 + high.0) / 2.0), cell_at((low.1 + high.1) / 2.0))
    }

    pub(super) fn bounds(&self) -> MapRect {
        let (low, high) = self.corners();
        MapRect { x: touched(low.0, high.0), y: touched(low.1, high.1) }
    }

    /// About how many steps it takes to find its cells in `room`.
    pub(super) fn effort(&self, room: &MapRect) -> u64 {
        match self {
            Self::Box(..) => 1,
            Self::Polygon(points) | Self::Line(points) => {
                points.len() as u64 * self.bounds().within(room).height() as u64
            }
        }
    }

    /// The cells whose middles it holds. Where it is too thin to hold any, those that it runs
    /// through.
    pub(super) fn mostly_covered(&self, anchor: MapCell, room: &MapRect) -> Vec<MapRect> {
        let or_own = |cells: Range<i64>, own| if cells.is_empty() { own..own + 1 } else { cells };
        match self {
            Self::Box(low, high) => {
                vec![MapRect {
                    x: or_own(middles(low.0, high.0), anchor.0),
                    y: or_own(middles(low.1, high.1), anchor.1),
                }]
            }
            Self::Polygon(points) => {
                let runs = inside(points, room);
                if runs.is_empty() { self.touched(room) } else { runs }
            }
            Self::Line(_) => self.touched(room),
        }
    }

    /// Every cell that it overlaps at all.
    pub(super) fn touched(&self, room: &MapRect) -> Vec<MapRect> {
        let (points, mut runs) = match self {
            Self::Box(..) => return vec![self.bounds()],
            Self::Polygon(points) => (points, inside(points, room)),
            Self::Line(points) => (points, Vec::new()),
        };
        let is_closed = matches!(self, Self::Polygon(_));
        let bounds = if is_closed { self.bounds().within(room) } else { room.clone() };
        for (a, b) in edges(points, is_closed) {
            let top = a.1.min(b.1);
            let bottom = a.1.max(b.1);
            for y in (MapRect { x: 0..0, y: touched(top, bottom) }).within(&bounds).y {
                let at = |y: i64| crossing(a, b, (y as f64).max(top).min(bottom));
                let (from, to) = if bottom - top < SLACK { (a.0, b.0) } else { (at(y), at(y + 1)) };
                runs.push(
                    MapRect { x: touched(from.min(to), from.max(to)), y: y..y + 1 }.within(&bounds),
                );
            }
        }
        runs.retain(|run| run.size() > 0);
        runs
    }
}

fn corners(points: &[MapPoint]) -> (MapPoint, MapPoint) {
    let first = points.first().copied().unwrap_or_default();
    let widen = |(low, high): (MapPoint, MapPoint), &(x, y): &MapPoint| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    };
    points.iter().fold((first, first), widen)
}

fn edges(points: &[MapPoint], is_closed: bool) -> impl Iterator<Item = (MapPoint, MapPoint)> {
    let closing = points.first().filter(|_| is_closed || points.len() == 1);
    points.iter().copied().zip(points.iter().skip(1).chain(closing).copied())
}

/// Where the line through `a` and `b` has this `y`.
fn crossing(a: MapPoint, b: MapPoint, y: f64) -> f64 {
    a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1)
}

/// The runs of cells whose middles lie in a polygon, by the even-odd rule.
fn inside(points: &[MapPoint], room: &MapRect) -> Vec<MapRect> {
    let (low, high) = corners(points);
    let mut runs = Vec::new();
    for y in (MapRect { x: 0..0, y: touched(low.1, high.1) }).within(room).y {
        let middle = y as f64 + 0.5;
        let crossed = edges(points, true).filter(|(a, b)| (a.1 < middle) != (b.1 < middle));
        let mut crossings: Vec<f64> = crossed.map(|(a, b)| crossing(a, b, middle)).collect();
        crossings.sort_by(f64::total_cmp);
        let spans = crossings
            .as_chunks()
            .0
            .iter()
            .map(|&[from, to]| MapRect { x: middles(from, to), y: y..y + 1 });
        runs.extend(spans.filter(|run| run.size() > 0));
    }
    runs
}
