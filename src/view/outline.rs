//! Outlines, in the form that SVG, a canvas and the rasteriser all take.

use std::fmt::{self, Write};

pub(super) type Point = (f32, f32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PathSegment {
    Move(Point),
    Line(Point),
    /// Two control points, and the end.
    Curve(Point, Point, Point),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Outline {
    pub(super) segments: Vec<PathSegment>,
}

/// The point a `share` of the way from one point to another.
pub(super) fn between(from: Point, to: Point, share: f32) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

pub(super) fn distance(from: Point, to: Point) -> f32 {
    ((to.0 - from.0).powi(2) + (to.1 - from.1).powi(2)).sqrt()
}

impl Outline {
    pub(super) fn line(points: &[Point]) -> Self {
        let segment = |(index, &point)| {
            if index == 0 { PathSegment::Move(point) } else { PathSegment::Line(point) }
        };
        Self { segments: points.iter().enumerate().map(segment).collect() }
    }

    /// A closed shape, with its corners rounded by up to `radius`.
    pub(super) fn polygon(corners: &[Point], radius: f32) -> Self {
        if radius == 0.0 {
            return Self::line(corners).closed();
        }
        let mut outline = Self::default();
        for (index, &corner) in corners.iter().enumerate() {
            let toward = |offset: usize| {
                let other = corners[(index + offset) % corners.len()];
                between(corner, other, (radius / distance(corner, other)).min(0.5))
            };
            let from = toward(corners.len() - 1);
            outline.segments.push(if index == 0 {
                PathSegment::Move(from)
            } else {
                PathSegment::Line(from)
            });
            outline.bend(from, corner, toward(1));
        }
        outline.closed()
    }

    fn closed(mut self) -> Self {
        self.segments.push(PathSegment::Close);
        self
    }

    pub(super) fn rectangle((x, y): Point, (width, height): Point, radius: f32) -> Self {
        Self::polygon(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)], radius)
    }

    pub(super) fn circle((x, y): Point, radius: f32) -> Self {
        Self::rectangle((x - radius, y - radius), (2.0 * radius, 2.0 * radius), radius)
    }

    /// Goes on round `corner`: by a quarter of an ellipse, if that is a right angle.
    pub(super) fn bend(&mut self, from: Point, corner: Point, to: Point) {
        const ROUND: f32 = 0.5523;
        self.segments.push(PathSegment::Curve(
            between(from, corner, ROUND),
            between(to, corner, ROUND),
            to,
        ));
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.segments.extend(other.segments);
        self
    }

    pub(super) fn mapped(mut self, map: impl Fn(Point) -> Point) -> Self {
        for segment in &mut self.segments {
            match segment {
                PathSegment::Move(point) | PathSegment::Line(point) => *point = map(*point),
                PathSegment::Curve(first, second, end) => {
                    for point in [first, second, end] {
                        *point = map(*point);
                    }
                }
                PathSegment::Close => {}
            }
        }
        self
    }

    /// The outline of those cells of a grid for whose index `is_inside` holds.
    ///
    /// It follows the edges between inside and outside with the inside on its right, so holes run
    /// the other way round. Every loop has an edge along the top of a cell, and starts at one.
    pub(super) fn around(
        (width, height): (usize, usize),
        is_inside: impl Fn(usize) -> bool,
        radius: f32,
    ) -> Self {
        // A heading is an index into these, which go clockwise from east.
        const STEPS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        const EAST: usize = 0;
        // For an edge with each heading: the cell on its right, from the corner where it starts.
        const RIGHT: [(isize, isize); 4] = [(0, 0), (-1, 0), (-1, -1), (0, -1)];
        let has = |x: isize, y: isize| {
            let is_on_grid = (0..width as isize).contains(&x) && (0..height as isize).contains(&y);
            is_on_grid && is_inside(y as usize * width + x as usize)
        };
        let is_edge = |(x, y): (isize, isize), heading: usize| {
            let right = RIGHT[heading];
            let left = RIGHT[(heading + 3) % 4];
            has(x + right.0, y + right.1) && !has(x + left.0, y + left.1)
        };
        let mut outline = Self::default();
        let mut is_top_traced = vec![false; width * height];
        for cell in 0..width * height {
            let start = ((cell % width) as isize, (cell / width) as isize);
            if is_top_traced[cell] || !is_edge(start, EAST) {
                continue;
            }
            let mut at = start;
            let mut heading = EAST;
            let mut corners = Vec::new();
            while corners.is_empty() || (at, heading) != (start, EAST) {
                if heading == EAST {
                    is_top_traced[at.1 as usize * width + at.0 as usize] = true;
                }
                at = (at.0 + STEPS[heading].0, at.1 + STEPS[heading].1);
                // Trying the right turn first keeps apart cells that touch only at a corner.
                let choices = [heading + 1, heading, heading + 3].map(|next| next % 4);
                let next = choices.into_iter().find(|&next| is_edge(at, next));
                let next = next.expect("an outline is closed");
                if next != heading {
                    corners.push((at.0 as f32, at.1 as f32));
                }
                heading = next;
            }
            outline = outline.and(Self::polygon(&corners, radius));
        }
        outline
    }
}

/// SVG path data, in relative hundredths and as short as that allows.
impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = |(x, y): Point| {
            ((f64::from(x) * 100.0).round() as i64, (f64::from(y) * 100.0).round() as i64)
        };
        let mut pen = (0, 0);
        let mut start = pen;
        for &segment in &self.segments {
            let offset = move |point: Point| [fixed(point).0 - pen.0, fixed(point).1 - pen.1];
            match segment {
                PathSegment::Move(to) => {
                    command(f, 'm', &offset(to))?;
                    pen = fixed(to);
                    start = pen;
                }
                PathSegment::Line(to) => {
                    match offset(to) {
                        [x, 0] => command(f, 'h', &[x])?,
                        [0, y] => command(f, 'v', &[y])?,
                        both => command(f, 'l', &both)?,
                    }
                    pen = fixed(to);
                }
                PathSegment::Curve(first, second, to) => {
                    command(f, 'c', [first, second, to].map(offset).as_flattened())?;
                    pen = fixed(to);
                }
                PathSegment::Close => {
                    f.write_char('z')?;
                    pen = start;
                }
            }
        }
        Ok(())
    }
}

fn command(f: &mut fmt::Formatter<'_>, letter: char, hundredths: &[i64]) -> fmt::Result {
    f.write_char(letter)?;
    for (index, &number) in hundredths.iter().enumerate() {
        let gap = if index > 0 && number >= 0 { " " } else { "" };
        if number % 100 == 0 {
            write!(f, "{gap}{}", number / 100)?
        } else {
            write!(f, "{gap}{}", number as f64 / 100.0)?
        }
    }
    Ok(())
}
